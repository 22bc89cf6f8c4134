// A release as in production: two buckets, TLS, the web pages, and a second release beside it.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { docai } from '../support/docai.ts';
import { BATCHED, PATIENCE, Release, run, SWEEP_BY_HAND, WEBHOOK_TOKEN } from './support/release.ts';
import { minio, removeData, select, SERVICES } from './support/services.ts';
import { servicesOverTls } from './support/tls.ts';

const release = new Release('operator');
const [SECOND, NEIGHBOURS] = [`${release.name}-2`, `${release.name}-3`];
const tls = await servicesOverTls();
const WAIT = { ...PATIENCE, timeout: 6 * 60_000 };
const FEW_PODS = {
  'textClassification.enable': false,
  'signatureDetection.enable': false,
  'fieldExtraction.enable': false,
};

const helm = (...words: string[]) => run('helm', [...words, '--namespace', release.name]);
const completeIn = async (table: string) =>
  (
    await select<{ file: string }>(
      `SELECT concat(bucket, '/', file_path) AS file FROM \`${release.name}\`.${table} WHERE status = 'complete' ORDER BY file`,
    )
  ).map(({ file }) => file);

async function web(path: string, init: RequestInit = {}) {
  const address = await release.kubectl('get', 'service/docai-web', '-o', 'jsonpath={.spec.clusterIP}');
  return fetch(`http://${address}${path}`, { headers: { authorization: `Bearer ${WEBHOOK_TOKEN}` }, ...init });
}

beforeAll(async () => {
  for (const bucket of [SECOND, NEIGHBOURS]) await minio.makeBucket(bucket);
  await release.install(
    {
      ...{
        ...BATCHED,
        ...FEW_PODS,
        ...SWEEP_BY_HAND,
        'extraBuckets[0]': SECOND,
        'controller.existingSecret': 'docai-controller',
      },
      ...{ 's3.endpoint': tls.s3, 'clickhouse.url': tls.clickhouse, 'caCertificates.existingSecret': 'authority' },
      ...{ 'web.enable': true, 'web.existingSecret': 'docai-webhook', 'networkPolicy.enable': true },
    },
    () => release.kubectl('create', 'secret', 'generic', 'authority', `--from-file=ca.crt=${tls.authority}`),
  );
  const values = {
    ...BATCHED,
    ...FEW_PODS,
    bucket: NEIGHBOURS,
    tableName: 'other',
    'clickhouse.database': release.name,
    'sweep.enable': false,
    'indexing.enable': false,
    'eventBus.create': false,
    'eventBus.existingName': 'docai',
  };
  const set = Object.entries(values)
    .map((pair) => pair.join('='))
    .join();
  await helm(
    'install',
    'other',
    packageFile('helm/docai'),
    '--values',
    packageFile('charts-values/dev.yaml'),
    '--set',
    set,
  );
  await release.kubectl('wait', '--for=condition=Deployed', 'eventsources,sensors', '--all', '--timeout=5m');
});
afterAll(async () => {
  await release.remove();
  for (const bucket of [SECOND, NEIGHBOURS]) await removeData(bucket);
});

test('helm test finds both releases well, over TLS too, and their events arriving', async () => {
  const [ours, theirs] = await Promise.all(
    ['docai', 'other'].map((name) => helm('test', name, '--logs', '--timeout', '8m')),
  );
  expect(ours).toContain(`clickhouse: Version 26.7`);
  expect(ours).toContain(tls.clickhouse);
  expect(ours).toMatch(/ok +grants: /);
  expect(ours!.match(/A probe came through/g)).toHaveLength(2);
  expect(theirs).toMatch(/sensors: other-docai\n/);
});

test('without the authority, neither server is trusted', async () => {
  const env = { ...SERVICES, S3_ENDPOINT: tls.s3, CLICKHOUSE_URL: tls.clickhouse, DOCAI_BUCKETS: SECOND };
  const { code, stdout } = await docai(['doctor'], { env });
  expect([code, stdout.match(/Fix: Give its authority/g)?.length]).toEqual([1, 2]);
});

test('each release processes its own buckets, and the web pages upload, search and delete', async () => {
  await minio.putObject(SECOND, 'b.txt', 'The heron waits by the pond.');
  await minio.putObject(NEIGHBOURS, 'c.txt', 'The badger digs.');
  expect((await web('/api/documents', { headers: {} })).status).toBe(401);
  const { id } = JSON.parse(
    await (await web('/api/documents?name=a.txt', { method: 'POST', body: 'The walrus swims.' })).text(),
  );
  expect((await web('/api/documents?name=a.txt', { method: 'POST', body: 'Other bytes.' })).status).toBe(409);
  await expect.poll(() => completeIn('documents'), WAIT).toEqual([`${SECOND}/b.txt`, `${release.name}/uploads/a.txt`]);
  await expect.poll(() => completeIn('other'), WAIT).toEqual([`${NEIGHBOURS}/c.txt`]);

  expect(await (await web('/api/search?q=sea+mammal&limit=1')).json()).toMatchObject({ hits: [{ id }] });
  expect(await release.docai('search', 'walrus heron', '--bucket', SECOND)).toMatch(
    /^s3:.*b\.txt\n.*\*\*heron\*\*.*\n$/,
  );
  expect(await (await web(`/api/documents/${id}/original`)).text()).toBe('The walrus swims.');
  expect((await web(`/api/documents/${id}`, { method: 'DELETE' })).status).toBe(204);
  await expect(minio.statObject(release.name, 'uploads/a.txt')).rejects.toThrow();

  const controller = await release.kubectl('get', 'service/docai-controller', '-o', 'jsonpath={.spec.clusterIP}');
  await expect
    .poll(async () => (await fetch(`http://${controller}:8080/metrics`)).text(), WAIT)
    .toMatch(
      new RegExp(
        `docai_documents.bucket="${SECOND}",status="complete". 1[^]*docai_last_event_timestamp_seconds.bucket="${SECOND}"`,
      ),
    );
});

test('an uninstall leaves nothing behind, not even a Workflow that is under way', async () => {
  const workflowsOf = (name: string) =>
    release.kubectl('get', 'workflows', '-l', `docai/release=${name}`, '-o', 'name');
  await helm('uninstall', 'other');
  expect([await workflowsOf('other-docai'), await workflowsOf('docai')]).toEqual([
    '',
    expect.stringContaining('docai-batch'),
  ]);
  await release.submit('b.txt');
  await helm('uninstall', 'docai');
  const kinds = 'all,workflows,cronworkflows,workflowtemplates,eventbus,eventsources,sensors,roles,networkpolicies';
  await expect
    .poll(() => release.kubectl('get', kinds, '-o', 'name'), WAIT)
    .toBe('pod/docai-doctor\npod/other-docai-doctor\n');
});
