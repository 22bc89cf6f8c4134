import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { readFile } from '../read-file.ts';

const read = (text: string) => readFile('a.xml', text);

test.each([
  [
    'elements and attributes',
    '<o id="7" xmlns:c="urn:c"><c:name>Ann</c:name>\n<item sku="A" n="2"/></o>',
    'o (id: 7)\n  name: Ann\n  item (sku: A, n: 2)',
  ],
  [
    'a sentence with markup',
    '<p><b>Rent</b> is <a href="x">due</a>\n   monthly.</p>',
    'p: Rent is due monthly.\n  a (href: x)',
  ],
  ['words apart at other elements', '<p>one<br/>two<price>5</price><qty>6</qty></p>', 'p: one two 5 6'],
  ['words whole across styling', '<p>H<sub>2</sub>O, 10<sup>6</sup></p>', 'p: H2O, 10^6'],
  ['CDATA and references', '<p><![CDATA[a < b]]> &amp; &#233;&nbsp;&mdash;</p>', 'p: a < b & é —'],
  ['names in any script', '<Товар Größe="3">чай</Товар>', 'Товар (Größe: 3): чай'],
  [
    'its own entities',
    '<!DOCTYPE p [<!ENTITY a "Acme"><!ENTITY b \'&a; &#38; Co\'>]><p by="&a;">&b;</p>',
    'p (by: Acme): Acme & Co',
  ],
  ['a blank first line', '\n<?xml version="1.0"?><p>text</p>', 'p: text'],
  ['a log with many roots', '<e>one</e>\n<e>two</e>', 'e: one\ne: two'],
])('keeps %s', async (_, xml, content) => {
  expect(await read(xml)).toMatchObject({ fileType: 'XML', content, issues: [] });
});

test.each(['<a>\n<b>kept</a>', '<a>\n<b>cut short', '<a>\nR&D costs; more</a>', '<a/>\nstray words'])(
  '%j is kept as written, and the fault is named',
  async (xml) => {
    expect(await read(xml)).toMatchObject({
      content: xml,
      issues: [{ code: 'malformed-content', message: expect.stringContaining('line 2') }],
    });
  },
);

test('an entity never reads a file, and is named as unread', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'docai-xml-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const chapter = join(folder, 'chapter.txt');
  await writeFile(chapter, 'text of another file');
  expect(await read(`<!DOCTYPE p [<!ENTITY one SYSTEM "${pathToFileURL(chapter)}">]><p>See &one;</p>`)).toMatchObject({
    content: 'p: See &one;',
    issues: [{ code: 'unread-part', message: expect.stringContaining('&one;') }],
  });
});

test('refuses entities that multiply or never end', async () => {
  const levels = Array.from({ length: 12 }, (_, level) => `<!ENTITY e${level + 1} "${`&e${level};`.repeat(10)}">`);
  await expect(read(`<!DOCTYPE p [<!ENTITY e0 "ha">${levels.join('')}]><p>&e12;</p>`)).rejects.toMatchObject({
    code: 'unpacks-too-large',
  });
  await expect(read('<!DOCTYPE p [<!ENTITY a "&a;">]><p>&a;</p>')).rejects.toMatchObject({ code: 'nested-too-deep' });
});

test('reads 1,000 levels and refuses more', async () => {
  const nested = (depth: number) => `${'<a>'.repeat(depth)}core${'</a>'.repeat(depth)}`;
  expect((await read(nested(1000))).content).toMatch(/a: core$/);
  await expect(read(nested(1001))).rejects.toMatchObject({ code: 'nested-too-deep', fileType: 'XML' });
});

test('one title among many is not the title', async () => {
  const book = (title: string) => `<book><title>${title}</title></book>`;
  expect((await read(`<all>${book('Emma')}</all>`)).properties.title).toBe('Emma');
  expect((await read(`<all>${book('Emma')}${book('Ulysses')}</all>`)).properties.title).toBeUndefined();
});
