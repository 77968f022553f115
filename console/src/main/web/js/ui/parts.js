// The small pieces that pages are made of. Strings become text nodes, so no user's text can become markup.
import { h } from 'preact';
import { ago, dateTime } from '../core/format.js';
import { icon } from './icons.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { IconName } from './icons.js' */

/** @typedef {'good' | 'warn' | 'bad' | 'accent' | 'plain'} Tone */

/** @type {(classes: string, ...children: Children[]) => import('preact').VNode<any>} */
export const box = (classes, ...children) => h('div', { class: classes }, ...children);

/** @type {(classes: string, ...children: Children[]) => import('preact').VNode<any>} */
export const span = (classes, ...children) => h('span', { class: classes }, ...children);

/** @param {Children[]} children */
export const para = (...children) => h('p', null, ...children);

/** @type {(url: string, ...children: Children[]) => import('preact').VNode<any>} */
export const link = (url, ...children) => h('a', { href: url }, ...children);

/** @param {Children} value */
export const orDash = (value) => value || span('faint', '–');

/** @type {(tone: Tone, ...children: Children[]) => import('preact').VNode<any>} */
export const badge = (tone, ...children) => span(`badge ${tone}`, ...children);

/** @type {(tone: Tone, label: string) => import('preact').VNode<any>} */
export const status = (tone, label) => span(`status ${tone}`, label);

/** @param {string} md5 */
export const digest = (md5) => orDash(md5 && h('code', { title: md5 }, md5.slice(0, 8)));

/** @param {number} ms */
export const timeAgo = (ms) => h('time', { title: dateTime(ms) }, ago(ms));

/** @param {number} ms */
export const timeAt = (ms) => h('time', { title: ago(ms) }, dateTime(ms));

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {{ kind?: 'primary' | 'danger' | 'quiet', icon?: IconName, disabled?: boolean }} [look]
 */
export function button(label, onClick, look = {}) {
  const attributes = { class: `button ${look.kind ?? ''}`, disabled: look.disabled, onClick };
  return h('button', { type: 'button', ...attributes }, look.icon && icon(look.icon), label);
}

/**
 * @param {IconName} name
 * @param {string} label for the tooltip and for screen readers
 * @param {() => void} onClick
 */
export function iconButton(name, label, onClick) {
  const attributes = { class: 'button quiet square', title: label, 'aria-label': label, onClick };
  return h('button', { type: 'button', ...attributes }, icon(name));
}

/**
 * @param {Children} title
 * @param {Children} aside
 * @param {Children[]} children
 */
export function card(title, aside, ...children) {
  return h('section', { class: 'card' }, h('header', null, h('h2', null, title), box('row', aside)), ...children);
}

/**
 * @param {Tone} tone
 * @param {Children} title
 * @param {Children} [detail]
 * @param {Children} [action]
 */
export function notice(tone, title, detail, action) {
  return h(
    'div',
    { class: `notice ${tone}`, role: tone === 'bad' ? 'alert' : 'status' },
    icon(tone === 'good' ? 'check' : tone === 'bad' || tone === 'warn' ? 'alert' : 'info'),
    box('grow', h('strong', null, title), detail && box('detail', detail)),
    action,
  );
}

/**
 * @param {IconName} name
 * @param {string} title
 * @param {Children} hint
 * @param {Children[]} more
 */
export function empty(name, title, hint, ...more) {
  return box('empty', icon(name), h('h2', null, title), hint && para(hint), ...more);
}

/** @param {[label: string, value: Children][]} pairs */
export function facts(pairs) {
  const rows = pairs.map(([label, value]) => h('div', null, h('dt', null, label), h('dd', null, value)));
  return h('dl', { class: 'facts' }, rows);
}

/**
 * @param {string} current the name of the open tab
 * @param {{ name: string, label: string, url: string, count?: number }[]} all
 */
export function tabs(current, all) {
  const links = all.map(({ name, label, url, count }) =>
    h(
      'a',
      { href: url, 'aria-current': name === current ? 'page' : undefined },
      label,
      count ? badge('plain', count) : null,
    ),
  );
  return h('nav', { class: 'tabs' }, links);
}
