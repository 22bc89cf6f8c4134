// The built command on a server, as users who have what `docai migrate --print` gives and nothing more.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { ClientConnection } from '../../store/connection.ts';
import { Names } from '../../store/names.ts';
import { migrate, SCHEMA_VERSION } from '../../store/schema.ts';
import { printedGrants, useClickHouse } from '../support/clickhouse.ts';
import { docai, example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const IN_DOCAI = { CLICKHOUSE_DATABASE: 'docai' };
const server = useClickHouse({
  migrator: { grants: printedGrants(IN_DOCAI, 'writer', 'migrate') },
  upgrader: { grants: printedGrants({}, 'writer', 'migrate') },
  writer: { grants: printedGrants(IN_DOCAI, 'writer') },
  purger: { grants: printedGrants(IN_DOCAI, 'writer', 'purge') },
  reader: { grants: printedGrants(IN_DOCAI, 'reader') },
  readonly: { grants: printedGrants(IN_DOCAI, 'reader'), profile: { readonly: 1 } },
});
const cwd = temporaryFolder({
  'in/lease.pdf': readFileSync(example('lease.pdf')),
  'in/note.txt': 'The walrus swims.',
  'in/gone.txt': 'The heron waits.',
});

const tryAs = (user: string, ...words: string[]) => docai(words, { cwd, env: server.envOf(user, IN_DOCAI) });
async function as(user: string, ...words: string[]) {
  const { code, stdout, stderr } = await tryAs(user, ...words);
  expect({ code, stderr: code === 0 ? '' : stderr + stdout }).toEqual({ code: 0, stderr: '' });
  return stdout;
}
const grantsFinding = async (user: string) =>
  JSON.parse((await tryAs(user, 'doctor', '--json')).stdout).find(({ check }: { check: string }) => check === 'grants');

let beforeMigrating: unknown[];
beforeAll(async () => {
  beforeMigrating = [await grantsFinding('migrator'), await grantsFinding('writer')];
  await as('migrator', 'migrate');
  await as('writer', 'sync', 'in');
});

test('doctor says who may migrate and who may write', async () => {
  expect([...beforeMigrating, await grantsFinding('writer'), await grantsFinding('reader')]).toMatchObject([
    { level: 'ok', message: 'migrator may migrate.' },
    { level: 'warning', message: expect.stringContaining('_tmp_replace_') },
    { level: 'ok' },
    { level: 'failure', message: expect.stringContaining('SELECT, INSERT ON `docai`.`documents_store`') },
  ]);
});

test("the grants for migrating upgrade an earlier schema, and reach nobody else's table", async () => {
  const settings = readSettings(server.envOf('upgrader'));
  const admin = await ClientConnection.open(readSettings(server.envOf('default')));
  const upgrader = await ClientConnection.open(settings);
  for (const statement of readFileSync(new URL('../store/schema-1.sql', import.meta.url), 'utf8').split(/;\n/))
    if (statement.trim()) await admin.command(statement);
  await admin.command('CREATE TABLE default.documents2 (n UInt8) ENGINE = Memory');

  expect(await migrate(upgrader, new Names(settings))).toBe(true);
  expect(await upgrader.select('SELECT max(version) AS at FROM documents_migrations')).toEqual([
    { at: SCHEMA_VERSION },
  ]);
  await expect(upgrader.command('DROP TABLE documents2')).rejects.toThrow('denied access');
  await Promise.all([admin.close(), upgrader.close()]);
});

test.for(['reader', 'readonly'])('the user %s can run every command that only reads', async (user) => {
  expect(await as(user, 'status')).toContain('3 documents: 3 complete.');
  expect(await as(user, 'search', 'walrus')).toContain('The **walrus** swims.');
  expect(JSON.parse(await as(user, 'show', 'lease.pdf', '--json'))).toMatchObject({ file_type: 'PDF' });
  expect(await as(user, 'classes', 'list')).toContain('invoice');
  expect(await as(user, 'sql', 'SELECT uniqExact(id) FROM documents_blocks')).toBe('3\n');
  expect(await tryAs(user, 'sql', "INSERT INTO documents_store (bucket) VALUES ('b')")).toMatchObject({ code: 2 });
});

test('only the grants for purging can purge, and it is not called erased while the server has it on its disk', async () => {
  rmSync(join(cwd, 'in/gone.txt'));
  await as('writer', 'sync', 'in');
  expect(await tryAs('writer', 'purge')).toMatchObject({ code: 2, stderr: expect.stringContaining('denied access') });
  expect(await as('purger', 'purge')).toMatch(/^Took out of the tables 1 version.*\n.* still on ClickHouse's disk/);
  expect(await as('reader', 'sql', 'SELECT count() FROM documents_versions')).toBe('2\n');
});
