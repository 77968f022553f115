// A view's whole state is in the fragment of its URL, so the console also works below any prefix of a proxy.
import { createStore } from './store.js';

/** @typedef {Record<string, string | number | undefined>} Params */

function parse() {
  const url = URL.canParse(location.hash.slice(1), location.origin)
    ? new URL(location.hash.slice(1), location.origin)
    : new URL(location.origin);
  return { path: url.pathname, params: url.searchParams };
}

export const route = createStore(parse());
addEventListener('hashchange', () => route.set(parse()));

/**
 * Empty parameters are left out.
 * @param {string} path
 * @param {Params} [params]
 */
export function href(path, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value);
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return query ? `#${path}?${query}` : `#${path}`;
}

/**
 * The URL of this view with some parameters changed.
 * @param {Params} changes
 */
export function hrefWith(changes) {
  const { path, params } = route.get();
  return href(path, { ...Object.fromEntries(params), ...changes });
}

/** @param {string} url */
export function go(url) {
  location.hash = url;
}

/**
 * Waits for a write, and then moves on, unless the user has gone elsewhere meanwhile.
 * @param {Promise<unknown>} write
 * @param {string} url
 */
export async function goAfter(write, url) {
  const from = location.hash;
  await write;
  if (location.hash === from) go(url);
}

/**
 * Leaves no step in the browser's history.
 * @param {string} url
 */
export function replace(url) {
  history.replaceState(null, '', url);
  route.set(parse());
}

/** @param {string} name */
export function param(name) {
  return route.get().params.get(name) ?? '';
}

/** The page of a list that the URL asks for. */
export function paging() {
  /** @type {(name: string, fallback: number) => number} */
  const positive = (name, fallback) => (/^[1-9]\d{0,6}$/.test(param(name)) ? Number(param(name)) : fallback);
  return { pageNo: positive('page', 1), pageSize: Math.min(positive('size', 20), 100) };
}
