import { expect, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { Names } from '../../store/names.ts';
import { migrate, schemaScript, verifySchema } from '../../store/schema.ts';
import { useEmbeddedStores } from '../support/store.ts';

const newStore = useEmbeddedStores();
const namesFor = (env: Record<string, string>) => new Names(readSettings(env));

test('migrations may run side by side, and again', async () => {
  const { connection } = (await newStore()).store;
  const names = namesFor({ CLICKHOUSE_DATABASE: 'side-by-side' });
  await expect(verifySchema(connection, names)).rejects.toThrow(/are missing/);
  await Promise.all([1, 2, 3, 4].map(() => migrate(connection, names)));
  await verifySchema(connection, names);
  expect(await migrate(connection, names)).toBe(false);
});

test('a view that was dropped is made again', async () => {
  const { connection, names } = (await newStore()).store;
  await connection.command(`DROP VIEW ${names.of('cells')}`);
  expect(await migrate(connection, names)).toBe(true);
  expect(await connection.select(`SELECT * FROM ${names.of('cells')}`)).toEqual([]);
});

test("somebody else's table under our name is named and left alone", async () => {
  const { connection } = (await newStore()).store;
  await connection.command('CREATE TABLE default.theirs ENGINE = Memory AS SELECT 7 AS n');
  await expect(migrate(connection, namesFor({ DOCAI_TABLE_NAME: 'theirs' }))).rejects.toThrow(
    'The table default.theirs exists and belongs to something else',
  );
  expect(await connection.select('SELECT n FROM default.theirs')).toEqual([{ n: 7 }]);
});

const statementsOf = (names: Names) =>
  schemaScript(names)
    .split(/;\n/)
    .map((statement) => statement.replace(/^\s*--.*$/gm, '').trim())
    .filter(Boolean);

test('the printed DDL gives a schema that passes verification', async () => {
  const { connection } = (await newStore()).store;
  const names = namesFor({ CLICKHOUSE_DATABASE: 'printed' });
  for (const statement of statementsOf(names)) {
    if (!/^(GRANT|CREATE ROLE)/.test(statement)) await connection.command(statement);
  }
  await expect(verifySchema(connection, names)).resolves.toBeUndefined();
});

test('with a cluster name, every statement parses and every table is replicated', async () => {
  const { connection } = (await newStore()).store;
  const statements = statementsOf(namesFor({ DOCAI_CLICKHOUSE_CLUSTER: 'main' }));
  for (const statement of statements) {
    await connection.select('SELECT formatQuery({statement:String})', { statement });
    if (!statement.startsWith('INSERT')) expect(statement).toContain('ON CLUSTER `main`');
  }
  const engines = statements.flatMap((statement) => /ENGINE = (\w+)/.exec(statement)?.[1] ?? []);
  expect(engines).toEqual([
    'ReplicatedReplacingMergeTree',
    'ReplicatedReplacingMergeTree',
    'ReplicatedAggregatingMergeTree',
  ]);
});
