import { h } from 'preact';
import { listChanges } from '../../api/services.js';
import { address } from '../../core/format.js';
import { t, textOf } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { paging, param } from '../../core/router.js';
import { Search } from '../../ui/form.js';
import { box, empty, orDash, span, status, timeAt } from '../../ui/parts.js';
import { noMatch, pagedTable } from '../../ui/table.js';

/** @type {Record<string, import('../../ui/parts.js').Tone>} */
const TONES = { added: 'good', healthy: 'good', removed: 'bad', unhealthy: 'bad', overridden: 'warn' };

/** @param {import('./service.js').TabProps} props */
export function Timeline({ service }) {
  const search = param('q');
  return box(
    'card',
    box('toolbar', h(Search, { name: 'q', label: t('address') }), span('end muted small', t('timeline.about'))),
    pagedTable(
      useLoad(listChanges, { ...service, search, ...paging() }, 10_000),
      (_, index) => index,
      [
        [t('time'), ({ time }) => timeAt(time), 'main'],
        [t('instance'), ({ ip, port = 0 }) => orDash(ip && span('mono', address(ip, port)))],
        [t('timeline.change'), ({ change }) => status(TONES[change] ?? 'plain', textOf('change', change))],
        [t('timeline.cause'), ({ cause, detail }) => [textOf('cause', cause), detail && box('muted small', detail)]],
        [t('instances.cluster'), ({ clusterName }) => orDash(clusterName), 'extra'],
      ],
      search ? noMatch() : empty('clock', t('timeline.none'), t('timeline.noneHint')),
    ),
  );
}
