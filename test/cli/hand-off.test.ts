import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { docai, sql, startDocai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startReceiver } from '../support/receiver.ts';
import { startServer } from '../support/server.ts';

const cwd = temporaryFolder({ 'in/kept.txt': 'Grüße, it stays.', 'in/gone.txt': 'It goes.' });
let receiver: Awaited<ReturnType<typeof startReceiver>>;
let env: Record<string, string>;
beforeAll(async () => {
  receiver = await startReceiver();
  env = { ...receiver.env, DOCAI_ENABLED_STEPS: 'text-extraction,hand-off', DOCAI_JOBS: '1', DOCAI_RETRIES: '0' };
});
afterAll(() => receiver.stop());

const run = (...words: string[]) => docai(words, { cwd, env });

test('commands say what the receiver has missed, and a purge waits until it has been told', async () => {
  expect(await run('sync', 'in')).toMatchObject({ code: 0 });
  expect(receiver.taken).toHaveLength(2);
  receiver.stop();
  rmSync(join(cwd, 'in/gone.txt'));
  expect(await run('sync', 'in')).toMatchObject({ code: 1, stderr: expect.stringMatching(/1 hand-off could not be/) });
  expect((await run('status')).stdout).toMatch(/1 complete[^]*Hand-offs not delivered: 1 postponed[^]*ECONNREFUSED/);
  expect(await run('purge')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/has not been told of 1 deletion/),
  });
  await receiver.start();
  expect(await run('purge')).toMatchObject({ code: 0, stdout: expect.stringMatching(/Erased 1 version/) });
  expect(receiver.taken.slice(2).map(({ type, data }) => [type, basename(data.path)])).toEqual([
    ['document.deleted', 'gone.txt'],
  ]);
});

test("the cookbook's exports are Parquet files", async () => {
  const commands = [
    ...readFileSync(packageFile('docs/schema.md'), 'utf8').matchAll(/docai sql --format Parquet "(.+)" > (\S+)/g),
  ];
  expect(commands).toHaveLength(2);
  for (const [, query, file] of commands) {
    const child = startDocai(['sql', '--format', 'Parquet', query!], { cwd });
    const [bytes, [code]] = await Promise.all([buffer(child.stdout), once(child, 'exit')]);
    expect([code, bytes.subarray(-4).toString()]).toEqual([0, 'PAR1']);
    writeFileSync(join(cwd, file!), bytes);
  }
  const exported = `SELECT content, toTypeName(finished_at) AS type FROM file('${join(cwd, 'documents.parquet')}')`;
  expect(await sql(exported, { cwd })).toEqual([
    { content: 'Grüße, it stays.', type: "Nullable(DateTime64(3, 'UTC'))" },
  ]);
});

test("the server keeps a form's fields, and announces an upload and its deletion", async () => {
  const server = await startServer(cwd, env);
  onTestFinished(async () => void (await server.stop()));
  function upload(...fields: [string, string][]) {
    const body = new FormData();
    body.append('customer', 'Müller "4711"');
    body.append('file', new Blob(['A note of mine.']), 'note.txt');
    for (const field of fields) body.append(...field);
    return server.call('/api/documents', { method: 'POST', body });
  }
  for (const fields of [[['long', 'x'.repeat(17_000)]], Array(100).fill(['tag', 'a'])]) {
    const refused = await upload(...fields);
    expect([refused.status, await refused.text()]).toEqual([400, expect.stringContaining('may have 100 fields')]);
  }

  const { id } = JSON.parse(await (await upload(['tag', 'a'], ['tag', 'b'])).text());
  const user = { customer: 'Müller "4711"', tag: 'a, b' };
  const announced = (type: string) =>
    vi.waitFor(() => expect(receiver.taken.at(-1)).toMatchObject({ type, data: { id, user } }), { timeout: 120_000 });
  await announced('document.finished');
  expect(await server.json(`/api/documents/${id}`)).toMatchObject({ status: 'complete', metadata: { user } });
  await server.call(`/api/documents/${id}`, { method: 'DELETE' });
  await announced('document.deleted');
  expect(await (await server.call('/metrics')).text()).toContain('docai_hand_offs{state="failed"} 0');
});
