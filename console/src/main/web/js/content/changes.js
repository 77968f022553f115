// Compares and merges texts by lines. A line includes its ending, so no byte is changed or overlooked.
import { diffArrays } from 'diff';

/** The search takes time in the square of this. Beyond it, all between the first and the last difference is one edit. */
const MAX_EDITS = 1500;

/** @typedef {{ from: number, to: number, lines: string[] }} Edit These lines replace the old ones from `from` up to `to`. */
/** @typedef {{ kind: 'same' | 'removed' | 'added', text: string, before?: number, after?: number }} Line */
/** @typedef {Line | { kind: 'gap', count: number }} Row */

/** @param {string} text */
function linesOf(text) {
  return text ? text.split(/(?<=\n)/) : [];
}

/**
 * How many items two sequences share at their start, and how many more at their end.
 * @param {ArrayLike<string>} a
 * @param {ArrayLike<string>} b
 */
export function commonEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < most - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}

/**
 * @param {string[]} before
 * @param {string[]} after
 * @returns {Edit[]}
 */
function editsBetween(before, after) {
  const { head, tail } = commonEnds(before, after);
  const [old, next] = [before, after].map((lines) => lines.slice(head, lines.length - tail));
  const parts = diffArrays(old, next, { maxEditLength: MAX_EDITS });
  if (!parts) return [{ from: head, to: head + old.length, lines: next }];
  /** @type {Edit[]} */
  const edits = [];
  let at = head;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      if (edits.at(-1)?.to !== at) edits.push({ from: at, to: at, lines: [] });
      const edit = edits[edits.length - 1];
      if (added) edit.lines = edit.lines.concat(value);
      else edit.to += value.length;
    }
    if (!added) at += value.length;
  }
  return edits;
}

/**
 * A unified diff, in which long unchanged stretches are gaps. Empty if the texts are equal.
 * @param {string} beforeText
 * @param {string} afterText
 * @returns {Row[]}
 */
export function compare(beforeText, afterText, context = 3) {
  const old = linesOf(beforeText);
  /** @type {Row[]} */
  const rows = [];
  let before = 0;
  let after = 0;
  /** @type {(until: number, leading: number, trailing: number) => void} */
  const unchanged = (until, leading, trailing) => {
    const gapStart = before + leading;
    while (before < until) {
      const count = until - trailing - before;
      if (before === gapStart && count > 1) {
        rows.push({ kind: 'gap', count });
        before += count;
        after += count;
      } else rows.push({ kind: 'same', text: old[before], before: ++before, after: ++after });
    }
  };
  for (const { from, to, lines } of editsBetween(old, linesOf(afterText))) {
    unchanged(from, rows.length ? context : 0, context);
    while (before < to) rows.push({ kind: 'removed', text: old[before], before: ++before });
    for (const text of lines) rows.push({ kind: 'added', text, after: ++after });
  }
  if (rows.length) unchanged(old.length, context, 0);
  return rows;
}

/**
 * Both sets of changes to one text, or null if they differ on the same or on neighbouring lines.
 * @param {string} baseText
 * @param {string} mine
 * @param {string} theirs
 */
export function merge(baseText, mine, theirs) {
  const base = linesOf(baseText);
  const edits = [mine, theirs].flatMap((text) => editsBetween(base, linesOf(text))).sort((a, b) => a.from - b.from);
  let merged = '';
  /** @type {Edit | undefined} */
  let last;
  for (const edit of edits) {
    if (last && edit.from <= last.to) {
      if (JSON.stringify(edit) === JSON.stringify(last)) continue;
      return null;
    }
    merged += base.slice(last?.to, edit.from).join('') + edit.lines.join('');
    last = edit;
  }
  return merged + base.slice(last?.to).join('');
}
