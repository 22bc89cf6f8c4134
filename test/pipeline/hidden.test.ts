import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { searchOptions } from '../../search/options.ts';
import { search } from '../../search/search.ts';
import { RELATIONS, type Relation } from '../../store/names.ts';
import { filesOf, sheet, sheetRow, xlsx, zip } from '../formats/office/build.ts';
import { damaged, HEIGHT, makePdf, PROSE } from '../formats/pdf/make-pdf.ts';
import { usePipelines } from '../support/pipeline.ts';

const newPipeline = usePipelines();
let pipeline: Awaited<ReturnType<typeof newPipeline>>;

/** The witness is covered in a sentence and in a cell. The clerk is shown in both. */
const redacted = () =>
  makePdf((page, document) => {
    document.setCreationDate(new Date('2021-06-07T12:00:00Z'));
    page.lines(PROSE, 60, 100).text('Heard by Lindqvist:', 60, 200).text('Zabrowski', 160, 200);
    page.table(
      [
        ['Role', 'Name', 'Fee'],
        ['Witness', 'Zabrowski', '40'],
        ['Clerk', 'Lindqvist', '25'],
      ],
      300,
    );
    page.raw(`158 ${HEIGHT - 204} 60 15 re 213 ${HEIGHT - 338} 60 15 re f`);
  });

beforeAll(async () => {
  const rows = [
    ['Part', 'Cost', 'Price'],
    ['Axle', 4, 9],
    ['Bolt', 1, 2],
  ].map(sheetRow);
  const parts = sheet(
    rows.join('').replace('<row r="3"', '$& hidden="1"'),
    '<cols><col min="2" max="2" hidden="1"/></cols>',
  );
  const book = xlsx({ Parts: parts, Rates: sheet([['Tax', 19]], '', undefined, 2) });
  book.content = String(book.content).replace('name="Rates"', '$& state="veryHidden"');
  pipeline = await newPipeline({
    'hearing.pdf': await redacted(),
    'damaged.pdf': await damaged(redacted()),
    'parts.xlsx': zip(filesOf(book)),
    'dated.txt': 'Notice\n\nDate: 5 May 2024\n\nThe gate is closed for repairs.',
  });
  await pipeline.sync();
});

const select = <Row>(columns: string, relation: Relation, rest = '') =>
  pipeline.store.connection.select<Row>(`SELECT ${columns} FROM ${pipeline.store.names.of(relation)} ${rest}`);

async function relationsWith(word: RegExp) {
  const found: Relation[] = [];
  for (const relation of RELATIONS) if (word.test(JSON.stringify(await select('*', relation)))) found.push(relation);
  return found;
}

test('a name under a black box is in no view and no table', async () => {
  expect(await pipeline.column("JSONExtractRaw(metadata, 'hidden')")).toMatchObject({
    'hearing.pdf': '[{"kind":"covered","page":1,"count":18}]',
    'damaged.pdf': '[{"kind":"covered","page":1,"count":18}]',
  });
  expect(await relationsWith(/lindqvist/i)).toEqual(
    expect.arrayContaining(['store', 'entries', 'documents', 'pages', 'blocks', 'cells', 'chunks']),
  );
  expect(await relationsWith(/zabrow/i)).toEqual([]);
});

test('search finds the name that is shown, and not the one that is covered', async () => {
  const hitsOf = async (text: string, mode: string) =>
    (await search(text, searchOptions.parse({ mode }), pipeline)).hits;
  const files = (await hitsOf('Lindqvist', 'keyword')).map(({ file_path }) => basename(file_path));
  expect(new Set(files)).toEqual(new Set(['hearing.pdf', 'damaged.pdf']));
  expect(await hitsOf('Zabrowski', 'keyword')).toEqual([]);
  for (const mode of ['hybrid', 'semantic']) {
    const hits = JSON.stringify(await hitsOf('the fee of the witness Zabrowski', mode));
    expect([hits.includes('███'), /zabrow/i.test(hits)]).toEqual([true, false]);
  }
});

test('is_hidden marks the cells of hidden rows, columns and sheets', async () => {
  const order = "WHERE file_path LIKE '%.xlsx' ORDER BY table_index, row, col";
  const cells = await select<{ text: string; is_hidden: number }>('text, is_hidden', 'cells', order);
  const texts = (flag: number) => cells.filter(({ is_hidden }) => is_hidden === flag).map(({ text }) => text);
  expect(texts(1)).toEqual(['Cost', '4', 'Bolt', '1', '2', 'Tax', '19']);
  expect(texts(0)).toEqual(['Part', 'Price', 'Axle', '9']);
});

test("date_source says whether the date is the text's, the properties' or the file's", async () => {
  const dateOf = async (name: string) =>
    (await select('date_source, toString(document_date) AS day', 'catalog', `WHERE file_path LIKE '%/${name}'`))[0];
  expect(await dateOf('dated.txt')).toEqual({ date_source: 'text', day: '2024-05-05' });
  expect(await dateOf('hearing.pdf')).toEqual({ date_source: 'properties', day: '2021-06-07' });
  const day = statSync(join(pipeline.folder, 'parts.xlsx')).mtime.toISOString().slice(0, 10);
  expect(await dateOf('parts.xlsx')).toEqual({ date_source: 'file', day });
});
