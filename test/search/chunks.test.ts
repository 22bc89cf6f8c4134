import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Block } from '../../core/page-model.ts';
import { readSettings } from '../../core/settings.ts';
import { buildIndex } from '../../search/build-index.ts';
import { cutChunks } from '../../search/chunks.ts';
import { modelOnDisk } from '../../search/models.ts';
import { Tokeniser } from '../../search/tokeniser.ts';
import { HEIGHT, makePdf, type Sheet } from '../formats/pdf/make-pdf.ts';
import { readFile } from '../formats/read-file.ts';

const model = await modelOnDisk(readSettings({ XDG_CACHE_HOME: process.env.XDG_CACHE_HOME }));
const tokeniser = await Tokeniser.open(model);
const cutBlocks = (...pages: Block[][]) => [
  ...cutChunks(
    pages.map((blocks, at) => ({ number: at + 1, blocks, words: [] })),
    tokeniser,
  ),
];
const paragraph = (text: string): Block => ({ kind: 'paragraph', text });
const cut = (...pages: string[]) => cutBlocks(...pages.map((text) => [paragraph(text)]));
const cutFile = async (name: string, data: string | Buffer) => [
  ...cutChunks((await readFile(name, data)).pages, tokeniser),
];

test('a chunk ends at a heading, and knows the headings above it', async () => {
  const chunks = await cutFile(
    'a.md',
    '# Lease\n\n## Rent\n\nIt is due monthly.\n\nIt may rise.\n\n## Term\n\nFive years.\n\n# Annex\n\nA plan.',
  );
  expect(chunks.map(({ headings, text }) => [headings, text])).toEqual([
    [['Lease', 'Rent'], '# Lease\n\n## Rent\n\nIt is due monthly.\n\nIt may rise.'],
    [['Lease', 'Term'], '## Term\n\nFive years.'],
    [['Annex'], '# Annex\n\nA plan.'],
  ]);
  expect(chunks[1]!.context).toBe('Lease');
});

test('a comment in code is no heading, and neither is a line of plain text', async () => {
  expect(await cutFile('a.md', '# Setup\n\n```sh\n# as root\nmake\n```')).toMatchObject([{ headings: ['Setup'] }]);
  const text = 'Stock\n\n# of units: 12\n\nAll are sound.';
  expect(await cutFile('a.txt', text)).toMatchObject([{ headings: [], text }]);
});

test('a list keeps its own numbers', async () => {
  const text = '3. Rent\n7. Keys\n    - spare\n12. Pets';
  expect(await cutFile('a.md', text)).toMatchObject([{ text }]);
});

test('every chunk of a long table starts with its header, and no row is cut', async () => {
  const header = '| Item | Price |\n| --- | --- |';
  const rows = Array.from({ length: 200 }, (_, at) => `| Lamp number ${at} | ${at}.50 |`);
  const chunks = await cutFile('a.md', [header, ...rows].join('\n'));
  expect(chunks.length).toBeGreaterThan(5);
  expect(chunks.every(({ text }) => text.startsWith(`${header}\n`))).toBe(true);
  expect(chunks.flatMap(({ text }) => text.split('\n').slice(2))).toEqual(rows);
});

test('a short line under a table is no chunk of its own, and a paragraph is', () => {
  const table = { kind: 'table', text: 'Item\nLamp', headerRows: 1 } as const;
  expect(cutBlocks([table, paragraph('Source: our books')])).toHaveLength(1);
  expect(cutBlocks([table, paragraph('All prices include tax, and delivery within the city.')])).toHaveLength(2);
});

test('a page ends a chunk, unless a sentence runs on', () => {
  const chunks = cut('The first page ends here.', 'The tenant must give', 'notice in writing. Rent is due.');
  expect(chunks.map(({ firstPage, lastPage, text }) => [firstPage, lastPage, text])).toEqual([
    [1, 1, 'The first page ends here.'],
    [2, 3, 'The tenant must give notice in writing.'],
    [3, 3, 'Rent is due.'],
  ]);
});

test('a long paragraph is cut between sentences', () => {
  const chunks = cut('The landlord shall keep the roof in good repair. '.repeat(100));
  expect(chunks.length).toBeGreaterThan(3);
  for (const { text } of chunks) expect(text).toMatch(/^The landlord.*repair\.$/s);
});

