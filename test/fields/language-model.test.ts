import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, expect, test } from 'vitest';
import { backfillJobs } from '../../pipeline/redo.ts';
import { temporaryFolder } from '../support/folders.ts';
import { CAUSE, usePipelines } from '../support/pipeline.ts';
import { germanInvoice } from './documents.ts';

const newPipeline = usePipelines();

// The stand-in makes the faults that a real server cannot be told to make: an outage, and an invented answer.
let isDown = true;
const requests: { authorization?: string; messages: { role: string; content: string }[] }[] = [];
const server = createServer(async (request, response) => {
  requests.push({ ...((await json(request)) as (typeof requests)[0]), authorization: request.headers.authorization });
  const content = JSON.stringify({ wood: 'Eiche', colour: 'Blau', pay_by: '18.03.2025' });
  response.writeHead(isDown ? 503 : 200).end(JSON.stringify({ choices: [{ message: { content } }] }));
}).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => void server.close());

test('an outage degrades, and an answer counts only when it is on the page', async () => {
  const definitions = `
    - { name: wood, description: The kind of wood }
    - { name: colour, description: The colour }
    - { name: pay_by, type: date, description: When to pay }`;
  const { sync, column, store, work, runner } = await newPipeline(
    { 'a.pdf': await germanInvoice() },
    {
      DOCAI_ENABLED_STEPS: 'text-extraction,field-extraction',
      DOCAI_FIELDS: join(temporaryFolder({ 'fields.yaml': definitions }), 'fields.yaml'),
      DOCAI_LLM_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      DOCAI_LLM_API_KEY: 'key-for-the-test',
    },
  );
  const select = (condition: string) =>
    store.connection.select(
      `SELECT name, value, length(box) AS sides FROM ${store.names.of('fields')} WHERE ${condition} ORDER BY name`,
    );
  await sync();
  expect(await column(`concat(status, ' ', ${CAUSE})`)).toEqual({ 'a.pdf': 'degraded no-answer' });
  expect(await select("name = 'total'")).toHaveLength(1);

  isDown = false;
  await work(backfillJobs('field-extraction', {}, runner, { due: 0, upToDate: 0, unfit: 0 }));
  expect(await column('status')).toEqual({ 'a.pdf': 'complete' });
  expect(await select("source = 'model'")).toEqual([
    { name: 'pay_by', value: '2025-03-18', sides: 4 },
    { name: 'wood', value: 'Eiche', sides: 4 },
  ]);
  const { authorization, messages } = requests.at(-1)!;
  expect(authorization).toBe('Bearer key-for-the-test');
  expect(messages[0]!.content).not.toContain('Amsel');
  expect(JSON.parse(messages[1]!.content).document).toContain('Amsel');
});
