import { h } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { visitZnode } from '../../api/zookeeper.js';
import { bytes, number } from '../../core/format.js';
import { t } from '../../core/i18n.js';
import { useLoad } from '../../core/load.js';
import { go, href, param } from '../../core/router.js';
import { input, Search } from '../../ui/form.js';
import { icon } from '../../ui/icons.js';
import { Page, whenLoaded } from '../../ui/page.js';
import { badge, box, card, empty, link, orDash, span } from '../../ui/parts.js';
import { figuresCard, namePager, ofQuota, PAGE_SIZE, REFRESH_MS, snippet } from '../../ui/stored.js';
import { noMatch, table } from '../../ui/table.js';
import { details, kindBadge } from './znode.js';

/** @import { Children, Figures, Visit } from '../../api/zookeeper.js' */

const TURN_ON = './muster server --set muster.zookeeper.port=2181';

/** @param {string[]} names */
const pathOf = (names) => `/${names.join('/')}`;

/** @param {string[]} names */
const urlOf = (names) => href('/zookeeper', { path: names.length > 0 ? pathOf(names) : '' });

export function TreePage() {
  const query = { path: param('path'), prefix: param('q'), from: param('page'), pageSize: PAGE_SIZE };
  const loaded = useLoad(visitZnode, query, REFRESH_MS);
  return h(
    Page,
    { title: t('zookeeper'), subtitle: t('zookeeper.about'), actions: badge('plain', t('readOnly')) },
    whenLoaded(loaded, (visit) =>
      visit.tree.zxid === '0x0' && visit.names.length === 0
        ? box('card', firstSteps(visit.tree))
        : [
            figures(visit.tree),
            box('card place', h(Trail, { names: visit.names }), jumpBox()),
            h('div', { class: 'list', 'aria-busy': loaded.stale, key: pathOf(visit.names) }, content(visit)),
          ],
    ),
  );
}

/** @param {Figures} tree */
function figures(tree) {
  return figuresCard([
    [t('zookeeper.znodes'), number(tree.znodes)],
    [t('zookeeper.ephemerals'), number(tree.ephemerals)],
    [t('zookeeper.sessions'), number(tree.sessions)],
    [t('zookeeper.zxid'), tree.zxid],
    [t('zookeeper.memory'), ofQuota(tree.bytes, tree.quotaBytes)],
  ]);
}

/**
 * The path, with a link for each name. It takes the focus after a move, since the link that led here is gone.
 * @param {{ names: string[] }} props
 */
function Trail({ names }) {
  const here = useRef(/** @type {HTMLAnchorElement | null} */ (null));
  const path = pathOf(names);
  const shown = useRef(path);
  useEffect(() => {
    if (shown.current !== path && !document.activeElement?.matches('input')) here.current?.focus();
    shown.current = path;
  }, [path]);
  const steps = ['/', ...names].map((name, depth) => [
    depth > 1 && span('faint', '/'),
    h(
      'a',
      {
        key: depth === names.length ? 'here' : 'above',
        ref: depth === names.length ? here : undefined,
        href: urlOf(names.slice(0, depth)),
        'aria-label': depth === 0 ? t('zookeeper.root') : undefined,
        'aria-current': depth === names.length ? 'page' : undefined,
      },
      name,
    ),
  ]);
  return h('nav', { class: 'trail mono grow', 'aria-label': t('zookeeper.path') }, steps);
}

function jumpBox() {
  /** @param {import('preact').JSX.TargetedEvent<HTMLFormElement>} event */
  function onSubmit(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const path = String(new FormData(form).get('path')).trim();
    if (!path) return;
    form.reset();
    form.querySelector('input')?.blur();
    go(href('/zookeeper', { path }));
  }
  const label = t('zookeeper.jump');
  return h(
    'form',
    { class: 'search', onSubmit },
    icon('right'),
    input('path', { type: 'search', placeholder: label, 'aria-label': label, enterkeyhint: 'go' }),
  );
}

/** @param {Visit} visit */
function content({ names, found, znode, children }) {
  if (!znode || !children) {
    const nearest = names.slice(0, found);
    const hint = [t('zookeeper.absentHint'), ' ', link(urlOf(nearest), span('mono', pathOf(nearest)))];
    return box('card', empty('tree', t('zookeeper.absent'), hint));
  }
  const total = znode.stat.numChildren;
  return box(
    'split',
    card(
      t('zookeeper.children'),
      total > 0 && h(Search, { name: 'q', label: t('zookeeper.prefix') }),
      total > 0 ? list(names, children, total) : box('card-body muted', t('zookeeper.noChildren')),
    ),
    box('stack', details(znode)),
  );
}

/**
 * @param {string[]} parent
 * @param {Children} children
 * @param {number} total
 */
function list(parent, { pageItems, next }, total) {
  const shown = pageItems.length;
  return [
    shown === 0
      ? noMatch()
      : table(pageItems, (_, index) => index, [
          [
            t('name'),
            ({ name, cut, kind }) =>
              box(
                'row znode',
                cut ? span('mono', `${name}…`) : link(urlOf([...parent, name]), span('mono', name)),
                kind !== 'persistent' && kindBadge(kind),
              ),
            'main',
          ],
          [t('zookeeper.children'), (row) => orDash(row.children && number(row.children)), 'number'],
          [t('size'), (row) => bytes(row.bytes), 'number'],
        ]),
    namePager(
      shown < total ? t('zookeeper.some', { shown, total }) : t('pager.total', { total }),
      !param('page'),
      next,
    ),
  ];
}

/** @param {Figures} tree */
function firstSteps({ port, securePort }) {
  const command = `zkCli.sh -server ${location.hostname}:${port || securePort} create /greeting hello`;
  return port || securePort
    ? empty('tree', t('zookeeper.none'), t('zookeeper.noneHint'), snippet(command))
    : empty('tree', t('zookeeper.off'), t('zookeeper.offHint'), snippet(TURN_ON));
}
