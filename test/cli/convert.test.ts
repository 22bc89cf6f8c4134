import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputPaths } from '../../cli/output-paths.ts';
import { docai, example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

test('convert mirrors folders, lists refusals and makes no database', async () => {
  const cwd = temporaryFolder({ 'in/a.txt': 'Plain.', 'in/sub/b.csv': 'item,price\npen,2.50\n', 'in/empty.pdf': '' });
  const { code, stderr } = await docai(['convert', 'in', '--to', 'md,json', '--out', 'out'], { cwd });

  expect([code, stderr]).toEqual([0, expect.stringContaining('refused in/empty.pdf: empty:')]);
  expect(readdirSync(cwd)).toEqual(['in', 'out']);
  expect(readFileSync(join(cwd, 'out/a.md'), 'utf8')).toBe('Plain.\n');
  const { tables } = JSON.parse(readFileSync(join(cwd, 'out/sub/b.json'), 'utf8'));
  expect(tables[0].cells.at(-1)).toMatchObject({ row: 1, col: 1, text: '2.50', value: 2.5 });
});

test('convert picks pages, gives blocks and chunks, and needs no model for them', async () => {
  const files = Object.fromEntries(
    ['lease.pdf', 'budget.xlsx', 'email.txt'].map((name) => [`in/${name}`, readFileSync(example(name))]),
  );
  const cwd = temporaryFolder(files);
  const env = { DOCAI_MODELS_DIR: temporaryFolder(), DOCAI_MODELS_DOWNLOAD: 'false', DOCAI_JOBS: '1' };
  const { code, stderr } = await docai(['convert', 'in', '--to', 'json,chunks', '--pages', '2-', '--out', 'out'], {
    cwd,
    env,
  });
  expect(code).toBe(0);
  expect(stderr).toMatch(/size of chunks is estimated[^]*skipped in\/email.txt: it has none of these pages/);

  const read = (name: string) => readFileSync(join(cwd, 'out', name), 'utf8');
  const { pages, metadata, tables } = JSON.parse(read('lease.json'));
  expect([metadata.pages, pages.length, pages[0].number, tables[0].page]).toEqual([2, 1, 2, 2]);
  expect(pages[0].blocks.at(-1)).toMatchObject({ kind: 'footer', text: 'Page 2 of 2', box: expect.any(Array) });
  expect(JSON.parse(read('lease.chunks.jsonl').split('\n')[0]!)).toMatchObject({
    place: 0,
    first_page: 2,
    boxes: [{ page: 2 }],
  });
  expect(JSON.parse(read('budget.json')).pages[0].number).toBe(2);
});

function namesFor(bucket: string, paths: string[], folder: string) {
  const files = paths.map((path) => ({ bucket, path }));
  const pathOf = outputPaths(files, folder, ['md']);
  return files.map((file) => pathOf(file, 'md'));
}

test('an output overwrites neither an input nor another output', () => {
  expect(namesFor('_local', ['/in/a.pdf', '/in/A.docx', '/in/b.md', '/in/c.pdf'], '/in')).toEqual([
    '/in/a.pdf.md',
    '/in/A.docx.md',
    '/in/b.md.md',
    '/in/c.md',
  ]);
});

test('a key cannot lead out of the output folder', () => {
  expect(namesFor('inbox', ['../../etc/a.pdf', 'b.pdf'], '/out')).toEqual(['/out/etc/a.md', '/out/b.md']);
});
