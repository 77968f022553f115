import { bytes, duration } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { badge, box, card, facts, orDash, span, timeAt } from '../../ui/parts.js';
import { hexBadge, valueText } from '../../ui/stored.js';
import { table } from '../../ui/table.js';

/** @import { Kind, Znode } from '../../api/zookeeper.js' */

/** In the order of their bits. */
const PERMISSIONS = /** @type {const} */ (['read', 'write', 'create', 'delete', 'admin']);

/** @param {Kind} kind */
export const kindBadge = (kind) => badge(kind === 'ephemeral' ? 'accent' : 'plain', t(`znodeKind.${kind}`));

/** @param {Znode} znode */
export function details(znode) {
  const { value, stat, acl } = znode;
  return [
    card(
      t('zookeeper.data'),
      hexBadge(value),
      box(
        'card-body stack',
        value?.bytes
          ? valueText(value, stat.dataLength, 'zkCli.sh')
          : span('muted', t(value ? 'zookeeper.emptyData' : 'zookeeper.nullData')),
      ),
    ),
    card(t('zookeeper.stat'), kindBadge(znode.kind), box('card-body stack', facts(summary(znode)), statFields(stat))),
    card(
      t('zookeeper.acl'),
      null,
      table(acl, (_, index) => index, [
        [t('zookeeper.identity'), ({ scheme, id }) => span('mono', `${scheme}:${id}`), 'main'],
        [t('zookeeper.may'), ({ permissions }) => orDash(granted(permissions))],
      ]),
    ),
  ];
}

/**
 * @param {Znode} znode
 * @returns {[string, import('preact').ComponentChildren][]}
 */
function summary({ kind, stat, session, ttlMs = 0, descendants, subtreeBytes }) {
  const life = t(`znodeLife.${kind}`, {
    owner: stat.ephemeralOwner,
    timeout: duration(session?.timeoutMs ?? 0),
    count: session?.ephemerals ?? 0,
    ttl: duration(ttlMs),
  });
  return [
    [t('zookeeper.life'), life],
    [t('zookeeper.subtree'), t('zookeeper.subtreeSize', { count: descendants + 1, size: bytes(subtreeBytes) })],
  ];
}

/**
 * The names are ZooKeeper's own, in any language. The built-in znodes have no times.
 * @param {Znode['stat']} stat
 */
function statFields(stat) {
  const fields = Object.entries(stat).map(
    ([name, value]) =>
      /** @type {[string, import('preact').ComponentChildren]} */ ([
        name,
        name.endsWith('time') ? orDash(value && timeAt(Number(value))) : span('mono', value),
      ]),
  );
  return box('stat', facts(fields));
}

/** @param {number} bits */
function granted(bits) {
  const names = PERMISSIONS.filter((_, bit) => bits & (1 << bit));
  return (
    names.length > 0 &&
    box(
      'row',
      names.map((name) => badge('plain', t(`znodeRight.${name}`))),
    )
  );
}
