// Records a data folder that a release has written, with that release's answers, for test/upgrade.
// Usage: npx tsx scripts/record-release.ts FOLDER, where FOLDER is a built checkout of the release.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packageFile } from '../core/package-files.ts';

const release = resolve(process.argv[2]!);
const { SCHEMA_VERSION } = (await import(join(release, 'dist/store/schema.js'))) as { SCHEMA_VERSION: number };
// A row holds its file's absolute path, so the test unpacks the files at this same place.
const root = `/tmp/docai-schema-${SCHEMA_VERSION}`;
const files = join(root, 'files');

function docai(...words: string[]): string {
  const command = [join(release, 'dist/cli/main.js'), ...words];
  return execFileSync(process.execPath, command, { cwd: root, encoding: 'utf8' });
}

const PAYSLIPS = ['Baker', 'Driver', 'Nurse', 'Welder', 'Clerk', 'Porter'].map(
  (post, at) =>
    `Payslip for month ${at + 1}\nEmployee number ${4100 + at}, post: ${post}\nGross pay ${2100 + 90 * at}.00\n` +
    `Income tax ${300 + at}.00\nPension contribution ${80 + at}.00\nNet pay ${1720 + 88 * at}.00\nPaid by bank transfer.`,
);

function writeFiles(): void {
  cpSync(join(release, 'examples'), files, { recursive: true });
  cpSync(join(files, 'invoice.pdf'), join(files, 'copy.pdf'));
  const texts = {
    'code.txt':
      'export function total(lines) {\n  let sum = 0;\n  for (const line of lines) { sum += line.amount; }\n}',
    'old.doc': '',
    'gone.txt': 'This note about the harbour crane is soon deleted.',
    'draft.txt': 'The first wording of the agenda.',
    'slip.txt': PAYSLIPS[0]!,
  };
  for (const [name, text] of Object.entries(texts)) writeFileSync(join(files, name), text);
  mkdirSync(join(root, 'labelled/payslip'), { recursive: true });
  for (const [at, text] of PAYSLIPS.entries()) writeFileSync(join(root, `labelled/payslip/${at}.txt`), text);
}

function useForAWhile(): void {
  docai('sync', files);
  rmSync(join(files, 'gone.txt'));
  writeFileSync(join(files, 'draft.txt'), 'The second wording of the agenda, with one more point.');
  docai('sync', files);
  docai('classes', 'set', 'email.txt', 'letter');
  docai('classes', 'train', 'labelled', '--force');
  docai('backfill', 'classification');
}

function documentedQueries(): string[] {
  const pages = ['README.md', ...readdirSync(join(release, 'docs')).map((name) => `docs/${name}`)];
  return pages
    .filter((page) => page.endsWith('.md'))
    .flatMap((page) => [...readFileSync(join(release, page), 'utf8').matchAll(/```sql\n([^`]+)```/g)])
    .map(([, query]) => query!.replaceAll('now()', `toDateTime(${Math.ceil(Date.now() / 1000)})`))
    .filter((query) => !query.includes('system.tables'));
}

const WHOLE_VIEWS = [
  ...['', '_versions', '_pages', '_cells', '_runs', '_catalog'].map((view) => `SELECT * FROM documents${view}`),
  'SELECT * REPLACE (toString(cityHash64(embedding)) AS embedding) FROM documents_chunks',
];

const COMMANDS = [
  ['show', 'lease.pdf', '--json'],
  ['show', 'email.txt'],
  ['status', '--json'],
  ['status', '--run', 'last', '--json'],
  ['classes', 'list'],
  ['search', 'termination', 'notice', 'period', '--json'],
  ['search', '"security deposit" rent', '--class', 'contract', '--from', '2020-01-01', '--json'],
  ['search', 'invoice', '--mode', 'keyword', '--json'],
  ['search', 'annual', 'report', '--level', 'document', '--json'],
  ['purge', '--overwritten', '--dry-run'],
];

rmSync(root, { recursive: true, force: true });
writeFiles();
useForAWhile();
const rowsOf = (query: string): unknown[] =>
  docai('sql', query, '--json')
    .split('\n')
    .flatMap((line) => (line ? [JSON.parse(line) as unknown] : []));
const answers = {
  queries: [...documentedQueries(), ...WHOLE_VIEWS].map((query) => ({ query, rows: rowsOf(query) })),
  commands: COMMANDS.map((words) => ({ words, stdout: docai(...words) })),
};
writeFileSync(join(root, 'answers.json'), JSON.stringify(answers));
const archive = packageFile(`test/upgrade/schema-${SCHEMA_VERSION}.tar.gz`);
execFileSync('tar', ['-czf', archive, '-C', root, '.docai', 'files', 'answers.json']);
