import { expect, test } from 'vitest';
import { readFile } from '../read-file.ts';

const read = (text: string) => readFile('a.json', text);

test.each([
  [
    'nested values',
    '{"a":{"b":"x","c":null},"d":[{"e":true,"f":[]},{"e":false}]}',
    'a:\n  b: x\n  c: null\nd:\n  - e: true\n    f:\n  - e: false',
  ],
  [
    'every digit',
    '{"id":12345678901234567890,"price":12.50,"huge":1e999}',
    'id: 12345678901234567890\nprice: 12.50\nhuge: 1e999',
  ],
  ['escapes', String.raw`{"caf\u00e9":"say \"hi\" \ud83d\ude00\nbye"}`, 'café: say "hi" 😀\n  bye'],
  ['arrays of numbers', '{"points":[[1,2],[],[3,4]]}', 'points:\n  - - 1, 2\n  - - 3, 4'],
  ['a repeated key', '{"a":"first","a":"second","__proto__":"third"}', 'a: first\na: second\n__proto__: third'],
  ['a bare string', '"Only this"', 'Only this'],
  ['a list of strings', '["one","two"]', '- one\n- two'],
  ['a list of records', '[{"a":1},{"a":2}]', 'a: 1\n\na: 2'],
  ['JSON Lines', '{"a":1}\n\n{"a":2}\n', 'a: 1\n\na: 2'],
  ['comments and trailing commas', '// settings\n{"a":[1,],}', 'a:\n  - 1'],
  [
    "Python's NaN and Infinity",
    '{"a":NaN,"b":[1,-Infinity,Infinity],"c": NaN}',
    'a: NaN\nb:\n  - 1, -Infinity, Infinity\nc: NaN',
  ],
])('keeps %s', async (_, json, content) => {
  expect(await read(json)).toMatchObject({ fileType: 'JSON', content, issues: [] });
});

test.each([
  ['{"a":"kept",\n"b":"cut sh', 'line 2'],
  ["{'a': 'kept'}", 'line 1'],
  ['{"a":1}\n{"a":2}\n{"a":}', 'line 3'],
  ['{"a":1} and words', 'line 1'],
  ['{"a":1}}', 'line 1'],
])('%j is kept as written, and the fault is named', async (json, line) => {
  expect(await read(json)).toMatchObject({
    content: json,
    issues: [{ code: 'malformed-content', message: expect.stringContaining(line) }],
  });
});

test('an empty object is not complete', async () => {
  expect((await read('{}')).codes).toEqual(['no-text']);
});

test('only a top-level title is the title', async () => {
  expect((await read('{"title":"Annual report"}')).properties.title).toBe('Annual report');
  expect((await read('{"name":"Ann","job":{"title":"Chef"}}')).properties.title).toBeUndefined();
  expect((await read('{"title":"Emma"}\n{"title":"Ulysses"}')).properties.title).toBeUndefined();
});

test('reads 1,000 levels and refuses more', async () => {
  const nested = (depth: number) => `${'{"a":'.repeat(depth)}"core"${'}'.repeat(depth)}`;
  expect((await read(nested(1000))).content).toMatch(/\n {40}a: core$/);
  await expect(read(nested(1001))).rejects.toMatchObject({ code: 'nested-too-deep', fileType: 'JSON' });
  await expect(read('['.repeat(1_000_000))).rejects.toMatchObject({ code: 'nested-too-deep' });
});
