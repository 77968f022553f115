import { h } from 'preact';
import { listKeys } from '../../api/etcd.js';
import { bytes, number } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { href, param } from '../../core/router.js';
import { Search } from '../../ui/form.js';
import { Page, whenLoaded } from '../../ui/page.js';
import { badge, box, empty, link, orDash, span } from '../../ui/parts.js';
import { figuresCard, namePager, ofQuota, PAGE_SIZE, REFRESH_MS, snippet } from '../../ui/stored.js';
import { noMatch, table } from '../../ui/table.js';

/** @import { Figures, Keys } from '../../api/etcd.js' */

export function KeysPage() {
  const [prefix, from] = [param('q'), param('page')];
  const loaded = useLoad(listKeys, { prefix, from, pageSize: PAGE_SIZE }, REFRESH_MS);
  const store = loaded.data?.store;
  return h(
    Page,
    { title: t('etcd'), subtitle: t('etcd.about'), actions: badge('plain', t('readOnly')) },
    store && store.revision > 1 ? figures(store) : null,
    box(
      'card',
      box('toolbar', h(Search, { name: 'q', label: t('etcd.prefix') })),
      whenLoaded(loaded, (keys) =>
        h(
          'div',
          { class: 'list', 'aria-busy': loaded.stale },
          keys.totalCount > 0 ? list(keys) : keys.store.keys > 0 ? noMatch() : firstSteps(keys.store),
        ),
      ),
    ),
  );
}

/** @param {Figures} store */
function figures({ revision, compacted, keys, leases, bytes: used, quotaBytes }) {
  return figuresCard([
    [t('etcd.revision'), String(revision)],
    [t('etcd.compacted'), orDash(compacted && String(compacted))],
    [t('etcd.keys'), number(keys)],
    [t('etcd.leases'), number(leases)],
    [t('size'), ofQuota(used, quotaBytes)],
  ]);
}

/** @param {Keys} keys */
function list({ pageItems, totalCount: total, skipped, next }) {
  const to = skipped + pageItems.length;
  return [
    table(pageItems, (_, index) => index, [
      [
        t('etcd.key'),
        ({ key, cut }) => (cut ? span('mono', `${key}…`) : link(href('/etcd/key', { name: key }), span('mono', key))),
        'main',
      ],
      [t('size'), (row) => bytes(row.bytes), 'number'],
      [t('etcd.modified'), (row) => row.modified, 'number'],
      [t('version'), (row) => row.version, 'extra'],
      [t('etcd.lease'), ({ lease }) => orDash(lease && span('mono', lease))],
    ]),
    namePager(t('pager.range', { from: Math.min(to, skipped + 1), to, total }), skipped === 0, next),
  ];
}

/** @param {Figures} store */
function firstSteps({ port }) {
  const [title, hint, command] = port
    ? [t('etcd.none'), t('etcd.noneHint'), `etcdctl --endpoints ${location.hostname}:${port} put greeting hello`]
    : [t('etcd.off'), t('etcd.offHint'), './muster server --set muster.etcd.port=2379'];
  return empty('key', title, hint, snippet(command));
}
