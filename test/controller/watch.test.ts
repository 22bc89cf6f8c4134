import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchWorkflows } from '../../controller/watch.ts';
import { WorkflowApi } from '../../controller/workflow-api.ts';
import { createLog } from '../../core/log.ts';
import { readSettings } from '../../core/settings.ts';
import { temporaryFolder } from '../support/folders.ts';

const object = (name: string, resourceVersion: string) => ({ metadata: { name, uid: name, resourceVersion } });

/** An API server that can be made to fail. The cluster tests run the controller against a real one. */
async function faultyApiServer() {
  const api = { items: [object('a', '1'), object('b', '1')], down: false, watches: new Set<ServerResponse>() };
  const server = createServer((request, response) => {
    if (api.down) return void response.writeHead(503).end();
    response.writeHead(200, { 'content-type': 'application/json' });
    if (!request.url?.includes('watch=true')) {
      return void response.end(JSON.stringify({ items: api.items, metadata: { resourceVersion: '1' } }));
    }
    api.watches.add(response.on('close', () => api.watches.delete(response)));
    response.flushHeaders();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const cluster = {
    server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    'insecure-skip-tls-verify': true,
  };
  const config = {
    ...{ apiVersion: 'v1', kind: 'Config', 'current-context': 'test' },
    clusters: [{ name: 'test', cluster }],
    users: [{ name: 'test', user: {} }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
  };
  vi.stubEnv('KUBECONFIG', join(temporaryFolder({ config: JSON.stringify(config) }), 'config'));
  return api;
}

test('the watch outlives an API restart, and reports what changed meanwhile', async () => {
  const api = await faultyApiServer();
  const seen: string[] = [];
  const state = { synced: false, lastStart: 0 };
  const stop = new AbortController();
  const watching = watchWorkflows(
    new WorkflowApi(readSettings({}).controller),
    ({ object: { metadata }, deleted }) =>
      seen.push(`${metadata?.name} ${deleted ? 'deleted' : metadata?.resourceVersion}`),
    { state, log: createLog({ logLevel: 'silent' }), signal: stop.signal },
  );
  const patience = { timeout: 60_000 };

  await expect.poll(() => api.watches.size, patience).toBe(1);
  for (const watch of api.watches) watch.write(`${JSON.stringify({ type: 'MODIFIED', object: object('a', '2') })}\n`);
  await expect.poll(() => seen, patience).toEqual(['a 1', 'b 1', 'a 2']);

  api.down = true;
  for (const watch of api.watches) watch.destroy();
  await expect.poll(() => state.synced, patience).toBe(false);

  api.items = [object('a', '2'), object('c', '5')];
  api.down = false;
  await expect.poll(() => seen.slice(3), patience).toEqual(['b deleted', 'c 5']);
  expect(state.synced).toBe(true);

  stop.abort();
  await watching;
  await expect.poll(() => api.watches.size, patience).toBe(0);
});
