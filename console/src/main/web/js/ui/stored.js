// What the browsers of etcd's keys and of the znodes are both made of.
import { h } from 'preact';
import { hexDump } from '../content/hex.js';
import { bytes } from '../core/format.js';
import { t } from '../core/i18n.js';
import { go, hrefWith } from '../core/router.js';
import { badge, box, button, facts, notice, span } from './parts.js';

/** @import { ComponentChildren as Children } from 'preact' */

/** @typedef {{ bytes: number, text?: string, hex?: string }} Value the beginning of one */

export const PAGE_SIZE = 50;
export const REFRESH_MS = 3000;

/** @param {[label: string, value: Children][]} pairs */
export const figuresCard = (pairs) => box('card', box('card-body columns', facts(pairs)));

/**
 * @param {number} used
 * @param {number} quota 0 if there is none
 */
export const ofQuota = (used, quota) =>
  quota ? t('stored.ofQuota', { used: bytes(used), quota: bytes(quota) }) : bytes(used);

/** @param {string} command */
export const snippet = (command) => box('snippet', h('pre', { tabIndex: 0 }, command));

/** @param {Value} [value] */
export const hexBadge = (value) => value?.hex && badge('plain', t('stored.binary'));

/**
 * @param {Value} value
 * @param {number} wholeBytes
 * @param {string} tool which gets all of it
 */
export function valueText(value, wholeBytes, tool) {
  return [
    value.bytes < wholeBytes && notice('plain', t('stored.cut', { size: bytes(value.bytes), tool })),
    value.bytes > 0 &&
      h('pre', { class: value.hex ? 'value' : 'value text', tabIndex: 0 }, value.hex ? hexDump(value.hex) : value.text),
  ];
}

/**
 * A page begins at a name, not at a number, so it stays in place while names before it come and go.
 * @param {string} summary
 * @param {boolean} isFirst
 * @param {string} next empty on the last page
 */
export function namePager(summary, isFirst, next) {
  return box(
    'pager',
    span('grow', summary),
    (!isFirst || next) && [
      button(t('pager.first'), () => go(hrefWith({ page: '' })), { disabled: isFirst }),
      button(t('pager.next'), () => go(hrefWith({ page: next })), { disabled: !next }),
    ],
  );
}
