import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compare, merge } from '../../main/web/js/content/changes.js';
import { readPairs, writePairs } from '../../main/web/js/content/pairs.js';
import { check } from '../../main/web/js/content/syntax.js';
import { syntaxOf } from '../../main/web/js/content/types.js';

/** Seeded, so that a failure repeats. */
function texts(alphabet) {
  let seed = 1;
  const below = (bound) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % bound;
  };
  return () => Array.from({ length: below(14) }, () => alphabet[below(alphabet.length)]).join('');
}

const numbered = (count, prefix = '') =>
  Array.from({ length: count }, (_, index) => `${prefix}${index + 1}\n`).join('');

test('a diff holds both texts, byte for byte', () => {
  const next = texts(['a\n', 'b\n', 'c\r\n', '\n', 'd']);
  for (let round = 0; round < 2000; round++) {
    const [before, after] = [next(), next()];
    const rows = compare(before, after, 100);
    const without = (kind) => rows.map((row) => (row.kind === kind ? '' : row.text)).join('');
    assert.deepEqual([without('added'), without('removed')], before === after ? ['', ''] : [before, after]);
  }
});

test('a diff folds what is unchanged, and numbers the lines of both sides', () => {
  const rows = compare(numbered(100), numbered(100).replace('\n50\n', '\nfifty\nmore\n'), 1);
  assert.deepEqual(rows, [
    { kind: 'gap', count: 48 },
    { kind: 'same', text: '49\n', before: 49, after: 49 },
    { kind: 'removed', text: '50\n', before: 50 },
    { kind: 'added', text: 'fifty\n', after: 50 },
    { kind: 'added', text: 'more\n', after: 51 },
    { kind: 'same', text: '51\n', before: 51, after: 52 },
    { kind: 'gap', count: 49 },
  ]);
});

test('two long texts that share nothing are one edit', () => {
  assert.equal(compare(numbered(20_000, 'a'), numbered(20_000, 'b')).length, 40_000);
});

test('a merge keeps both edits, or gives up', () => {
  assert.equal(merge('a\nb\nc\nd', 'A\nb\nc\nd', 'a\nb\nc\nD\ne'), 'A\nb\nc\nD\ne');
  assert.equal(merge('a\r\nb\r\nc\r\n', 'b\r\nc\r\n', 'a\r\nb\r\nC\r\n'), 'b\r\nC\r\n');
  assert.equal(merge('a\nb\nc\n', 'a\nB\nc\n', 'a\nß\nc\n'), null);
  assert.equal(merge('a\nb\nc\n', 'A\nb\nc\n', 'a\nB\nc\n'), null);
  assert.equal(merge('a\n', 'a\nb\n', 'a\nc\n'), null);
});

test('a merge with no edit, or with the same edit, is the edit', () => {
  const next = texts(['a\n', 'b\n', 'c\r\n', '\n', 'd']);
  for (let round = 0; round < 2000; round++) {
    const [base, edited] = [next(), next()];
    assert.deepEqual(
      [merge(base, edited, base), merge(base, base, edited), merge(base, edited, edited)],
      [edited, edited, edited],
    );
  }
});

test('any metadata survives the text field', () => {
  const next = texts(['a', '=', '"', '\\', ' ', '\n', '\r', '\u2028', '中', '{']);
  for (let round = 0; round < 2000; round++) {
    const pairs = { [next()]: next(), [next()]: next() };
    assert.deepEqual(readPairs(writePairs(pairs)), { pairs });
  }
});

test('metadata may be typed loosely, and a bad line is named', () => {
  assert.deepEqual(readPairs(' zone = a=b \r\n\r\nempty=\n'), { pairs: { zone: 'a=b', empty: '' } });
  assert.deepEqual(readPairs('a=1\n\nzone\n'), { badLine: 3 });
  assert.deepEqual(readPairs('a="open'), { badLine: 1 });
});

test('what applications really read has no syntax problem', () => {
  for (const [type, text] of [
    ['yaml', '\uFEFFa: 1\r\n---\r\na: [2]\r\n'],
    ['yaml', 'rules:\n- !SHARDING\n  tables: {}\n- !!com.example.Rule [1]\n- !secret x\n'],
    ['json', '\uFEFF{"a": [1]}\r\n'],
    [
      'properties',
      '# c\r\n! d\r\n\r\na = 1,\\\r\n  2\r\nb:\\u4e2d\r\npath=c:\\\\users\r\nx\\=1=a\r\nx\\=2=b\r\nempty=\r\n#---\r\na=2',
    ],
    ['text', '{'],
  ]) {
    assert.equal(check(type, text), null, text);
  }
});

test('a syntax problem is found on its line', () => {
  assert.equal(check('yaml', 'a: 1\nb:\n\tc: 2\n').line, 3);
  assert.equal(check('yaml', 'a: 1\na: 2\n').line, 2);
  assert.equal(check('json', '{\n"a": 1\n"b": 2}').line, 3);
  assert.deepEqual(check('properties', 'a=1\npath=c:\\users'), { line: 2, code: 'escape' });
  assert.deepEqual(check('properties', 'a=1\n\n a : 2'), { line: 3, code: 'repeated', key: 'a' });
  assert.deepEqual(check('properties', 'a=1,\n2'), { line: 2, code: 'separator', key: '2' });
});

test('a config without a type is highlighted by its name', () => {
  assert.equal(syntaxOf({ dataId: 'orders.YML', type: 'text' }), 'yaml');
  assert.equal(syntaxOf({ dataId: 'orders.yaml', type: 'json' }), 'json');
  assert.equal(syntaxOf({ dataId: 'orders', type: '../x' }), 'text');
});
