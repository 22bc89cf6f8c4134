import { gzipSync } from 'node:zlib';
import { PDFDocument, PDFString } from '@cantoo/pdf-lib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decodeNames } from '../../formats/archive/names.ts';
import { inflateWithin } from '../../formats/members/inflate.ts';
import { oleOf, tarOf, treeOf, zipOf } from '../support/containers.ts';
import { docx, filesOf, para, zip } from './office/build.ts';
import { readFile } from './read-file.ts';

const replaced = (bytes: Buffer, from: string, to: string | Buffer) =>
  Buffer.from(bytes.toString('latin1').replaceAll(from, Buffer.from(to).toString('latin1')), 'latin1');

/** Sets the flag for encryption on the first entries of the directory. */
function encrypted(archive: Buffer, entries: number) {
  for (let at = 0; entries-- > 0; at++) archive[(at = archive.indexOf('PK\x01\x02', at)) + 8]! |= 1;
  return archive;
}

describe('archives', () => {
  const files = { 'in/a.txt': 'First.', 'Größe.txt': 'Second.', [`${'é'.repeat(90)}.txt`]: 'Third.' };
  const expected = Object.fromEntries(Object.entries(files).map(([name, text]) => [`!/${name}`, text]));

  test.each([
    ['ZIP', async () => zipOf(files)],
    ['TAR', () => tarOf(files)],
    ['GZIP', async () => gzipSync(await tarOf(files))],
  ])('%s is told by its bytes, has no text, and gives its members', async (fileType, make) => {
    const bytes = await make();
    expect(await readFile('a.pdf', bytes)).toMatchObject({ fileType, content: '', properties: { members: 3 } });
    expect((await treeOf(bytes)).files).toEqual(expected);
  });

  test('a compressed file keeps its name', async () => {
    expect((await treeOf(gzipSync('a,b'), 'rents.csv.gz')).files).toEqual({ '!/rents.csv': 'a,b' });
  });

  test('a large compressed file is measured, and then unpacked whole', async () => {
    const content = Buffer.alloc(33 * 2 ** 20, 'words ');
    expect((await inflateWithin(gzipSync(content, { level: 1 }), content.length)).equals(content)).toBe(true);
  });

  test('namesakes stay apart, no name leads upwards, and litter is left out', async () => {
    const names = ['a.txt', 'b.txt', 'a (2).txt', '../../etc/x', 'c\\d\n.txt', '__MACOSX/._a.txt', 'Thumbs.db', 'dir/'];
    const archive = replaced(zipOf(Object.fromEntries(names.map((name, at) => [name, `${at}`])), 0), 'b.txt', 'a.txt');
    expect((await treeOf(archive)).files).toEqual({
      '!/a.txt': '0',
      '!/a (2).txt': '1',
      '!/a (2) (2).txt': '2',
      '!/etc/x': '3',
      '!/c/d.txt': '4',
    });
  });

  test.each([
    ['Rechnung März.pdf', 'cp850'],
    ['Rechnung März.pdf', 'cp1252'],
    ['Año.pdf', 'cp437'],
    ['Faktura zaległa.pdf', 'cp852'],
    ['Счёт на оплату.pdf', 'cp866'],
    ['Договор.pdf', 'cp1251'],
    ['請求書.pdf', 'cp932'],
    ['合同文件.pdf', 'gbk'],
    ['發票明細.pdf', 'big5'],
    ['계약서.pdf', 'cp949'],
  ])('reads the name %s in %s', async (name, encoding) => {
    expect(await decodeNames([iconv.encode(name, encoding), Buffer.from('é.txt')])).toEqual([name, 'é.txt']);
  });

  test('a damaged or encrypted member costs only itself, and is named', async () => {
    const archive = zipOf({ 'locked.txt': 'Secret.', 'bad.txt': 'Spoilt.', 'good.txt': 'Fine.' }, 0);
    const { files, issues } = await treeOf(encrypted(replaced(archive, 'Spoilt', 'Spoils'), 1));
    expect(files).toEqual({ '!/locked.txt': 'needs-password', '!/bad.txt': 'corrupt', '!/good.txt': 'Fine.' });
    expect(issues.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^"locked.txt" .*password/),
      expect.stringMatching(/^"bad.txt" .*checksum/),
    ]);
  });

  test('a TAR file that is cut short keeps the files before the cut', async () => {
    const archive = await tarOf({ 'a.txt': 'Whole.', 'b.txt': 'x'.repeat(2000) });
    expect((await treeOf(archive.subarray(0, 2000))).files).toEqual({ '!/a.txt': 'Whole.', '!/b.txt': 'corrupt' });
  });

  test.each([
    ['needs-password', encrypted(zipOf({ 'a.txt': 'a', 'b.txt': 'b' }), 2)],
    ['corrupt', zipOf({ 'a.txt': 'a' }).subarray(0, 50)],
    ['corrupt', gzipSync('Some words.').subarray(0, 20)],
  ])('refuses a whole archive as %s', async (code, bytes) => {
    await expect(readFile('a', bytes)).rejects.toMatchObject({ code });
  });
});

