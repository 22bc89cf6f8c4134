// The built command, on a server whose reads are 400 ms behind its writes.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { useClickHouse } from '../support/clickhouse.ts';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer } from '../support/server.ts';

const clickhouse = useClickHouse();
const cwd = temporaryFolder({ 'a.txt': 'First.', 'in/b.txt': 'Second.', 'in/void.txt': '' });
const env = () => clickhouse.envOf('default', { DOCAI_ENABLED_STEPS: 'text-extraction', DOCAI_JOBS: '1' });
const run = (...words: string[]) => docai(words, { cwd, env: env() });

beforeAll(() => run('migrate'));
beforeEach(() => void (clickhouse.proxy.lagMs = 400));

test('create-or-find-row finds the row that it has made, and its step is due', async () => {
  const path = Buffer.from(join(cwd, 'a.txt')).toString('base64url');
  const { code, stdout } = await run('step', 'create-or-find-row', '--bucket-name', '_local', `--file-path=${path}`);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^row_id=[\da-f-]{36}\ntext-extraction-state=Pending\n/)]);
});

test('ingest processes every file, and reports how each has ended', async () => {
  expect(JSON.parse((await run('ingest', 'in', '--json')).stdout)).toMatchObject({
    counts: { complete: 1, refused: 1, pending: 0 },
    unreadable: [],
  });
});

test('an upload is kept', async () => {
  const server = await startServer(cwd, env());
  onTestFinished(async () => void (await server.stop()));
  expect((await server.send('new.txt', 'Uploaded.')).status).toBe(202);
  expect(existsSync(join(cwd, '.docai/uploads/new.txt'))).toBe(true);
});
