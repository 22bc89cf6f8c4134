import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import { readSettings } from '../../core/settings.ts';
import { Names } from '../../store/names.ts';
import { classResult } from '../../store/results/class-result.ts';
import { migrate, schemaScript, verifySchema } from '../../store/schema.ts';
import { Store } from '../../store/store.ts';
import { outcome, useEmbeddedStores } from '../support/store.ts';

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
  expect(new Set(engines)).toEqual(new Set(['ReplicatedReplacingMergeTree', 'ReplicatedAggregatingMergeTree']));
});

test('rows of schema version 1 are the same after migrating', async () => {
  const { connection } = (await newStore()).store;
  const names = namesFor({});
  for (const statement of readFileSync(new URL('schema-1.sql', import.meta.url), 'utf8').split(/;\n/)) {
    if (statement.trim()) await connection.command(statement);
  }
  const store = new Store(connection, names);
  const location = { bucket: 'inbox', path: 'a.txt' };
  const key = documentKey(location, 'h1');
  await store.register([
    { ...location, at: 1, found: { hash: 'h1', size: 5, modifiedAt: new Date(0) }, wanted: { classification: true } },
  ]);
  const result = { classes: ['memo'], score: 0.9, details: { model: 'm', review: false, candidates: [] } };
  await store.writeCompletion(key, {
    step: 'classification',
    storage: classResult,
    outcome: outcome(1),
    result,
    sha256: 'abc',
  });
  const rows = () => connection.select(`SELECT * FROM ${names.of('versions')}`);
  const before = await rows();
  expect(before).toMatchObject([{ classes: '["memo"]', status: 'complete' }]);

  await expect(verifySchema(connection, names)).rejects.toThrow('out of date');
  expect(await migrate(connection, names)).toBe(true);
  expect(await rows()).toMatchObject(before);
  await store.correct(key, { classes: ['letter'] });
  expect(await rows()).toMatchObject([{ classes: '["letter"]', score: 1 }]);
});
