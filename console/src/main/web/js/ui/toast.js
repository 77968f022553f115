import { h } from 'preact';
import { createStore } from '../core/store.js';
import { failure } from './page.js';
import { notice } from './parts.js';

const current = createStore(/** @type {import('preact').VNode<any> | null} */ (null));

/**
 * @param {import('preact').VNode<any>} message
 * @param {number} ms
 */
function show(message, ms) {
  current.set(message);
  setTimeout(() => current.get() === message && current.set(null), ms);
}

/** @param {string} text */
export function toast(text) {
  show(notice('good', text), 4000);
}

/** @param {unknown} error */
export function toastFailure(error) {
  show(failure(error), 12_000);
}

export function Toasts() {
  return h('div', { class: 'toasts', 'aria-live': 'polite' }, current.use());
}
