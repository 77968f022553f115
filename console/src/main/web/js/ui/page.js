import { Fragment, h } from 'preact';
import { useEffect } from 'preact/hooks';
import { ApiError, reload } from '../api/http.js';
import { t, textOf } from '../core/i18n.js';
import { icon } from './icons.js';
import { box, button, notice, para } from './parts.js';

/** @import { ComponentChildren as Children } from 'preact' */

/**
 * The frame of a view.
 * @param {object} props
 * @param {string} props.title
 * @param {Children} [props.subtitle]
 * @param {{ label: string, url: string }} [props.parent]
 * @param {Children} [props.actions]
 * @param {Children} [props.children]
 */
export function Page({ title, subtitle, parent, actions, children }) {
  useEffect(() => {
    document.title = `${title} · Muster`;
  }, [title]);
  return box(
    'page',
    h(
      'header',
      { class: 'page-head' },
      box(
        'grow',
        parent && h('a', { class: 'parent', href: parent.url }, icon('left'), parent.label),
        h('h1', null, title),
        subtitle && para(subtitle),
      ),
      box('row', actions),
    ),
    children,
  );
}

/**
 * What kind of failure it was, in the user's language, and its cause in the server's words.
 * @param {unknown} error
 * @param {Children} [action]
 */
export function failure(error, action) {
  if (!(error instanceof ApiError)) return notice('bad', error instanceof Error ? error.message : String(error));
  if (error.status === 0) return notice('bad', t('error.offline'), t('error.offlineHint'), action);
  const title = textOf('code', error.code, textOf('http', error.status, t('error.other')));
  return notice('bad', title, error.message, action);
}

/**
 * Shows data once it has come, below the reason if it could not be refreshed.
 * @template T
 * @param {import('../core/load.js').Loaded<T>} loaded
 * @param {(data: T) => Children} show
 */
export function whenLoaded({ data, error }, show) {
  const waiting = !error && h('div', { class: 'loading', role: 'progressbar', 'aria-label': t('loading') });
  return h(
    Fragment,
    null,
    error ? failure(error, button(t('retry'), reload)) : null,
    h(Fragment, null, data === undefined ? waiting : show(data)),
  );
}