describe('limits', () => {
  const many = (count: number) =>
    zipOf(Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}`, ''])), 0);
  const limits = { maxUnpackedBytes: 10_000 };
  const zeros = (size: number) => Buffer.alloc(size);

  test('the file at the fifth level is refused if it holds more', async () => {
    const nested = (levels: number) =>
      Array.from({ length: levels }).reduce<Buffer>((a) => zipOf({ a }), Buffer.from('Core'));
    expect((await treeOf(nested(5))).files['!/a'.repeat(5)]).toBe('Core');
    expect(Object.entries((await treeOf(nested(7))).files).at(-1)).toEqual(['!/a'.repeat(5), 'nested-too-deep']);
  });

  test('members count over all levels', async () => {
    const half = many(5001);
    await expect(treeOf(zipOf({ a: half, b: half }, 0))).rejects.toMatchObject({ code: 'too-many-members' });
  });

  test('a bomb costs only itself, and files that are too large together cost the whole', async () => {
    const [bomb, part] = [zipOf({ x: zeros(20_000) }), zipOf({ x: zeros(6000) })];
    expect((await treeOf(zipOf({ bomb, gz: gzipSync(zeros(20_000)), ok: 'Fine.' }), 'a', limits)).files).toEqual({
      '!/bomb': 'unpacks-too-large',
      '!/gz': 'unpacks-too-large',
      '!/ok': 'Fine.',
    });
    await expect(treeOf(zipOf({ a: part, b: part }), 'a', limits)).rejects.toMatchObject({ code: 'unpacks-too-large' });
  });

  test('a size that is understated does not help', async () => {
    const archive = zipOf({ x: zeros(20_000) });
    archive.writeUInt32LE(10, archive.indexOf('PK\x01\x02') + 24);
    expect((await treeOf(archive, 'a', limits)).files).toEqual({ '!/x': 'corrupt' });
    const twoInARow = Buffer.concat([gzipSync(zeros(20_000)), gzipSync('a')]);
    await expect(treeOf(twoInARow, 'a', limits)).rejects.toMatchObject({ code: 'unpacks-too-large' });
  });
});

test.each([true, false])(
  'a PDF gives the files of the document and of its pages (object streams: %s)',
  async (useObjectStreams) => {
    const pdf = await PDFDocument.create();
    const { context } = pdf;
    await pdf.attach(Buffer.from('<Invoice/>'), 'Rechnung é.xml');
    await pdf.attach(Buffer.from('<< >>'), 'Standard.joboptions');
    const file = {
      F: PDFString.of('note.txt'),
      EF: { F: context.register(context.flateStream('Pinned.', { Params: {} })) },
    };
    pdf
      .addPage()
      .node.addAnnot(context.register(context.obj({ Subtype: 'FileAttachment', Rect: [0, 0, 9, 9], FS: file })));
    const { files } = await treeOf(Buffer.from(await pdf.save({ useObjectStreams })));
    expect(files).toEqual({ '!/Rechnung é.xml': '<Invoice/>', '!/note.txt': 'Pinned.' });
  },
);

test('an Office file gives the files in its objects, and not the data of its charts', async () => {
  const sized = (text: string) => Buffer.concat([Buffer.from([text.length, 0, 0, 0]), Buffer.from(text)]);
  const packager = [
    Buffer.from('\0\0\0\0\x02\0Notes\0C:\\x\\notes.txt\0\0\0\x03\0'),
    sized('C:\\t.txt\0'),
    sized('Packaged.'),
  ];
  const parts = {
    ...filesOf(docx(para('Text'))),
    'word/embeddings/oleObject1.bin': oleOf({ CONTENTS: '%PDF-1.7' }),
    'word/embeddings/oleObject2.bin': oleOf({ '\x01Ole10Native': Buffer.concat(packager) }),
    'word/embeddings/oleObject3.bin': oleOf({ 'Equation Native': 'x' }),
    'word/embeddings/data.xlsx': 'PK\x03\x04',
    'word/charts/_rels/chart1.xml.rels': '<Relationship Target="../embeddings/data.xlsx"/>',
  };
  expect((await treeOf(zip(parts), 'a.docx')).files).toEqual({
    '!/oleObject1.pdf': '%PDF-1.7',
    '!/notes.txt': 'Packaged.',
  });
});
