import { describe, expect, test } from 'vitest';
import {
  cell,
  docx,
  filesOf,
  para,
  pptx,
  read,
  shape,
  sharedStrings,
  sheet,
  slide,
  table,
  wordPart,
  xlsx,
  zip,
  type Files,
} from './build.ts';

const FORMATS = {
  docx: (text: string) => docx(para(text)),
  xlsx: (text: string) => xlsx({ Data: sheet([[text]]) }),
  pptx: (text: string) => pptx([slide(shape(text))]),
};
type Entry = [name: string, xml: string];
const rewritten = (files: Files, change: (...entry: Entry) => [string, string | Buffer]) =>
  zip(Object.fromEntries(Object.entries(files).map(([name, xml]) => change(name, xml as string))));
const refusal = (code: string, message = /./) => ({ name: 'Refusal', code, message: expect.stringMatching(message) });

describe.each(Object.entries(FORMATS))('%s', (extension, holding) => {
  const files = filesOf(holding('Grüße aus Köln'));
  const readAs = (bytes: Buffer, settings = {}) => read(bytes, settings, `file.${extension}`);
  const changed = (change: (xml: string) => string) =>
    rewritten(files, (name, xml) => [name, xml.includes('Köln') ? change(xml) : xml]);

  test.each<[string, (...entry: Entry) => [string, string | Buffer]]>([
    [
      'in the Strict namespaces',
      (name, xml) => [
        name,
        xml.replace(/schemas.openxmlformats.org\/(\w+ml|officeDocument)\/2006/g, 'purl.oclc.org/ooxml/$1'),
      ],
    ],
    [
      'with other prefixes',
      (name, xml) => [name, xml.replace(/(<\/?| )([wpar]):/g, '$1my$2:').replace(/xmlns:([wpar])=/g, 'xmlns:my$1=')],
    ],
    ['in UTF-16', (name, xml) => [name, Buffer.from(`\ufeff${xml}`, 'utf16le')]],
    [
      'indented, after a byte-order mark',
      (name, xml) => [name, `\ufeff<?xml version="1.0"?>\r\n${xml.replaceAll('><', '>\r\n  <')}`],
    ],
    [
      'with a control character, after a blank line',
      (name, xml) => [name, `\n<?xml version="1.0"?>${xml.replace('aus', 'aus\x02')}`],
    ],
    ['with backslashes and capitals in its names', (name, xml) => [name.toUpperCase().replaceAll('/', '\\'), xml]],
  ])('reads the same when written %s', async (_, change) => {
    expect(await readAs(rewritten(files, change))).toEqual(await readAs(zip(files)));
  });

  test.each<[string, () => Buffer, RegExp]>([
    ['is cut short', () => zip(files).subarray(0, -40), /cut short/],
    ['has broken XML', () => changed((xml) => xml.slice(0, -20)), /\.xml: un/],
    ['has an ampersand that would swallow its markup', () => changed((xml) => xml.replace('aus', 'R&D')), /\.xml: /],
    ['declares entities', () => changed((xml) => `<!DOCTYPE x [<!ENTITY a "b">]>${xml}`), /document type/],
    [
      'has a changed byte',
      () => Buffer.from(zip(files, 0).toString('latin1').replace('aus', 'aux'), 'latin1'),
      /checksum/,
    ],
  ])('refuses one that %s', async (_, damaged, message) => {
    await expect(readAs(damaged())).rejects.toMatchObject(refusal('corrupt', message));
  });

  test('refuses one that is nested too deep', async () => {
    const deep = changed((xml) => xml.replace('Köln', `${'<a:x>'.repeat(300)}${'</a:x>'.repeat(300)}`));
    await expect(readAs(deep)).rejects.toMatchObject(refusal('nested-too-deep'));
  });

  test('refuses one that unpacks past the limit, and filler far sooner', async () => {
    await expect(readAs(zip(files), { maxUnpackedBytes: 1000 })).rejects.toMatchObject(refusal('unpacks-too-large'));
    const filled = zip(filesOf(holding(' '.repeat(2e6))), 6);
    await expect(readAs(filled, { maxUnpackedBytes: 2e7 })).rejects.toMatchObject(
      refusal('unpacks-too-large', /packed over/),
    );
  });
});

test('stops a part that is larger than it declares', async () => {
  const bytes = zip(filesOf(docx(para('x'.repeat(1e6)))));
  // The size stands 22 bytes before the name in the directory at the archive's end.
  bytes.writeUInt32LE(5000, bytes.lastIndexOf('word/document.xml') - 22);
  await expect(read(bytes)).rejects.toMatchObject(refusal('corrupt', /too many bytes/));
});

test('refuses a workbook that repeats a long text past the limit', async () => {
  const rows = Array.from({ length: 200 }, () => [{ attributes: 't="s"', content: '<v>0</v>' }]);
  const file = xlsx({ Data: sheet(rows) }, { strings: sharedStrings([`<t>${'x'.repeat(30_000)}</t>`]) });
  await expect(read(file, { maxUnpackedBytes: 1e6 })).rejects.toMatchObject(refusal('unpacks-too-large'));
});

test.each([
  ['pages', docx(para('Text') + para('<w:r><w:br w:type="page"/></w:r>').repeat(2) + para('Text'))],
  ['sheets', xlsx({ A: sheet([]), B: sheet([]), C: sheet([]) })],
  ['slides', pptx([slide(''), slide(''), slide('')])],
])('refuses too many %s, and reads as many as the limit', async (unit, file) => {
  await expect(read(file, { maxPages: 2 })).rejects.toMatchObject(
    refusal('too-many-pages', new RegExp(`than 2 ${unit}`)),
  );
  await expect(read(file, { maxPages: 3 })).resolves.toHaveProperty('pages');
});

test('reads tables nested as deep as the limit allows', async () => {
  const nested = Array.from({ length: 80 }).reduce<string>((inner) => table([cell(inner), cell('x')]), 'Core');
  expect((await read(docx(nested))).content).toContain('Core');
});

test('reads an attribute with a > in it wherever the stream is cut', async () => {
  const text = `<w:r><w:pict><v:textpath string="${'a>'.repeat(40_000)}"/></w:pict></w:r>`;
  expect((await read(docx(para(text)))).content).toBe('a>'.repeat(40_000));
});

describe('damage in one part', () => {
  test('costs a document only that part', async () => {
    const { content, issues } = await read(docx(para('Body'), { footer: wordPart('footer', 'w:ftr', '<w:p>') }));
    expect(content).toBe('Body');
    expect(issues).toMatchObject([{ code: 'unread-part', message: expect.stringContaining('word/footer.xml') }]);
  });

  test.each([
    ['slide', pptx([slide('<p:sp>'), slide(shape('Sound'), {}, 2)])],
    ['sheet', xlsx({ A: sheet('<row>'), B: sheet([['Sound']], '', {}, 2) })],
  ])('costs only its %s', async (_, file) => {
    const { pages, issues } = await read(file);
    expect(pages).toMatchObject([{ method: 'unread', reason: 'corrupt' }, { text: expect.stringContaining('Sound') }]);
    expect(issues).toMatchObject([{ code: 'unread-page', page: 1 }]);
  });
});
