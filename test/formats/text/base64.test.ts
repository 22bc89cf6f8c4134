import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { readFile } from '../read-file.ts';

const DATA = createHash('shake256', { outputLength: 3000 }).digest('base64');

test.each([
  ['a.xml', `<a><File>\n${DATA.replace(/.{76}/g, '$&\n  ')}\n</File></a>`, 'a\n  File: [Base64 data, 3,000 bytes]'],
  ['a.xml', `<img src="data:image/png;base64,${DATA}"/>`, 'img (src: [Base64 data, 3,000 bytes])'],
  ['a.json', JSON.stringify({ scan: DATA }), 'scan: [Base64 data, 3,000 bytes]'],
])('a file inside %s gives way to a note of its size', async (name, text, content) => {
  expect((await readFile(name, text)).content).toBe(content);
});

test.each([
  ['words without punctuation', 'Order 7 is on its way '.repeat(30).trim()],
  ['a sequence of genes', 'GATTACA'.repeat(100)],
  ['a hash', DATA.slice(0, 88)],
])('%s stay', async (_, text) => {
  expect((await readFile('a.json', JSON.stringify({ text }))).content).toBe(`text: ${text}`);
});
