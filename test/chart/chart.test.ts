import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folders.ts';
import { EVERY_OPTION, objectsIn, render } from './render.ts';

interface Container {
  env: { name: string; value?: string }[];
  resources: { limits: { memory: string } };
}

const objectsWith = async (values: string) => objectsIn(await render('dev.yaml', '--set', values));

test('placement, the image and the instance id reach everything that makes a pod', async () => {
  const objects = objectsIn(await render('dev.yaml', ...EVERY_OPTION));
  const ofKind = (pattern: RegExp) => objects.filter(({ kind }) => pattern.test(kind));
  const makers = [
    ...ofKind(/^(Deployment|Pod|Job|CronWorkflow|Event|Sensor)/),
    ...ofKind(/^WorkflowTemplate/).filter(({ spec }) => spec.entrypoint),
  ];
  expect(makers).toHaveLength(13);
  for (const maker of makers)
    expect(JSON.stringify(maker)).toMatch(/"pool":"documents".*"operator":"Exists".*"name":"pull"/);
  expect([...new Set(JSON.stringify(objects).match(/(?<="image":")[^"]+/g))]).toEqual([
    `mirror.example.com/localhost/docai:dev@sha256:${'0'.repeat(64)}`,
  ]);
  for (const { metadata } of ofKind(/Workflow/))
    expect(metadata.labels['workflows.argoproj.io/controller-instanceid']).toBe('blue');
});

test('the EventBus asks for the one version that every installation of Argo Events lists', async () => {
  const objects = objectsIn(await render('prod.yaml'));
  expect(objects.find(({ kind }) => kind === 'EventBus').spec.jetstream.version).toBe('latest');
});

test.for([
  [false, ['init', 'wait']],
  [true, ['supervisor']],
] as const)('with initlessPods=%s, every pod patch secures %j and names no other container', async ([given, names]) => {
  const patches = (await objectsWith(`workflows.initlessPods=${given}`)).flatMap(
    ({ spec }) => (spec?.workflowSpec ?? spec)?.podSpecPatch ?? [],
  );
  expect(patches).toHaveLength(3);
  for (const patch of patches) {
    const { initContainers = [], containers } = JSON.parse(patch);
    expect([...initContainers, ...containers]).toMatchObject(
      names.map((name) => ({ name, securityContext: { allowPrivilegeEscalation: false } })),
    );
  }
});

test.for([
  ['batches.jobs=1', '1 in 3072Mi', '1 in 3072Mi', '1 in 3072Mi'],
  ['batches.jobs=2', '1 in 3072Mi', '2 in 5520Mi', '1 in 3072Mi'],
  ['textExtraction.parserMemory=4GiB,maxFileSize=1048576,web.jobs=2', '1 in 4722Mi', '1 in 4722Mi', '2 in 8820Mi'],
  ['batches.jobs=2,textExtraction.resources.limits.memory=5G', '1 in 5G', '2 in 5G', '1 in 3072Mi'],
  ['textExtraction.resources.limits.memory=350Mi', '1 in 350Mi', '1 in 350Mi', '1 in 3072Mi'],
])('with %s, the parsers of a file, a batch and the web server are %s, %s and %s', async ([values, ...expected]) => {
  const objects = await objectsWith(`${values},web.enable=true,web.authProxy=true`);
  const specOf = (name: string, kind: string) =>
    objects.find((object) => object.metadata.name === name && object.kind === kind).spec;
  const [ofFile, ofBatch] = specOf('docai-extract-text-template', 'WorkflowTemplate').templates;
  const containers: Container[] = [
    ofFile.container,
    ofBatch.container,
    specOf('docai-web', 'Deployment').template.spec.containers[0],
  ];
  const parsers = containers.map(
    ({ env, resources }) => `${env.find(({ name }) => name === 'DOCAI_JOBS')?.value} in ${resources.limits.memory}`,
  );
  expect(parsers).toEqual(expected);
});

test('the token of the events is one that Kubernetes fills in, unless the user names another or needs none', async () => {
  const tokensWith = async (values: string) => {
    const objects = await objectsWith(values);
    const ofKind = (wanted: string) => objects.find(({ kind }) => kind === wanted);
    const { env } = ofKind('Deployment').spec.template.spec.containers[0];
    return [
      ofKind('Secret')?.metadata.name,
      env.find(({ name }: { name: string }) => name === 'DOCAI_EVENTS_TOKEN')?.valueFrom.secretKeyRef.name,
      ofKind('Sensor').spec.triggers[0].template.http?.secureHeaders[0].valueFrom.secretKeyRef.name,
    ];
  };
  expect(await tokensWith('logLevel=info')).toEqual(Array(3).fill('docai-events-token'));
  expect(await tokensWith('dispatch=batched,controller.existingSecret=mine')).toEqual([undefined, 'mine', 'mine']);
  expect(await tokensWith('dispatch=per-file')).toEqual([undefined, undefined, undefined]);
});

test('a large number in a values file reaches the pods in full', async () => {
  const file = join(temporaryFolder({ 'values.yaml': 'maxFileSize: 209715200' }), 'values.yaml');
  expect(await render('dev.yaml', '-f', file)).toContain('{ name: DOCAI_MAX_FILE_SIZE, value: "209715200" }');
});

test.for([
  ['bucket=', 'Set bucket'],
  ['clickhouse.url=http://ann:secret@db:8123', 'Credentials go in clickhouse.existingSecret'],
  ['events.source=webhook', 'needs events.webhook.existingSecret'],
  ['textClassification.labels[0].description=x', 'needs a name'],
  ['web.enable=true', 'needs web.existingSecret'],
  ['textExtraction.enabled=false', "additional properties 'enabled' not allowed"],
  ['batches.jobs=2,indexing.resources.limits.memory=3Gi', '2 parsers of 2GiB do not fit the memory limit 3Gi'],
  ['maxFileSize=big', 'big is not a size'],
  ['tableName=my-docs', 'tableName must be'],
])('%s stops the install and names the fix', async ([value, message]) => {
  await expect(render('dev.yaml', '--set', value!)).rejects.toThrow(message);
});
