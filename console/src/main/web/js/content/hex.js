const ROW = 16;

/**
 * Rows of bytes beside their ASCII characters, since binary formats often hold names that tell what they are.
 * @param {string} hex two digits for each byte
 */
export function hexDump(hex) {
  const pairs = hex.match(/../g) ?? [];
  return Array.from({ length: Math.ceil(pairs.length / ROW) }, (_, index) => {
    const row = pairs.slice(index * ROW, (index + 1) * ROW);
    const text = String.fromCharCode(...row.map((pair) => Number.parseInt(pair, 16))).replace(/[^ -~]/g, '.');
    return `${row.join(' ').padEnd(3 * ROW)} ${text}`;
  }).join('\n');
}
