// Installs the package as the README says, outside the checkout. NODE_24 names that version's program.
import { execFile } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer } from '../support/server.ts';

const { NODE_24 } = process.env;
if (!NODE_24) throw new Error('Set NODE_24 to the program of Node.js 24.');
const own = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_|DOCAI_|CLICKHOUSE_)/.test(name)),
);

async function run(cwd: string, [program, ...words]: string[], env: Record<string, string> = {}) {
  return (await promisify(execFile)(program!, words, { cwd, env: { ...own, ...env } })).stdout;
}

const SOURCES = {
  async tarball() {
    const folder = temporaryFolder();
    await run(packageFile('.'), ['npm', 'pack', '--pack-destination', folder]);
    return join(folder, readdirSync(folder)[0]!);
  },
  git: async () => `git+file://${packageFile('.')}`,
};

const USE = `import { extractFile, ingest, Refusal, search, sql, type ExtractedFile } from 'docai';
const file: ExtractedFile = await extractFile('in/invoice.pdf');
const refusal = await extractFile({ name: 'a.pdf', bytes: new Uint8Array() }).catch((error) => error instanceof Refusal && error.code);
const { documents } = await ingest(['in/invoice.pdf'], { settings: { DOCAI_DATA_DIR: 'by-library' } });
// @ts-expect-error A status is no number, so the types are not "any".
const status: number = documents[0]!.status;
const settings = { DOCAI_DATA_DIR: 'by-library' };
const { hits } = await search('invoice', { settings, limit: 1 });
const rows = await sql<{ file_type: string }>('SELECT file_type FROM documents', { settings });
console.log(file.tables.length > 0, refusal, status, hits[0]!.boxes[0]!.page, rows[0]!.file_type);`;

describe.for(Object.entries(SOURCES))('from the %s', ([, source]) => {
  const cwd = temporaryFolder({ 'package.json': '{"type":"module"}', 'use.ts': USE });
  const command = join(cwd, 'node_modules/.bin/docai');

  test('it installs with no download but packages', async () => {
    const words = ['npm', 'install', '--prefer-offline', '--no-audit', await source()];
    await run(cwd, words, { ONNXRUNTIME_NODE_INSTALL: 'skip' });
    for (const name of ['invoice.pdf', 'receipt.png']) cpSync(example(name), join(cwd, 'in', name));
    expect(await run(cwd, [command, '--version'])).toMatch(/^\d+\.\d+/);
  });

  test.for([
    ['this', process.execPath],
    ['the 24th', NODE_24],
  ])('ingest and serve work on %s version, with no hub', async ([, node]) => {
    const env = {
      PATH: dirname(node!) + delimiter + process.env.PATH,
      DOCAI_DATA_DIR: temporaryFolder(),
      HF_ENDPOINT: 'http://127.0.0.1:1',
    };
    expect(await run(cwd, [command, 'ingest', 'in'], env)).toMatch(/2 files in .*: 2 complete/);
    const server = await startServer(cwd, env, [command]);
    onTestFinished(() => void server.stop());
    const { hits } = await server.json('/api/search?q=when+to+pay&type=pdf');
    for (const path of [
      '/assets/style.css',
      '/assets/main.js',
      `/documents/${hits[0].id}`,
      `/api/documents/${hits[0].id}/pages/1/image`,
    ])
      expect((await server.call(path)).status).toBe(200);
  });

  test('the library is typed, and works', async () => {
    writeFileSync(
      join(cwd, 'tsconfig.json'),
      '{"compilerOptions":{"strict":true,"module":"nodenext"},"files":["use.ts"]}',
    );
    await run(cwd, [packageFile('node_modules/.bin/tsc')]);
    expect(await run(cwd, [process.execPath, 'use.js'])).toBe('true empty complete 1 PDF\n');
  });
});
