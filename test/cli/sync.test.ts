import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { docai, sql, startDocai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const PATIENCE = { timeout: 60_000, interval: 300 };
const env = { DOCAI_ENABLED_STEPS: 'text-extraction' };

test('sync --watch follows a folder, and other commands look on through its socket', async () => {
  const options = {
    cwd: temporaryFolder({ 'in/a.txt': 'First.' }),
    env: { DOCAI_ENABLED_STEPS: 'text-extraction,indexing' },
  };
  const watcher = startDocai(['sync', 'in', '--watch', '--interval', '0.2'], options);
  try {
    await once(watcher.stdout, 'data');
    const contents = async () => (await sql('SELECT content FROM documents', options)).map(({ content }) => content);
    expect(await contents()).toEqual(['First.']);
    // What a guest sets must not reach the holder's writes.
    await docai(['sql', 'SET readonly = 1'], options);
    writeFileSync(join(options.cwd, 'in/b.txt'), 'Second.');
    rmSync(join(options.cwd, 'in/a.txt'));
    await expect.poll(contents, PATIENCE).toEqual(['Second.']);

    const found = async () => (await docai(['search', 'second'], options)).stdout;
    await expect.poll(found, PATIENCE).toBe('in/b.txt\n  **Second**.\n');
    expect((await docai(['show', 'b.txt'], options)).stdout).toContain('Second.');
    expect((await docai(['status', '--run', 'last'], options)).stdout).toMatch(
      /^sync-.*: completed, 100% done[^]*text-extraction +completed +1 +1 +0 +0/,
    );
    expect(await docai(['sql', 'SELECT nothing'], options)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('UNKNOWN_IDENTIFIER'),
    });

    const complaint = new Promise((resolve) =>
      watcher.stderr.on('data', (line) => /no file or folder/.test(line) && resolve(true)),
    );
    renameSync(join(options.cwd, 'in'), join(options.cwd, 'away'));
    await Promise.race([complaint, once(watcher, 'exit')]);
    expect(await contents()).toEqual(['Second.']);
    writeFileSync(join(options.cwd, 'away/b.txt'), 'Third.');
    renameSync(join(options.cwd, 'away'), join(options.cwd, 'in'));
    await expect.poll(contents, PATIENCE).toEqual(['Third.']);

    const socket = readFileSync(join(options.cwd, '.docai/socket'), 'utf8');
    expect([socket, dirname(socket)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  } finally {
    watcher.kill('SIGTERM');
  }
  expect(await once(watcher, 'exit')).toEqual([130, null]);
});

test('purge erases a deleted file from every table and from the disk, and nothing else', async () => {
  const options = {
    cwd: temporaryFolder({ 'in/Qzxname.txt': 'Wombat first.', 'in/Qzxvoid.txt': '', 'in/kept.txt': 'Earlier.' }),
  };
  const write = (name: string, text: string) => writeFileSync(join(options.cwd, 'in', name), text);
  const sync = () => docai(['sync', 'in', '--steps', 'text-extraction,classification'], options);
  const traces = (text: string) =>
    readdirSync(join(options.cwd, '.docai'), { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text),
    ).length;
  await sync();
  write('Qzxname.txt', 'Wombat second.');
  write('kept.txt', 'Later.');
  await sync();
  for (const name of ['Qzxname.txt', 'Qzxvoid.txt']) rmSync(join(options.cwd, 'in', name));
  await sync();
  const purge = async (...words: string[]) => JSON.parse((await docai(['purge', '--json', ...words], options)).stdout);

  expect(await purge('--bucket', 'other')).toMatchObject({ versions: 0 });
  expect(await purge('--dry-run')).toMatchObject({ files: 2, versions: 3 });
  expect(Math.min(traces('Wombat'), traces('Qzx'))).toBeGreaterThan(0);
  expect(await purge()).toMatchObject({ files: 2, versions: 3 });
  expect([traces('Wombat'), traces('Qzx')]).toEqual([0, 0]);
  const versions = () => sql('SELECT content FROM documents_versions ORDER BY content', options);
  expect(await versions()).toEqual([{ content: 'Earlier.' }, { content: 'Later.' }]);

  expect(await purge('--overwritten')).toMatchObject({ files: 0, versions: 1 });
  expect((await sync()).stdout).toContain('no drift');
  expect(await versions()).toEqual([{ content: 'Later.' }]);
});

test('a parser that hangs makes a dead letter, which status lists and retry runs', async () => {
  const options = { cwd: temporaryFolder({ 'in/a.txt': 'Some words.' }), env };
  const hang = `data:text/javascript,if(process.send)for(;;);`;
  const first = await docai(['sync', 'in'], {
    ...options,
    env: { ...env, DOCAI_PAGE_TIMEOUT: '1', NODE_OPTIONS: `--import=${hang}` },
  });
  expect(first).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/failed .*a\.txt\n +text-extraction: timed-out/),
  });
  expect((await docai(['status'], options)).stdout).toMatch(
    /1 failed: timed-out\n.*\n +[\da-f-]{36} +text-extraction +1 attempt +in\/a\.txt/,
  );
  expect((await docai(['sync', 'in'], options)).stdout).toContain('Left alone: 1 failed.');
  expect(await docai(['retry', 'a.txt'], options)).toMatchObject({
    code: 0,
    stdout: 'Retried 1 document: none failed again.\n',
  });
  expect(await sql('SELECT status FROM documents', options)).toEqual([{ status: 'complete' }]);
});
