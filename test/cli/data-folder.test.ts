import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { makeInDataFolder } from '../../core/data-folder.ts';
import { docai, sql, startDocai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer, type Server } from '../support/server.ts';

const notes = Array.from({ length: 150 }, (_, index) => [`many/${index}.txt`, `Note number ${index}.`]);
const cwd = temporaryFolder({ 'in/a.txt': 'First.', 'more/b.txt': 'Second.', ...Object.fromEntries(notes) });
const env = { DOCAI_ENABLED_STEPS: 'text-extraction', DOCAI_JOBS: '1' };
const options = { cwd, env };
const modesOf = (folder: string, ...names: string[]) => names.map((name) => statSync(join(folder, name)).mode & 0o777);
let server: Server;

beforeAll(async () => {
  process.umask(0o022);
  server = await startServer(cwd, env);
});

test('ingest and sync work while serve holds the folder, and show their progress', async () => {
  expect(await docai(['ingest', 'in'], options)).toMatchObject({ code: 0, stderr: '[1/1] in/a.txt\n' });
  expect(await docai(['sync', 'more'], options)).toEqual({
    code: 0,
    stderr: '[1] more/b.txt\n',
    stdout: '1 file: 1 new.\n',
  });
  expect((await server.json('/api/documents')).documents).toMatchObject([
    { status: 'complete' },
    { status: 'complete' },
  ]);
});

test('a command that needs the folder for itself says who has it, and nothing else', async () => {
  const { code, stderr } = await docai(['serve', '--port', '0'], options);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/^docai: The data folder .* is in use by another process .*\n$/),
  ]);
});

test('a copy of a folder that is in use stands alone', async () => {
  execFileSync('cp', ['-a', '.docai', 'copy'], { cwd });
  const onCopy = { cwd, env: { ...env, DOCAI_DATA_DIR: 'copy' } };
  expect(await docai(['classes', 'set', 'a.txt', 'invoice'], onCopy)).toMatchObject({ code: 0, stderr: '' });
  const query = "SELECT classes FROM documents WHERE file_path LIKE '%a.txt'";
  expect(await sql(query, onCopy)).toEqual([{ classes: '["invoice"]' }]);
  expect(await sql(query, options)).toEqual([{ classes: '[]' }]);
});

test("a data folder is its owner's only, also one that was open, but a folder with other things keeps its mode", async () => {
  expect(modesOf(cwd, '.docai', '.docai/clickhouse', '.docai/uploads')).toEqual([0o700, 0o700, 0o700]);
  const earlier = temporaryFolder({
    'own/clickhouse/a': '',
    'own/uploads/a': '',
    'home/uploads/a': '',
    'home/notes': '',
  });
  for (const name of ['own', 'home']) chmodSync(join(earlier, name), 0o755);
  for (const name of ['own', 'home']) await makeInDataFolder(join(earlier, name), 'clickhouse');
  expect(modesOf(earlier, 'own', 'own/clickhouse', 'home/clickhouse', 'home/uploads')).toEqual(Array(4).fill(0o700));
  expect(modesOf(earlier, 'home')).toEqual([0o755]);
});

test('an ingest outlasts the holder that it works through', async () => {
  const guest = startDocai(['ingest', 'many', '--json'], options);
  const [summary, ended] = [text(guest.stdout), once(guest, 'exit')];
  await once(guest.stderr, 'data');
  guest.kill('SIGSTOP');
  await server.stop();
  guest.kill('SIGCONT');
  expect(await ended).toEqual([0, null]);
  expect(JSON.parse(await summary).counts).toMatchObject({ complete: notes.length });
});

// The last test stops it, unless that was left out or has failed.
afterAll(() => server.stop());
