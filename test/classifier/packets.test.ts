import { describe, expect, test } from 'vitest';
import { splitPacket } from '../../classifier/packets/split.ts';
import type { Block, Page } from '../../core/page-model.ts';
import { makePdf, PROSE, type Sheet } from '../formats/pdf/make-pdf.ts';
import { docai, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const BODY = PROSE.join(' ');
const LETTER = ['Alder Foods, 12 Mill Road', 'March 3, 2021', 'Dear Ms Okafor,', BODY];
const CLOSING = [BODY, 'Yours sincerely,'];
const MEMO = ['TO: All staff', 'FROM: Chen Wu', 'SUBJECT: Parking', BODY];
const invoice = (number: number) => ['Alder Foods, 12 Mill Road', 'INVOICE', `Invoice No. ${number}`, 'Total 12.00'];

function firstPages(method: Page['method'], pages: string[][]) {
  const blockOf = (text: string, at: number): Block => ({
    kind: 'paragraph',
    text,
    box: [0.1, 0.04 + at * 0.06, 0.9, 0.08 + at * 0.06],
  });
  return splitPacket(
    pages.map((lines, at) => ({ number: at + 1, method, text: '', blocks: lines.map(blockOf), words: [] })),
  ).map(([first]) => first!.number);
}

describe('a scan', () => {
  test.each([
    ['a letter of two pages and a memo', [LETTER, CLOSING, MEMO], [1, 3]],
    ['a letter whose second page repeats its head', [LETTER, [...LETTER.slice(0, 2), 'Page 2', ...CLOSING]], [1]],
    ['a letter with its annex', [LETTER, CLOSING, ['Annex A', 'March 3, 2021', BODY]], [1]],
    ['two letters with a blank sheet between', [LETTER, CLOSING, [], [BODY], CLOSING], [1, 4]],
    ['a report with blank backs', [[BODY], [], ['March 3, 2021', BODY], [], [BODY], []], [1]],
    ['only blank sheets', [[], []], [1]],
  ])('of %s', (_, pages, expected) => expect(firstPages('ocr', pages)).toEqual(expected));
});

describe('a file that a program wrote', () => {
  test.each([
    ['invoices of one supplier', [invoice(1001), invoice(1002), invoice(1003)], [1, 2, 3]],
    ['an invoice that repeats its head', [invoice(1001), invoice(1001)], [1]],
    ['a contract with a form of letter', [['SUPPLY AGREEMENT', BODY], [BODY], ['Dear Sirs,', ...CLOSING]], [1]],
    ['a long report', Array.from({ length: 300 }, (_, at) => [`Chapter ${at}`, 'March 3, 2021', BODY]), [1]],
  ])('with %s', (_, pages, expected) => expect(firstPages('text', pages)).toEqual(expected));
});

test('documents_parts has each document of a file, and a correction holds for the first', async () => {
  const bill = (number: number) => (sheet: Sheet) =>
    [...invoice(number), 'Bill to: Rowan College', 'Amount due 12.00'].forEach((line, at) =>
      sheet.text(line, 60, 60 + at * 40),
    );
  const prose = (sheet: Sheet) => sheet.lines(PROSE, 60, 100);
  const cwd = temporaryFolder({
    'in/packet.pdf': await makePdf(bill(1001), prose, bill(1002)),
    'in/single.pdf': await makePdf(bill(1003), prose),
    'parts.mjs': `export default { name: 'parts', needs: ['classification'], version: '1',
      run: async ({ resultOf }) => (await resultOf('classification')).parts };`,
    'in/text.txt': invoice(1004).join('\n'),
  });
  const ingest = await docai(['ingest', 'in', '--steps', 'text-extraction,classification,parts', '--jobs', '1'], {
    cwd,
    env: { DOCAI_PLUGINS: './parts.mjs' },
  });
  expect(ingest.code, ingest.stderr).toBe(0);
  expect((await docai(['classes', 'set', 'in/packet.pdf', 'receipt'], { cwd })).code).toBe(0);
  const rows = await sql<Record<string, string>>(
    `SELECT part, first_page, last_page, parts.class, JSONExtractRaw(metadata, 'results', 'parts', part) AS given
     FROM documents_parts AS parts JOIN documents USING id ORDER BY parts.file_path, part`,
    { cwd },
  );
  expect(rows.map((row) => Object.values(row).slice(0, 4))).toEqual([
    [1, 1, 2, 'receipt'],
    [2, 3, 3, 'invoice'],
    [1, 1, 2, 'invoice'],
    [1, null, null, 'invoice'],
  ]);
  // This is what a later step was given.
  expect([rows[1], rows[3]].map((row) => JSON.parse(row!.given!))).toEqual([
    { part: 2, firstPage: 3, lastPage: 3, class: 'invoice', score: expect.any(Number) },
    { part: 1, firstPage: null, lastPage: null, class: 'invoice', score: expect.any(Number) },
  ]);
});
