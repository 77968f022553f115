import { h } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../core/i18n.js';
import { go, hrefWith, paging, replace } from '../core/router.js';
import { input, select } from './form.js';
import { icon } from './icons.js';
import { whenLoaded } from './page.js';
import { box, empty, span } from './parts.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { JSX } from 'preact' */

/**
 * On a phone a row becomes a card: `main` is its heading, `actions` and `pick` stand beside that, and `extra` is hidden.
 * @template R
 * @typedef {[title: Children, cell: (row: R) => Children, kind?: 'main' | 'number' | 'extra' | 'actions' | 'pick']} Column
 */

/**
 * @template R
 * @param {R[]} rows
 * @param {(row: R, index: number) => string | number} keyOf
 * @param {Column<R>[]} columns
 */
export function table(rows, keyOf, columns) {
  const head = columns.map(([title, , kind]) => h('th', { class: kind, scope: 'col' }, title));
  const body = rows.map((row, index) =>
    h(
      'tr',
      { key: keyOf(row, index) },
      columns.map(([title, cell, kind]) =>
        h('td', { class: kind, 'data-label': typeof title === 'string' ? title : '' }, box('cell', cell(row))),
      ),
    ),
  );
  return box('table', h('table', null, h('thead', null, h('tr', null, head)), h('tbody', null, body)));
}

/**
 * One page of a list that the server holds, so a long list costs the browser no more than a short one.
 * @template R
 * @param {import('../core/load.js').Loaded<import('../api/http.js').Page<R>>} loaded
 * @param {(row: R, index: number) => string | number} keyOf
 * @param {Column<R>[]} columns
 * @param {Children} whenEmpty
 */
export function pagedTable(loaded, keyOf, columns, whenEmpty) {
  return whenLoaded(loaded, ({ totalCount, pageItems }) =>
    h(
      'div',
      { class: 'list', 'aria-busy': loaded.stale },
      totalCount === 0
        ? whenEmpty
        : [table(pageItems, keyOf, columns), h(Pager, { total: totalCount, stale: loaded.stale })],
    ),
  );
}

/**
 * The page that the URL asks for, of a list that came whole.
 * @template R
 * @param {import('../core/load.js').Loaded<R[]>} loaded
 * @param {(row: R) => boolean} [wanted]
 */
export function pageOf(loaded, wanted = () => true) {
  const { pageNo, pageSize } = paging();
  const rows = loaded.data?.filter(wanted);
  return {
    ...loaded,
    data: rows && { totalCount: rows.length, pageItems: rows.slice((pageNo - 1) * pageSize, pageNo * pageSize) },
  };
}

export function noMatch() {
  return empty('search', t('noMatch'), t('noMatchHint'));
}

/** @param {{ total: number, stale: boolean }} props */
function Pager({ total, stale }) {
  const { pageNo, pageSize } = paging();
  const last = Math.ceil(total / pageSize);
  // The last page may have been emptied by a deletion.
  useEffect(() => {
    if (pageNo > last && !stale) replace(hrefWith({ page: last }));
  }, [pageNo, last, stale]);
  const range = t('pager.range', {
    from: Math.min(total, (pageNo - 1) * pageSize + 1),
    to: Math.min(total, pageNo * pageSize),
    total,
  });
  if (total <= 20 && last === 1) return box('pager', span('grow', t('pager.total', { total })));
  /** @type {(page: number, name: 'left' | 'right', label: string) => Children} */
  const step = (page, name, label) =>
    h(
      'a',
      {
        class: 'button square',
        title: label,
        'aria-label': label,
        href: page >= 1 && page <= last ? hrefWith({ page }) : undefined,
      },
      icon(name),
    );
  /** @param {JSX.TargetedEvent<HTMLInputElement>} event */
  const jump = ({ currentTarget }) => currentTarget.reportValidity() && go(hrefWith({ page: currentTarget.value }));
  return box(
    'pager',
    span('grow', range),
    select(
      [20, 50, 100].map((size) => [String(size), t('pager.size', { size })]),
      {
        value: String(pageSize),
        'aria-label': t('pager.sizeLabel'),
        onChange: (event) => go(hrefWith({ size: event.currentTarget.value, page: '' })),
      },
    ),
    step(pageNo - 1, 'left', t('pager.previous')),
    input('page', {
      key: pageNo,
      type: 'number',
      min: 1,
      max: last,
      defaultValue: String(pageNo),
      'aria-label': t('pager.page'),
      onChange: jump,
    }),
    t('pager.of', { last }),
    step(pageNo + 1, 'right', t('pager.next')),
  );
}
