import { expect, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { objectsIn, render } from './render.ts';

const QUEUE = 'https://sqs.eu-west-1.amazonaws.com/123456789012/docai';
const ROLE = 'eks.amazonaws.com/role-arn';

const renderWith = (values: Record<string, unknown>) =>
  render(
    'aws.yaml',
    ...Object.entries(values).flatMap(([name, value]) => ['--set-json', `${name}=${JSON.stringify(value)}`]),
  );
const objectsWith = async (values = {}) => objectsIn(await renderWith(values));

function controllerEnv(objects: ReturnType<typeof objectsIn>) {
  const { spec } = objects.find(({ kind, metadata }) => kind === 'Deployment' && metadata.name === 'docai-controller');
  const env: { name: string; value?: string }[] = spec.template.spec.containers[0].env;
  return Object.fromEntries(env.map(({ name, value }) => [name, value]));
}

test.for([
  ['sqs', QUEUE, true],
  ['none', undefined, false],
] as const)('with events.source=%s, nothing needs Argo Events or a key', async ([source, queue, alertsOfEvents]) => {
  const manifests = await renderWith({ 'events.source': source, monitoring: { serviceMonitor: true, alerts: true } });
  const objects = objectsIn(manifests);
  expect(objects.map(({ kind }) => kind).filter((kind) => /Event|Sensor/.test(kind))).toEqual([]);
  expect(manifests).not.toMatch(/AWS_ACCESS_KEY_ID|AWS_REGION|docai-sensor/);
  const { DOCAI_EVENT_SOURCE, DOCAI_SQS_QUEUE_URL } = controllerEnv(objects);
  expect([DOCAI_EVENT_SOURCE, DOCAI_SQS_QUEUE_URL]).toEqual([source, queue]);
  expect([manifests.includes('DocaiEventsMissed'), manifests.includes('DocaiSweepStale')]).toEqual([
    alertsOfEvents,
    true,
  ]);
});

test('each pod that reaches the bucket has an account with the role, and one account can have another', async () => {
  const manifests = await renderWith({
    serviceAccounts: { annotations: { [ROLE]: 'reader' }, annotationsOf: { web: { [ROLE]: 'writer' } } },
    web: { enable: true, authProxy: true },
    'workflows.deleteOnUninstall': false,
  });
  const accounts = objectsIn(manifests).filter(({ kind }) => kind === 'ServiceAccount');
  const roles = Object.fromEntries(accounts.map(({ metadata }) => [metadata.name, metadata.annotations[ROLE]]));
  expect(roles).toEqual({
    ...Object.fromEntries(['controller', 'doctor', 'steps', 'sweep'].map((name) => [`docai-${name}`, 'reader'])),
    'docai-web': 'writer',
  });
  expect(new Set(manifests.match(/(?<=serviceAccountName: )\S+/g))).toEqual(new Set(Object.keys(roles)));
});

test("egress rules let the pods reach Pod Identity's agent only when they have no keys", async () => {
  const networkPolicy = { enable: true, egress: [{ ports: [{ port: 443 }] }] };
  expect(await renderWith({ networkPolicy })).toContain('169.254.170.23/32');
  expect(await renderWith({ networkPolicy, 's3.existingSecret': 'keys' })).not.toContain('169.254');
});

test('prefixes and patterns reach the pods whole, with nothing for Argo or Kubernetes to evaluate', async () => {
  const exclude = ['a, b/', '~$(HOME)*', '{{workflow.name}}', 'say "no"\\'];
  const env = controllerEnv(await objectsWith({ prefixes: ['in/', 20240101], exclude }));
  expect(env.DOCAI_EXCLUDE).not.toMatch(/[${]/);
  expect(readSettings(env).filter).toEqual({ prefixes: ['in/', '20240101'], exclude });
});

test.for([
  [{ 'events.sqs.queueUrl': '' }, 'needs events.sqs.queueUrl'],
  [{ 'events.source': 'listen' }, 'works only with MinIO'],
  [{ 'events.source': 'listen', 's3.endpoint': 'http://minio:9000' }, 'Set s3.existingSecret'],
  [{ 'events.source': 'none', 'sweep.enable': false }, 'sweep.enable must be true'],
  [{ dispatch: 'per-file' }, 'cannot go with dispatch=per-file'],
] as const)('%j stops the install and names the fix', async ([values, message]) => {
  await expect(renderWith(values)).rejects.toThrow(message);
});
