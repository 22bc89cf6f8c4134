import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const options = { cwd: packageFile('.'), env: { DOCAI_DATA_DIR: temporaryFolder() } };
const count = readdirSync(packageFile('examples')).length;
let first: Awaited<ReturnType<typeof docai>>;

beforeAll(async () => {
  first = await docai(['examples'], options);
});

test('every example is complete, with progress apart from the summary', () => {
  expect(first.code).toBe(0);
  expect(first.stdout).toMatch(new RegExp(`${count} files in .*: ${count} complete\\.`));
  expect(first.stdout).toMatch(/signed-contract\.pdf +PDF +\d +contract +signed +complete/);
  expect(first.stderr.trim().split('\n')).toHaveLength(count);
});

test('the suggested query finds the invoice', async () => {
  const [, query] = /sql "(.*?)"/.exec(first.stdout)!;
  expect(await sql(query!, options)).toContainEqual({ file: 'invoice.pdf', classes: '["invoice"]', signature: 0 });
});

test('a second run has nothing to do', async () => {
  const { stdout } = await docai(['ingest', 'examples', '--json'], options);
  expect(JSON.parse(stdout)).toMatchObject({ unchanged: count, counts: { complete: count }, failures: [] });
});

test('show finds a document by name, path or id', async () => {
  const row = JSON.parse((await docai(['show', 'signed-contract.pdf', '--json'], options)).stdout);
  expect(row).toMatchObject({ file_path: example('signed-contract.pdf'), bucket: '_local', signature: 1 });
  for (const name of [row.id, 'examples/signed-contract.pdf']) {
    expect((await docai(['show', name], options)).stdout).toMatch(/Signature +signed\n +approval by .*: intact/);
  }
  expect((await docai(['show', 'nothing.pdf'], options)).code).toBe(1);
});

test('status counts documents, within a bucket too', async () => {
  const total = async (...words: string[]) =>
    JSON.parse((await docai(['status', '--json', ...words], options)).stdout).total;
  expect([await total(), await total('--bucket', 'other')]).toEqual([count, 0]);
});

test('convert gives the text that ingest stores', async () => {
  const [row] = await sql("SELECT content FROM documents WHERE file_path LIKE '%invoice.pdf'", options);
  expect((await docai(['convert', 'examples/invoice.pdf'], options)).stdout).toBe(`${row?.content}\n`);
});

const linesOf = (json: string) =>
  json
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('convert and search give the chunks that ingest stores, with their boxes', async () => {
  const stored = await sql(
    `SELECT file_path, place, headings, first_page, last_page, text, boxes FROM documents_chunks
     WHERE file_path LIKE '%lease.pdf' AND kind = 'chunk' ORDER BY place`,
    options,
  );
  const chunks = linesOf((await docai(['convert', 'examples/lease.pdf', '--to', 'chunks'], options)).stdout);
  expect(chunks).toEqual(stored);
  expect(chunks.filter(({ text, boxes }) => /Page \d of/.test(text) || boxes.length === 0)).toEqual([]);

  const [hit] = JSON.parse((await docai(['search', 'unpaid rent', '--class', 'lease', '--json'], options)).stdout);
  const { text, boxes } = chunks[hit.place];
  expect(hit).toMatchObject({ file_path: example('lease.pdf'), text, boxes });
  expect(text).toContain('unpaid');
});

test('search gives the count and the way to the next page', async () => {
  const { stdout, stderr } = await docai(
    ['search', '"the tenant"', '--limit', '1', '--offset', '1', '--from', '2025-12-08'],
    options,
  );
  expect(stdout).toMatch(/lease\.pdf {2}2025-12-08 {2}page \d/);
  expect(stderr).toMatch(/^2 to 2 of \d+ results\. Add --offset 2 for the next ones\.$/m);
});

test('the library searches and queries, also side by side', async () => {
  const script = `import { search, sql } from ${JSON.stringify(packageFile('dist/pipeline/api.js'))};
    const query = 'SELECT file_type, {name:String} AS name FROM documents WHERE endsWith(file_path, {file:String})';
    const answers = await Promise.all([
      search('unpaid rent', { class: 'lease', signed: false, limit: 1 }),
      sql(query, { parameters: { name: "O'Hara\\n", file: 'lease.pdf' } }),
      search('rent', { limit: 0 }).catch(String),
      sql('SELECT 1 AS a, 2 FORMAT CSV').catch(String),
    ]);
    console.log(JSON.stringify(answers));`;
  const env = { ...process.env, CLICKHOUSE_URL: undefined, ...options.env };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { env });
  expect(JSON.parse(stdout)).toMatchObject([
    { hits: [{ file_path: example('lease.pdf'), page: 2, text: expect.stringContaining('unpaid') }], warnings: [] },
    [{ file_type: 'PDF', name: "O'Hara\n" }],
    'UsageError: limit takes a whole number from 1 to 200.',
    expect.stringContaining('Leave the FORMAT clause out'),
  ]);
});
