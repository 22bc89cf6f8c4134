// The archive holds a data folder that the release with schema 5 wrote, and what that release answered.
// scripts/record-release.ts made it: 19 files, a deleted and an overwritten version, a correction and a trained model.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, rmSync, watch } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { readSettings } from '../../core/settings.ts';
import type { Connection } from '../../store/connection.ts';
import { installedVersion, migrate, SCHEMA_VERSION } from '../../store/schema.ts';
import { Store } from '../../store/store.ts';
import { docai, sql, startDocai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

/** The rows name their files by this path. */
const RECORDED_AT = '/tmp/docai-schema-5';
afterAll(() => rmSync(RECORDED_AT, { recursive: true, force: true }));

function unpack() {
  const cwd = temporaryFolder();
  execFileSync('tar', ['-xzf', packageFile('test/upgrade/schema-5.tar.gz'), '-C', cwd]);
  const answers = JSON.parse(readFileSync(join(cwd, 'answers.json'), 'utf8')) as {
    queries: { query: string; rows: Record<string, unknown>[] }[];
    commands: { words: string[]; stdout: string }[];
  };
  return { cwd, ...answers };
}

async function withStore(cwd: string, work: (store: Store) => Promise<void>) {
  const store = await Store.open(readSettings({ DOCAI_DATA_DIR: join(cwd, '.docai') }));
  await work(store).finally(() => store.close());
}

const JSON_COLUMNS = ['metadata', 'signature_metadata', 'tables', 'classes'];

/** The order of a JSON object's keys is no part of an answer, nor is that of the rows of a query that names none. */
function comparable(rows: Record<string, unknown>[], columns: string[], query: string) {
  const values = rows.map((row) =>
    columns.map((name) => (JSON_COLUMNS.includes(name) ? JSON.parse(row[name] as string) : row[name])),
  );
  const keyOf = (row: unknown[]) => JSON.stringify(row.filter((value) => typeof value !== 'object'));
  return /ORDER BY (?!files DESC|month)/.test(query) ? values : values.sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
}

async function expectSameRows({ connection }: Store, queries: ReturnType<typeof unpack>['queries']) {
  expect(queries.length).toBeGreaterThan(20);
  for (const { query, rows } of queries) {
    const found = await connection.select<Record<string, unknown>>(query);
    const columns = Object.keys(rows[0]!);
    expect(Object.keys(found[0]!).slice(0, columns.length), query).toEqual(columns);
    expect(comparable(found, columns, query), query).toEqual(comparable(rows, columns, query));
  }
}

describe('a data folder of schema 5', () => {
  const { cwd, queries, commands } = unpack();

  // The first of these migrates the folder, as a user's first command does.
  test.each(commands.map((command) => [command.words.join(' '), command] as const))(
    'gives the same answer to docai %s',
    async (_name, { words, stdout }) => {
      const answer = await docai(words, { cwd });
      expect(answer.code, answer.stderr).toBe(0);
      if (!words.includes('--json')) return expect(answer.stdout).toBe(stdout);
      const [now, then] = [answer.stdout, stdout].map((json) => JSON.parse(json));
      if (words[0] !== 'search') return expect(now).toMatchObject(then);
      // The ranking is not stored, and may change. The same must be found, and the same text first.
      expect(now[0].passage).toBe(then[0].passage);
      const keys = words.includes('document') ? ['id', 'file_path', 'title', 'classes'] : Object.keys(then[0]);
      const found = (hits: Record<string, unknown>[]) =>
        hits.map((hit) => JSON.stringify(keys.map((key) => (key === 'score' ? 0 : hit[key])))).sort();
      expect(found(now)).toEqual(found(then));
    },
  );

  test('gives the same rows for every query of its docs, and in every view, also after its parts are merged', () =>
    withStore(cwd, async (store) => {
      await expectSameRows(store, queries);
      await store.connection.command('OPTIMIZE TABLE documents_store FINAL');
      await expectSameRows(store, queries);
    }));

  test('fills the new columns, and has blocks without boxes', () =>
    withStore(cwd, async ({ connection }) => {
      expect(
        await connection.select(
          `SELECT splitByChar('/', file_path)[-1] AS name, class, verdict, language, toString(toDate(finished_at)) AS day, parent_id
           FROM documents WHERE name IN ('email.txt', 'signed-contract.pdf', 'slip.txt') ORDER BY name`,
        ),
      ).toEqual(
        [
          { name: 'email.txt', class: 'letter', verdict: 'unsigned' },
          { name: 'signed-contract.pdf', class: 'contract', verdict: 'signed' },
          { name: 'slip.txt', class: 'payslip', verdict: 'unsigned' },
        ].map((row) => ({ ...row, language: 'en', day: '2026-12-30', parent_id: null })),
      );
      expect(
        await connection.select(
          "SELECT page, kind, level, text, box FROM documents_blocks WHERE file_path LIKE '%/lease.pdf' ORDER BY place LIMIT 2",
        ),
      ).toEqual([
        { page: 1, kind: 'heading', level: 1, text: 'Commercial Lease Agreement', box: [] },
        { page: 1, kind: 'paragraph', level: null, text: expect.stringMatching(/^This Lease is made on/), box: [] },
      ]);
      expect(
        await connection.select(
          "SELECT part, first_page, class FROM documents_parts WHERE file_path LIKE '%/lease.pdf'",
        ),
      ).toEqual([{ part: 1, first_page: 1, class: 'contract' }]);
    }));

  test('repeats no finished work, and keeps its correction and its model through a backfill', async () => {
    cpSync(join(cwd, 'files'), join(RECORDED_AT, 'files'), { recursive: true, preserveTimestamps: true });
    // Only field-extraction, which that release did not have, is left to do.
    const earlierSteps = `arrayFilter(step -> step.1 != 'field-extraction', JSONExtractKeysAndValuesRaw(metadata, 'steps'))`;
    const finished = () => sql(`SELECT id, status, ${earlierSteps} AS steps FROM documents ORDER BY id`, { cwd });
    const before = await finished();
    expect((await docai(['sync', join(RECORDED_AT, 'files')], { cwd })).code).toBe(0);
    expect(await finished()).toEqual(before);

    const backfill = await docai(['backfill', 'text-extraction', '--type', 'txt,pdf', '--no-ocr', '--jobs', '1'], {
      cwd,
    });
    expect(backfill.code, backfill.stderr).toBe(0);
    expect(
      await sql(
        `SELECT (SELECT groupArray(class) FROM (SELECT class FROM documents WHERE match(file_path, '/(email|slip).txt') ORDER BY file_path)) AS classes,
           (SELECT countIf(empty(box)) FROM documents_blocks WHERE file_path LIKE '%/lease.pdf') AS without_box`,
        { cwd },
      ),
    ).toEqual([{ classes: ['letter', 'payslip'], without_box: 0 }]);
  });
});

test('a migration that is killed, and then breaks off after each of its statements, loses nothing', async () => {
  const { cwd, queries } = unpack();
  // The first statement that changes anything rewrites the definition of a table.
  const watcher = watch(join(cwd, '.docai/clickhouse/metadata/default/'));
  const child = startDocai(['migrate'], { cwd });
  watcher.once('change', () => child.kill('SIGKILL'));
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
  watcher.close();

  await withStore(cwd, async (store) => {
    const { connection, names } = store;
    expect(await installedVersion(connection, names)).toBeLessThan(SCHEMA_VERSION);
    const done = new Set<string>();
    const breaking = {
      select: connection.select.bind(connection),
      async command(statement: string) {
        await connection.command(statement);
        if (done.size < done.add(statement).size) throw new Error('Broken off.');
      },
    } as Connection;
    const isMigrated = () =>
      migrate(breaking, names).then(
        () => true,
        (error) => (error.message === 'Broken off.' ? false : Promise.reject(error)),
      );
    while (!(await isMigrated()));
    expect(done.size).toBeGreaterThan(10);
    await expectSameRows(store, queries);
  });
});
