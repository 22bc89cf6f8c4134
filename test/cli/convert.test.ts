import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputPaths } from '../../cli/output-paths.ts';
import { docai } from '../support/docai.ts';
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
