import { useLayoutEffect, useState } from 'preact/hooks';

/**
 * @template T
 * @typedef {object} Store A value that outlives components.
 * @property {() => T} get
 * @property {(value: T) => void} set
 * @property {(listener: () => void) => () => void} subscribe returns how to stop
 * @property {() => T} use a hook: the component renders again whenever the value changes
 */

/**
 * @template T
 * @param {T} value
 * @returns {Store<T>}
 */
export function createStore(value) {
  /** @type {Set<() => void>} */
  const listeners = new Set();
  /** @param {() => void} listener */
  function subscribe(listener) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }
  return {
    subscribe,
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
    use() {
      const [, setSeen] = useState(() => value);
      useLayoutEffect(() => {
        const listener = () => setSeen(() => value);
        listener();
        return subscribe(listener);
      }, []);
      return value;
    },
  };
}

/**
 * Text that the browser keeps, and that every tab of the console shares. Empty means none.
 * @param {string} name
 * @returns {Store<string>}
 */
export function savedStore(name) {
  const key = `muster.${name}`;
  const store = createStore(localStorage.getItem(key) ?? '');
  addEventListener('storage', () => store.set(localStorage.getItem(key) ?? ''));
  return {
    ...store,
    set(value) {
      if (value) localStorage.setItem(key, value);
      else localStorage.removeItem(key);
      store.set(value);
    },
  };
}
