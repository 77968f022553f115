import { useEffect, useState } from 'preact/hooks';
import { reload, revision } from '../api/http.js';

/**
 * @template T
 * @typedef {object} Loaded
 * @property {T} [data] the last answer; it stays while the next is on its way, and after a failure
 * @property {unknown} [error] of the last attempt
 * @property {boolean} stale whether the data answers other arguments than the present ones
 */

document.addEventListener('visibilitychange', () => document.hidden || reload());

/**
 * Keeps the answer of a call fresh. It is asked again when the arguments change, after every write, and every
 * `everyMs` while the tab can be seen. One call is on its way at a time, so a slow node is not asked more and more.
 * @template A, T
 * @param {(args: A) => Promise<T>} call
 * @param {A} args
 * @returns {Loaded<T>}
 */
export function useLoad(call, args, everyMs = 0) {
  const key = JSON.stringify([args]);
  const [state, setState] = useState(/** @type {{ data?: T, error?: unknown, key?: string }} */ ({}));
  useEffect(() => {
    let current = true;
    let asking = false;
    let timer = 0;
    async function refresh() {
      if (asking) return;
      asking = true;
      clearTimeout(timer);
      const askedAt = revision.get();
      try {
        const data = await call(args);
        if (current) setState({ data, key });
      } catch (error) {
        if (current) setState((last) => ({ data: last.key === key ? last.data : undefined, error, key }));
      }
      asking = false;
      if (!current) return;
      if (revision.get() !== askedAt) refresh();
      else if (everyMs && !document.hidden) timer = setTimeout(refresh, everyMs);
    }
    const unsubscribe = revision.subscribe(refresh);
    refresh();
    return () => {
      current = false;
      clearTimeout(timer);
      unsubscribe();
    };
  }, [key]);
  return { data: state.data, error: state.error, stale: state.key !== key };
}