test('running headers and footers are in no chunk, and a keyword still finds their first page', async () => {
  const pages = ['The tenant must give', 'notice in writing.'].map((text, at) => ({
    number: at + 1,
    text: '',
    method: 'text' as const,
    words: [],
    blocks: [
      { kind: 'header', text: 'Quayside Estates' },
      paragraph(text),
      { kind: 'footer', text: `Sheet ${at + 1}` },
    ] as Block[],
  }));
  pages.push({ ...pages[0]!, number: 3 });
  const { set } = await buildIndex(
    { pages, properties: {}, fileName: 'a.pdf', model: undefined, maxChunks: 9 },
    () => {},
  );
  const chunks = set.entries.filter(({ kind }) => kind === 'chunk');
  expect(chunks.map(({ text }) => text)).toEqual(['The tenant must give notice in writing.', 'The tenant must give']);
  expect(set.postings.find(({ level, term }) => level === 'passage' && term.startsWith('quaysid'))?.places).toEqual([
    0,
  ]);
});

test('a file that has only a header still has a chunk', () => {
  expect(cutBlocks([{ kind: 'header', text: 'Quayside Estates' }])).toMatchObject([{ text: 'Quayside Estates' }]);
});

test.each([
  [
    'paragraph',
    (sheet: Sheet, lines: string[]) =>
      sheet.lines(
        lines.map((line) => `${line} must be kept clean and in good repair.`),
        60,
        114,
        16,
      ),
  ],
  [
    'table',
    (sheet: Sheet, lines: string[]) =>
      sheet.table(
        lines.map((line, at) => [line, `${at},250.00 or 1,300.50`]),
        100,
      ),
  ],
])('each part of a long %s has the box of its own lines', async (_, draw) => {
  const lines = Array.from({ length: 30 }, (_, at) => `Berth ${at}`);
  const chunks = await cutFile('a.pdf', await makePdf((sheet) => draw(sheet, lines)));
  expect(chunks.length).toBeGreaterThan(1);
  for (const [index, { text, boxes, blocks, table }] of chunks.entries()) {
    const own = [...text.matchAll(/Berth (\d+)/g)].map(([, at]) => Number(at));
    // A table's header is repeated in the text, but does not stand there on the page.
    if (index > 0 && table !== undefined && blocks[0]!.headerRows) own.shift();
    expect(boxes).toHaveLength(1);
    const [, top, , bottom] = boxes[0]!.box.map((side) => Math.round((side * HEIGHT - 100) / 20) + 0);
    expect([boxes[0]!.page, top, bottom]).toEqual([1, own[0], own.at(-1)! + 1]);
  }
});

test('whatever the text, no chunk is past the limit and no character is lost', () => {
  const reference = new Tokenizer(JSON.parse(readFileSync(join(model.folder, 'tokenizer.json'), 'utf8')), {});
  const piece = fc.constantFrom(
    'rent ',
    'Überweisung ',
    '合同',
    '。',
    '. ',
    'x9',
    '😀',
    ' | ',
    '\n',
    '\n\n',
    '\n# ',
    '\n```\n',
    '\t',
    '\r\n',
  );
  const text = fc
    .array(fc.tuple(piece, fc.constantFrom(1, 1, 1, 3, 40, 300)), { maxLength: 6 })
    .map((runs) => runs.map(([text, count]) => text.repeat(count)).join(''));
  const kind = fc.constantFrom(...(['paragraph', 'heading', 'list-item', 'table', 'code'] as const));
  const page = fc.array(fc.record({ kind, text, headerRows: fc.nat(2) }), { maxLength: 3 });
  const letters = (text: string) => text.match(/[^\s|-]/gu) ?? [];
  fc.assert(
    fc.property(fc.array(page, { maxLength: 3 }), (pages) => {
      const chunks = cutBlocks(...pages);
      for (const { context, text } of chunks) {
        expect(reference.encode(`${context} ${text}`).ids.length).toBeLessThanOrEqual(model.maxTokens);
        expect(text.isWellFormed() && text !== '').toBe(true);
      }
      const wanted = letters(
        pages
          .flat()
          .map(({ text }) => text)
          .join(''),
      );
      const found = letters(chunks.map(({ text }) => text).join('')).reduce(
        (at, letter) => at + Number(letter === wanted[at]),
        0,
      );
      expect(found).toBe(wanted.length);
    }),
    { seed: 9, numRuns: 100 },
  );
});
