import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { ClientConnection } from '../../store/connection.ts';
import { Names } from '../../store/names.ts';
import { migrate } from '../../store/schema.ts';
import { useClickHouse } from '../support/clickhouse.ts';
import { docai } from '../support/docai.ts';

// Servers before 25.11 have this setting on by default.
const EARLIER = { http_write_exception_in_output_format: 1 };
const server = useClickHouse({
  earlier: { profile: EARLIER },
  earlier_readonly: { profile: { ...EARLIER, readonly: 1 } },
  quoting: { profile: { output_format_json_quote_64bit_integers: 1 } },
});
const USERS = ['default', 'earlier', 'earlier_readonly'];
const FAILS_LATE = 'SELECT number AS n, throwIf(n = 400000) AS failed FROM numbers(1000000)';

async function connectAs(user: string) {
  const connection = await ClientConnection.open(readSettings(server.envOf(user, { DOCAI_RETRIES: '0' })));
  onTestFinished(() => connection.close());
  return connection;
}

test('parameters of any length pass a proxy that limits URLs, and arrive as they were', async () => {
  const connection = await connectAs('default');
  const piece = fc.constantFrom("'", '\\', '\0', '\n', '\r', '\t', '`', '"', '$&', '{text:String}', '\\x41', '--', ';');
  const texts = fc.string({ unit: fc.oneof(piece, fc.string({ unit: 'binary', maxLength: 3 })) });
  const query = `SELECT {text:String} AS text, {texts:Array(String)} AS texts, {count:UInt32} AS count,
    arrayMap(toString, {numbers:Array(UInt64)}) AS numbers, {fractions:Array(Float64)}[2] AS fraction`;
  await fc.assert(
    fc.asyncProperty(texts, fc.array(texts, { minLength: 1 }), fc.constantFrom(1, 150), async (one, some, times) => {
      const many = <Item>(items: Item[]) => Array.from({ length: times }, () => items).flat();
      const [text, texts, numbers] = [one.repeat(times), many(some), many([2n ** 64n - 1n, 0n])];
      expect(
        await connection.select(query, { text, texts, count: 7, numbers, fractions: many([1, -1.25e-7]) }),
      ).toEqual([{ text, texts, count: 7, numbers: numbers.map(String), fraction: -1.25e-7 }]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.for(USERS)('an error in mid-answer is never taken for the end of the rows, as the user %s', async (user) => {
  const connection = await connectAs(user);
  await expect(connection.select(FAILS_LATE)).rejects.toThrow(
    'ClickHouse answered FUNCTION_THROW_IF_VALUE_IS_NON_ZERO',
  );

  const { code, stdout, stderr } = await docai(['sql', FAILS_LATE, '--json'], { env: server.envOf(user) });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^docai: ClickHouse answered FUNCTION_THROW_IF_VALUE_IS_NON_ZERO: .*\n$/);
  expect(stdout.slice(-40)).toMatch(/\n{"n":\d+,"failed":0}\n$/);
});

test('a text that looks like the report of an error is data', async () => {
  const connection = await connectAs('default');
  const exception = 'Code: 1. DB::Exception: No. (UNSUPPORTED_METHOD)';
  const report = `\r\n__exception__\r\n${exception}\n{"exception": "${exception}"}`;
  expect(await connection.select('SELECT {report:String} AS exception', { report })).toEqual([{ exception: report }]);
  expect(await text(await connection.runUserQuery(`SELECT '${exception}'`, 'CSV', 'default'))).toBe(`"${exception}"\n`);
});

test('a read-only user can run a tuned query, and is told why a write fails', async () => {
  const query = "SELECT getSetting('max_block_size') = 7 AS isTuned SETTINGS max_block_size = 7,\n  max_threads = 1";
  const readOnly = await connectAs('earlier_readonly');
  expect(await (await connectAs('default')).select(query)).toEqual([{ isTuned: 1 }]);
  expect(await readOnly.select(query)).toEqual([{ isTuned: 0 }]);
  await expect(readOnly.command('CREATE DATABASE mine')).rejects.toThrow('lets the user "earlier_readonly" only read');
});

test('integers are numbers, whatever the profile says', async () => {
  expect(await (await connectAs('quoting')).select('SELECT toUInt64(5) AS n')).toEqual([{ n: 5 }]);
});

test("a proxy's limit on a request's size is named", async () => {
  const connection = await connectAs('default');
  server.proxy.answer = () => ({ status: 413, body: '<html><title>413 Request Entity Too Large</title></html>' });
  await expect(connection.insert('t', ['{}'])).rejects.toMatchObject({
    message: expect.stringContaining('client_max_body_size'),
    retryable: false,
  });
});

test('a server that is too old is refused before anything is made', async () => {
  const connection = await connectAs('default');
  const names = new Names(readSettings({ CLICKHOUSE_DATABASE: 'old' }));
  server.proxy.answer = (query) =>
    query.includes('version()') ? { status: 200, body: '{"version":"24.8.14.39"}\n' } : undefined;
  await expect(migrate(connection, names)).rejects.toThrow('24.8.14.39 is too old for docai. Upgrade it to 25.8');
  expect(await connection.select("SELECT name FROM system.databases WHERE name = 'old'")).toEqual([]);
});

test('in a Replicated database, tables are replicated with no Keeper path and no ON CLUSTER', async () => {
  const connection = await connectAs('default');
  const env = { CLICKHOUSE_DATABASE: 'spread', DOCAI_CLICKHOUSE_CLUSTER: 'main' };
  const statements: string[] = [];
  // This server cannot make such a database, so the statements are only parsed.
  server.proxy.answer = (query) => {
    if (query.includes('system.databases')) return { status: 200, body: '{"engine":"Replicated"}\n' };
    return /^(CREATE|ALTER|INSERT)/.test(query) && statements.push(query) ? { status: 200, body: '' } : undefined;
  };
  await migrate(connection, new Names(readSettings(env)));

  for (const statement of statements) await connection.select('SELECT formatQuery({statement:String})', { statement });
  expect(statements.join()).not.toContain('ON CLUSTER');
  expect(new Set(statements.join().match(/(?<=ENGINE = ).*/g))).toEqual(
    new Set([
      'ReplicatedAggregatingMergeTree()',
      ...['', 'trained_at', 'chosen_at', 'is_taken', 'is_closed', 'sorted_until', 'updated_at', 'at'].map(
        (version) => `ReplicatedReplacingMergeTree(${version})`,
      ),
    ]),
  );
  const { stdout } = await docai(['migrate', '--print', '--replicated-database'], { env });
  expect(stdout).toContain(statements.join(';\n\n'));
  expect(stdout).toContain('CREATE ROLE IF NOT EXISTS `documents_writer` ON CLUSTER `main`');
});
