import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { areas, texts } from '../../main/web/js/text/index.js';
import { chineseRemedies } from '../../main/web/js/text/remedies.js';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const sourcesIn = (folder) =>
  readdirSync(new URL(folder, import.meta.url), { recursive: true })
    .filter((name) => /\.(js|java)$/.test(name) && !name.startsWith('text'))
    .map((name) => read(folder + name))
    .join('\n');

test('every key has an English and a Chinese text, with the same values', () => {
  const names = (text) => [...new Set(matches(text, /\{(\w+)/g))].sort();
  for (const [key, [english, chinese]] of Object.entries(texts)) {
    assert.match(english, /^\P{Script=Han}+$/u, key);
    if (!['dataId', 'pager.of'].includes(key)) assert.match(chinese, /\p{Script=Han}/u, key);
    assert.deepEqual(names(chinese), names(english), key);
  }
});

test('no key is in two areas', () => {
  assert.equal(areas.flatMap(Object.keys).length, Object.keys(texts).length);
});

test('every text is used', () => {
  const source = sourcesIn('../../main/web/js/');
  const families = matches(source, /(?:textOf\('|t\(`)(\w+)/g);
  const unused = Object.keys(texts).filter(
    (key) => !families.includes(key.split('.')[0]) && !source.includes(`'${key}'`) && !source.includes(` ${key}: `),
  );
  assert.deepEqual(unused, []);
});

test('every finding of the doctor has a title and a Chinese remedy', () => {
  const doctor = sourcesIn('../../../../server/src/main/java/dev/muster/server/doctor/');
  const kinds = [...new Set(matches(doctor, /(?:found|relay|new Finding)\(\s*"([a-z-]+)"/g))].sort();
  assert.ok(kinds.includes('no-leader'), 'the kinds are found in the source');
  assert.deepEqual(
    kinds.filter((kind) => !texts[`finding.${kind}`] || !chineseRemedies[kind]),
    [],
  );
});
