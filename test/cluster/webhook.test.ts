import { afterAll, beforeAll, describe, test, vi } from 'vitest';
import { parameter, PATIENCE, Release, run, WEBHOOK_TOKEN } from './support/release.ts';
import { SERVICES } from './support/services.ts';

const release = new Release('webhook');
const target = `notify_webhook:${release.name}`;
const endpoint = `http://docai-eventsource-svc.${release.name}.svc:12000/minio`;

const host = new URL(SERVICES.S3_ENDPOINT);
host.username = SERVICES.AWS_ACCESS_KEY_ID;
host.password = SERVICES.AWS_SECRET_ACCESS_KEY;
const mc = (...words: string[]) => run('mc', ['--json', ...words], { MC_HOST_test: host.href });

beforeAll(async () => {
  await release.install({
    'events.source': 'webhook',
    'events.webhook.existingSecret': 'docai-webhook',
    'textClassification.enable': false,
    'signatureDetection.enable': false,
    'fieldExtraction.enable': false,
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
  await release.remove();
  await mc('admin', 'config', 'reset', 'test', target);
});

describe.concurrent('events by webhook', () => {
  const KEYS = ["dir/é a+b 100% %2F it's.txt", '{{workflow.name}} $(HOME).txt'];
  test.for(KEYS)('the key %s arrives with its exact name, and without any credential', async (key, { expect }) => {
    await release.put(key, 'Sent by webhook.');
    const workflow = await release.ended(key);

    expect(await release.row(key)).toMatchObject({ file_path: key, status: 'complete' });
    expect(parameter(workflow, 'file')).toBe(key.replace(/[{}$']/g, '?'));
    const everything = JSON.stringify(workflow) + Buffer.from(parameter(workflow, 'minio_data'), 'base64').toString();
    for (const secret of [WEBHOOK_TOKEN, SERVICES.AWS_ACCESS_KEY_ID, SERVICES.AWS_SECRET_ACCESS_KEY]) {
      expect(everything).not.toContain(secret);
    }
  });

  test('a request with the wrong token is turned away', async ({ expect }) => {
    const request = `fetch('${endpoint}', { method: 'POST', headers: { authorization: 'Bearer wrong' }, body: '{}' })`;
    const script = `${request}.then((response) => console.log(response.status))`;
    expect(await release.kubectl('exec', 'deployment/docai-controller', '--', 'node', '-e', script)).toBe('401\n');
  });
});
