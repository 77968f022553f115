import { h } from 'preact';
import { useMemo } from 'preact/hooks';
import { commonEnds, compare } from '../content/changes.js';
import { t } from '../core/i18n.js';
import { box, span } from './parts.js';

/** @import { Line, Row } from '../content/changes.js' */

const MAX_ROWS = 3000;
const MAX_LINE_LENGTH = 20_000;

/** @param {{ before: string, after: string, caption: string }} props */
export function Diff({ before, after, caption }) {
  return useMemo(() => {
    const rows = compare(before, after);
    const [added, removed] = ['added', 'removed'].map((kind) => rows.filter((row) => row.kind === kind).length);
    const shown = rows.slice(0, MAX_ROWS);
    const twins = twinsOf(shown);
    return h(
      'figure',
      { class: 'diff' },
      h('figcaption', null, span('grow', caption), span('good', `+${added}`), span('bad', `−${removed}`)),
      h(
        'div',
        { class: 'lines', tabIndex: 0 },
        shown.map((row) => (row.kind === 'gap' ? box('gap', t('diff.gap', row)) : line(row, twins.get(row)))),
        rows.length === 0 && box('gap', t('diff.none')),
        rows.length > MAX_ROWS && box('gap', t('diff.cut', { count: rows.length - MAX_ROWS })),
      ),
    );
  }, [before, after, caption]);
}

/**
 * Where some lines were replaced by as many others, each line's counterpart.
 * @param {Row[]} rows
 */
function twinsOf(rows) {
  /** @type {Map<Row, Line>} */
  const twins = new Map();
  const kinds = rows.map((row) => row.kind[0]).join('');
  for (const { 1: removed, 2: added, index } of kinds.matchAll(/(r+)(a*)/g)) {
    if (removed.length !== added.length) continue;
    for (let at = index; at < index + removed.length; at++) {
      const [old, next] = /** @type {Line[]} */ ([rows[at], rows[at + removed.length]]);
      twins.set(old, next).set(next, old);
    }
  }
  return twins;
}

/**
 * @param {Line} row
 * @param {Line} [twin]
 */
function line({ kind, text, before, after }, twin) {
  const sign = { same: '', added: '+', removed: '−' }[kind];
  return box(
    `line ${kind}`,
    span('at', before),
    span('at', after),
    span('sign', sign),
    h('code', null, marked(text, twin?.text)),
  );
}

/**
 * Marks the part of a line that differs from its twin, and makes a changed line ending visible there.
 * @param {string} text
 * @param {string} [twin]
 */
function marked(text, twin) {
  if (twin === undefined || text.length > MAX_LINE_LENGTH) return visible(text);
  const [words, others] = [text, twin].map((each) => each.match(/\w+|./gsu) ?? []);
  const { head, tail } = commonEnds(words, others);
  const end = words.length - tail;
  const [start, middle, rest] = [words.slice(0, head), words.slice(head, end), words.slice(end)].map((part) =>
    part.join(''),
  );
  const changed = middle.replaceAll('\r', '␍').replaceAll('\n', '↵');
  return [visible(start), changed && h('mark', null, visible(changed)), visible(rest)];
}

/** @param {string} text */
function visible(text) {
  return text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text.replace(/\r?\n$/, '');
}
