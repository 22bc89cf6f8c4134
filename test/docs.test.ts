import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../core/package-files.ts';
import { generatedFiles } from '../scripts/chart/generated.ts';
import { settingsReference } from '../scripts/settings/reference.ts';
import { example } from './support/docai.ts';
import { usePipelines } from './support/pipeline.ts';

const newPipeline = usePipelines();
const PAGES = [
  'README.md',
  ...readdirSync(packageFile('docs')).flatMap((name) => (name.endsWith('.md') ? [`docs/${name}`] : [])),
];
const read = (page: string) => readFileSync(packageFile(page), 'utf8');

test('every query in the docs finds something in the examples', async () => {
  const files = ['lease.pdf', 'invoice.pdf', 'signed-contract.pdf'].map((name) => [name, readFileSync(example(name))]);
  const others = {
    'copy.pdf': files[1]![1],
    'code.txt':
      'export function total(lines) {\n  let sum = 0;\n  for (const line of lines) { sum += line.amount; }\n  return sum;\n}',
    'old.doc': '',
    'gone.txt': 'Soon deleted.',
  };
  const pipeline = await newPipeline({ ...Object.fromEntries(files), ...others }, { DOCAI_TABLE_NAME: 'documents' });
  await pipeline.sync();
  pipeline.remove('gone.txt');
  await pipeline.sync();
  const queries = PAGES.flatMap((page) => [...read(page).matchAll(/```sql\n([^`]+)```/g)].map(([, query]) => query!));
  expect(queries.length).toBeGreaterThan(12);
  for (const query of queries) expect(await pipeline.store.connection.select(query), query).not.toEqual([]);
});

test('every link in the docs and in the alerts leads to a file and a heading', () => {
  const links = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)\s]+)\)/g)].map(([, link]) => [page, link!]),
  );
  const runbook = [...read('helm/docai/files/alerts.yaml').matchAll(/RUNBOOK(#\S+)/g)].map(([, link]) => [
    'docs/operations.md',
    link!,
  ]);
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...links, ...runbook].filter(([page, link]) => {
    const [file, anchor] = link!.split('#');
    const target = file ? join(dirname(page!), file) : page!;
    return !existsSync(packageFile(target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('the docs extend and build the image in ways that the Dockerfile allows', () => {
  const dockerfile = read('Dockerfile');
  const docs = PAGES.map(read).join('\n');
  const extensions = [...docs.matchAll(/```dockerfile\n([^`]+)```/g)].map(([, lines]) => lines).join('');
  // An image that moves the models folder loses the models that are in it.
  expect(extensions).not.toContain('DOCAI_MODELS_DIR');
  expect(extensions).toContain(`${/DOCAI_MODELS_DIR=(\S+)/.exec(dockerfile)![1]}/tessdata/`);
  // Docker itself declares the proxy variables.
  const buildArguments = docs.match(/(?<=--build-arg )(?!HTTPS?_PROXY)\w+/g)!;
  expect(buildArguments).toContain('HF_ENDPOINT');
  for (const name of buildArguments) expect(dockerfile).toContain(`\nARG ${name}`);
});

test("the chart's steps, schema and reference are as `npm run chart` makes them", async () => {
  for (const [path, text] of await generatedFiles()) expect(readFileSync(path, 'utf8')).toBe(text);
});

test('the settings reference is as `npm run settings` makes it', async () => {
  const [path, text] = await settingsReference();
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('every backfill that the docs or the code advise names its step', () => {
  const sources = ['cli', 'formats', 'search', 'pipeline', 'ocr', 'web'].flatMap((folder) =>
    readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /\.tsx?$/.test(name))
      .map((name) => join(folder, name)),
  );
  const advice = /(?:^|(?:[Rr]un|then) ["`])docai backfill(?! [a-z<$])/m;
  expect([...PAGES, 'CHANGELOG.md', ...sources].filter((file) => advice.test(read(file)))).toEqual([]);
});
