// Events that come by webhook, and hand-offs that leave by one.
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { startReceiver } from '../support/receiver.ts';
import { parameter, PATIENCE, Release, run, tasksRun, TEXT_ALONE, WEBHOOK_TOKEN } from './support/release.ts';
import { HOST_ADDRESS, minio, SERVICES } from './support/services.ts';

const release = new Release('webhook');
const receiver = await startReceiver(HOST_ADDRESS);
const target = `notify_webhook:${release.name}`;
const endpoint = `http://docai-eventsource-svc.${release.name}.svc:12000/minio`;

const host = new URL(SERVICES.S3_ENDPOINT);
host.username = SERVICES.AWS_ACCESS_KEY_ID;
host.password = SERVICES.AWS_SECRET_ACCESS_KEY;
const mc = (...words: string[]) => run('mc', ['--json', ...words], { MC_HOST_test: host.href });

beforeAll(async () => {
  await release.installFor(receiver, {
    'events.source': 'webhook',
    'events.webhook.existingSecret': 'docai-webhook',
    ...TEXT_ALONE,
    'workflows.maxConcurrent': 1,
  });
  // MinIO refuses a target until its endpoint answers.
  const settings = [`endpoint=${endpoint}`, `auth_token=${WEBHOOK_TOKEN}`];
  await vi.waitFor(() => mc('admin', 'config', 'set', 'test', target, ...settings), PATIENCE);
  await mc('admin', 'service', 'restart', 'test');
  const arn = `arn:minio:sqs::${release.name}:webhook`;
  await vi.waitFor(() => mc('event', 'add', `test/${release.name}`, arn, '--event', 'put,delete'), PATIENCE);
  await release.waitForEvents();
});

afterAll(async () => {
  receiver.stop();
  await release.remove();
  await mc('admin', 'config', 'reset', 'test', target);
});

const KEY = "dir/é a+b 100% %2F it's {{workflow.name}} $(HOME).txt";

const announced = () => Object.fromEntries(receiver.taken.map(({ type, data }) => [data.path, data.status ?? type]));

test('keys reach the controller with their exact names, and are announced when they are finished and deleted', async () => {
  const keys = [`1 ${KEY}`, `2 ${KEY}`];
  for (const key of keys) await release.put(key, 'Sent by webhook.');
  await expect
    .poll(() => release.statuses(), PATIENCE)
    .toEqual(Object.fromEntries(keys.map((key) => [key, 'complete'])));
  await expect.poll(announced, PATIENCE).toEqual(await release.statuses());

  await minio.removeObject(release.name, keys[0]!);
  await expect.poll(announced, PATIENCE).toMatchObject({ [keys[0]!]: 'document.deleted' });
});

test("the Sensor's own Workflow has the exact name too and no credential, and announces a refused file", async () => {
  await release.upgradeSensor({ dispatch: 'per-file' });
  await release.put(KEY, '');
  const workflow = await release.ended(KEY);

  expect(await release.row(KEY)).toMatchObject({ file_path: KEY, status: 'refused' });
  expect(tasksRun(workflow)).toContain('hand-off');
  expect(announced()).toMatchObject({ [KEY]: 'refused' });
  expect(parameter(workflow, 'file')).toBe(KEY.replace(/[{}$']/g, '?'));
  const everything = JSON.stringify(workflow) + Buffer.from(parameter(workflow, 'minio_data'), 'base64').toString();
  for (const secret of [WEBHOOK_TOKEN, receiver.secret, SERVICES.AWS_ACCESS_KEY_ID, SERVICES.AWS_SECRET_ACCESS_KEY])
    expect(everything).not.toContain(secret);
});

test('a request with the wrong token is turned away', async () => {
  const address = await release.kubectl('get', 'service/docai-eventsource-svc', '-o', 'jsonpath={.spec.clusterIP}');
  const request = { method: 'POST', headers: { authorization: 'Bearer wrong' }, body: '{}' };
  expect((await fetch(`http://${address}:12000/minio`, request)).status).toBe(401);
});
