// Metadata as people edit it: key=value, one a line.

/** @typedef {Record<string, string>} Pairs */

/**
 * What would not survive as bare text is written as a JSON string.
 * @param {string} text
 * @param {RegExp} special
 */
const quoted = (text, special) => (special.test(text) ? JSON.stringify(text) : text);

/** @param {string} text */
const unquoted = (text) => (text.startsWith('"') ? JSON.parse(text) : text);

/** @param {Pairs} pairs */
export function writePairs(pairs) {
  return Object.entries(pairs)
    .map(([key, value]) => `${quoted(key, /^$|^["\s]|\s$|[=\r\n]/)}=${quoted(value, /^["\s]|\s$|[\r\n]/)}`)
    .join('\n');
}

/**
 * @param {string} text
 * @returns {{ pairs: Pairs } | { badLine: number }}
 */
export function readPairs(text) {
  const entries = [];
  for (const [index, line] of text.split(/\r\n|\r|\n/).entries()) {
    if (!line.trim()) continue;
    const parts = /^("(?:[^"\\]|\\.)*"|[^=]+?)\s*=\s*(.*)$/s.exec(line.trim());
    if (!parts) return { badLine: index + 1 };
    try {
      entries.push(parts.slice(1).map(unquoted));
    } catch {
      return { badLine: index + 1 };
    }
  }
  return { pairs: Object.fromEntries(entries) };
}
