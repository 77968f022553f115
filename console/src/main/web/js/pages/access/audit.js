import { h } from 'preact';
import { listAudit } from '../../api/access.js';
import { t, textOf } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { go, hrefWith, param } from '../../core/router.js';
import { Search, select } from '../../ui/form.js';
import { Page, whenLoaded } from '../../ui/page.js';
import { box, button, notice, orDash, span, status, timeAt } from '../../ui/parts.js';
import { noMatch, table } from '../../ui/table.js';
import { labelOf } from './operations.js';

const OUTCOMES = /** @type {const} */ ({ ok: 'good', denied: 'bad', failed: 'bad', unsure: 'warn' });

/** @param {string} operation */
function named(operation) {
  const label = labelOf(operation);
  return label ? h('span', { title: operation }, t(label)) : span('mono', operation);
}

export function AuditPage() {
  const [text, outcome, before] = [param('q'), param('outcome'), param('page')];
  const loaded = useLoad(listAudit, { text, outcome, before }, before || text ? 0 : 5000);
  const outcomes = Object.keys(OUTCOMES).map(
    (name) => /** @type {[string, string]} */ ([name, textOf('outcome', name)]),
  );
  return h(
    Page,
    { title: t('audit'), subtitle: t('audit.about') },
    box(
      'card',
      box(
        'toolbar',
        h(Search, { name: 'q', label: t('audit.search') }),
        select([['', t('audit.anyOutcome')], ...outcomes], {
          value: outcome,
          'aria-label': t('audit.outcome'),
          onChange: (event) => go(hrefWith({ outcome: event.currentTarget.value, page: '' })),
        }),
      ),
      whenLoaded(loaded, ({ pageItems: entries, next, missing }) => [
        missing.length > 0 && notice('warn', t('incomplete', { nodes: missing.map(({ node }) => node).join(', ') })),
        entries.length === 0
          ? noMatch()
          : table(entries, (entry) => `${entry.node} ${entry.id}`, [
              [t('time'), (entry) => timeAt(entry.timeMs), 'main'],
              [t('user'), ({ user, ip }) => [orDash(user), box('muted small', ip)]],
              [t('audit.operation'), ({ operation }) => named(operation)],
              [
                t('audit.resource'),
                ({ resource, detail }) => [span('mono', orDash(resource)), detail && box('muted small', detail)],
              ],
              [t('audit.outcome'), (entry) => status(OUTCOMES[entry.outcome], textOf('outcome', entry.outcome))],
              [t('node'), ({ node }) => span('mono muted', node), 'extra'],
            ]),
        (before || next) &&
          box(
            'pager',
            span('grow'),
            button(t('audit.newest'), () => go(hrefWith({ page: '' })), { disabled: !before }),
            button(t('audit.older'), () => go(hrefWith({ page: next })), { disabled: !next }),
          ),
      ]),
    ),
  );
}
