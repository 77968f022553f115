import { h } from 'preact';
import { getKey } from '../../api/etcd.js';
import { bytes } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { href, hrefWith, param } from '../../core/router.js';
import { Page, whenLoaded } from '../../ui/page.js';
import { badge, box, card, empty, facts, orDash, span } from '../../ui/parts.js';
import { hexBadge, REFRESH_MS, valueText } from '../../ui/stored.js';
import { table } from '../../ui/table.js';

/** @import { Key } from '../../api/etcd.js' */

export function KeyPage() {
  const key = param('name');
  return h(
    Page,
    { title: key, parent: { label: t('etcd'), url: href('/etcd') }, actions: badge('plain', t('readOnly')) },
    whenLoaded(useLoad(getKey, { key, revision: param('revision') }, REFRESH_MS), (found) =>
      found.versions.length > 0 ? box('history', revisions(found), box('entry', content(found))) : content(found),
    ),
  );
}

/** @param {Key} key */
function revisions({ versions, shown }) {
  /** @type {(revision: number) => import('preact').VNode<any>} the newest one's link follows the key as it changes */
  const choose = (revision) =>
    h(
      'a',
      {
        href: hrefWith({ revision: revision === versions[0].modified ? '' : revision }),
        'aria-current': revision === shown?.modified || undefined,
      },
      revision,
    );
  return box(
    'card',
    table(versions, (each) => each.modified, [
      [t('etcd.revision'), (each) => choose(each.modified), 'main'],
      [t('version'), (each) => each.version, 'number'],
      [t('size'), (each) => bytes(each.bytes), 'number'],
    ]),
    versions[versions.length - 1].version > 1 && box('pager', t('etcd.older')),
  );
}

/** @param {Key} key */
function content({ versions, shown, value, lease }) {
  if (!shown || !value) return box('card', empty('key', t('etcd.absent'), t('etcd.absentHint')));
  return card(
    t('etcd.value'),
    [shown.modified !== versions[0]?.modified && badge('warn', t('etcd.past')), hexBadge(value)],
    box(
      'card-body stack',
      facts([
        [t('etcd.created'), String(shown.created)],
        [t('etcd.modified'), String(shown.modified)],
        [t('size'), bytes(shown.bytes)],
        [
          t('etcd.lease'),
          orDash(shown.lease && [span('mono', shown.lease), ' · ', lease ? t('etcd.granted', lease) : t('etcd.ended')]),
        ],
      ]),
      valueText(value, shown.bytes, 'etcdctl'),
    ),
  );
}
