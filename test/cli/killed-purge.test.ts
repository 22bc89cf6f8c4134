import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { filesWith } from '../support/traces.ts';

const synced = temporaryFolder({ 'in/Qzx.txt': 'Wombat first.', 'in/kept.txt': 'Heron second.' });
beforeAll(async () => {
  await docai(['sync', 'in'], { cwd: synced });
  rmSync(join(synced, 'in/Qzx.txt'));
  await docai(['sync', 'in'], { cwd: synced });
});

/** A module that kills its process as soon as ClickHouse has answered a statement that matches. */
const killerAfter = (statement: RegExp) => `
  import { ClientConnection } from '${pathToFileURL(packageFile('dist/store/connection.js'))}';
  const { command } = ClientConnection.prototype;
  ClientConnection.prototype.command = async function (query, ...rest) {
    await command.call(this, query, ...rest);
    if (${statement}.test(query)) process.kill(process.pid, 'SIGKILL');
  };`;

test.for([
  ['its mutation of the entries', /_search_entries` DELETE/],
  ['its last mutation', /_store` DELETE/],
  ['its first cleaning', /old_parts_lifetime = 0/],
] as const)('after a purge that was killed at %s, the next one leaves nothing on the disk', async ([, statement]) => {
  const cwd = temporaryFolder({ 'killer.mjs': killerAfter(statement) });
  const dataDir = join(cwd, '.docai');
  cpSync(join(synced, '.docai'), dataDir, { recursive: true, verbatimSymlinks: true });
  expect(await docai(['purge'], { cwd, env: { NODE_OPTIONS: '--import ./killer.mjs' } })).toMatchObject({ code: null });
  expect(filesWith('Wombat', dataDir)).not.toEqual([]);

  expect(JSON.parse((await docai(['purge', '--json'], { cwd })).stdout)).toMatchObject({ offDisk: true });
  expect(['Wombat', 'wombat', 'Qzx'].flatMap((text) => filesWith(text, dataDir))).toEqual([]);
  expect(filesWith('Heron', dataDir)).not.toEqual([]);
});
