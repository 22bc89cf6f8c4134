import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { docai, sql, startDocai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const env = { DOCAI_ENABLED_STEPS: 'text-extraction,classification' };
const manyFiles = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`in/${index}.txt`, `Note number ${index}.`]));

test('Ctrl-C stops cleanly, and the next run goes on from there', async () => {
  const cwd = temporaryFolder(manyFiles(600));
  const child = startDocai(['ingest', 'in', '--jobs', '1'], { cwd, env });
  await once(child.stderr, 'data');
  process.kill(-child.pid!, 'SIGINT');
  expect(await once(child, 'exit')).toEqual([130, null]);

  const statuses = await sql('SELECT status, count() AS count FROM documents GROUP BY status ORDER BY status', { cwd });
  expect(statuses.map(({ status }) => status)).toEqual(['complete', 'pending']);
  const { stdout } = await docai(['ingest', 'in', '--json'], { cwd, env });
  expect(JSON.parse(stdout)).toMatchObject({ counts: { complete: 600 }, unchanged: statuses[0]?.count });
});

test('a process that gets no answer from the holder of the data folder is told who that is', async () => {
  const cwd = temporaryFolder(manyFiles(600));
  const holder = startDocai(['ingest', 'in', '--jobs', '1'], { cwd, env });
  await once(holder.stderr, 'data');
  holder.kill('SIGSTOP');
  const { code, stderr } = await docai(['status'], { cwd });
  process.kill(-holder.pid!, 'SIGKILL');
  await once(holder, 'exit');

  expect([code, stderr]).toEqual([1, expect.stringContaining(`is in use by another process (pid ${holder.pid})`)]);
  expect((await docai(['status'], { cwd })).stdout).toContain(' documents: ');
});

test('a server that hangs up is named, without its password', async () => {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { code, stderr } = await docai(['status'], { env: { CLICKHOUSE_URL: `http://ann:hunter2@${address}` } });
  server.close();

  expect([code, stderr]).toEqual([1, expect.stringContaining(`ClickHouse at http://${address} cannot be reached`)]);
  expect(stderr).not.toContain('hunter2');
});

test.for([
  [['status', '--table-name', 'my-docs'], 2, '--table-name: a table name is'],
  [['ingest', 'nowhere'], 2, 'There is no file or folder nowhere.'],
  [['ingest', 's3://inbox/'], 2, 'Buckets need S3_ENDPOINT'],
  [['ingset', '.'], 2, 'Did you mean ingest?'],
  [['step', 'ocr'], 2, 'There is no step'],
  [['sql', 'SELECT nothing FROM documents'], 1, 'UNKNOWN_IDENTIFIER'],
] as const)('docai %j exits with %i', async ([words, exitCode, message]) => {
  const { code, stdout, stderr } = await docai([...words], { cwd: temporaryFolder() });
  expect([code, stdout, stderr]).toEqual([exitCode, '', expect.stringContaining(message)]);
});
