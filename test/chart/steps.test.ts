import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { packageFile } from '../../core/package-files.ts';
import { readSettings } from '../../core/settings.ts';
import { loadSteps } from '../../pipeline/load-steps.ts';
import { valuesSchema } from '../../scripts/chart/schema.ts';
import { chartSteps } from '../../scripts/chart/steps.ts';
import { chartValues } from '../../scripts/chart/values.ts';
import { BUILT_IN_STEPS } from '../../steps/index.ts';
import type { Step } from '../../steps/step.ts';
import { temporaryFolder } from '../support/folders.ts';
import { PAGE_COUNT, pluginFiles } from '../support/plugins.ts';
import { objectsIn, render } from './render.ts';

type Objects = ReturnType<typeof objectsIn>;

const templatesOf = (objects: Objects, name: string) =>
  objects.find(({ kind, metadata }) => kind === 'WorkflowTemplate' && metadata.name === name).spec.templates;
const dagOf = (objects: Objects, name: string) =>
  Object.fromEntries(
    templatesOf(objects, name)[0].dag.tasks.map(({ name, depends }: Record<string, string>) => [name, depends]),
  );
const rowOutputsOf = (objects: Objects) =>
  templatesOf(objects, 'docai')
    .at(-1)
    .outputs.parameters.map(({ name }: { name: string }) => name);
const variablesOf = (env: { name: string; value?: string }[]) =>
  Object.fromEntries(env.map(({ name, value }) => [name, value]));
const hasEnded = (task: string) =>
  `(${['Succeeded', 'Skipped', 'Failed', 'Errored', 'Omitted'].map((phase) => `${task}.${phase}`).join(' || ')})`;

test("the DAG's tasks and outputs keep their names", async () => {
  const objects = objectsIn(await render('dev.yaml'));
  expect(dagOf(objects, 'docai')).toMatchObject({
    'check-database': 'extract-minio-data',
    'create-or-find-row': 'check-database',
    'text-extraction': 'create-or-find-row',
    classification: 'text-extraction',
    'signature-recognition': 'create-or-find-row',
    indexing: 'text-extraction',
  });
  const states = ['text-extraction', 'text-classification', 'signature-recognition', 'indexing'];
  expect(rowOutputsOf(objects).slice(0, 5)).toEqual(['row_id', ...states.map((name) => `${name}-state`)]);
});

test('a plugin in the values gets its task in both DAGs, and its pods are told what Argo is told', async () => {
  const source = `// {{workflow.name}} $(HOME)\n${PAGE_COUNT}`;
  const objects = objectsIn(
    await render(
      'dev.yaml',
      ...['--set-file', `plugins.page-count.source=${pluginFiles(source)}`],
      ...['--set', 'plugins.page-count.needs={text-extraction},plugins.page-count.timeoutSeconds=9'],
      ...[
        '--set',
        'plugins.last.path=/own/last.mjs,plugins.last.after={page-count,off},plugins.last.existingSecret=keys',
      ],
      ...['--set', 'plugins.off.path=/own/off.mjs,plugins.off.enable=false'],
    ),
  );
  expect(dagOf(objects, 'docai')).toMatchObject({
    'page-count': 'text-extraction',
    last: `create-or-find-row && ${hasEnded('page-count')}`,
  });
  expect(dagOf(objects, 'docai')).not.toHaveProperty('off');
  expect(dagOf(objects, 'docai-batch')).toMatchObject({
    'page-count': 'text-extraction',
    last: `together && ${hasEnded('page-count')} && ${hasEnded('off')}`,
  });
  expect(rowOutputsOf(objects)).toContain('page-count-state');
  expect(objects.filter((object) => JSON.stringify(object).includes('$(HOME)'))).toMatchObject([
    { kind: 'ConfigMap', data: { 'page-count.mjs': source } },
  ]);

  const [{ container }] = templatesOf(objects, 'docai-plugin-page-count-template');
  expect(container.volumeMounts).toContainEqual({ name: 'plugins', mountPath: '/etc/docai/plugins', readOnly: true });
  const settings = await loadSteps(readSettings(variablesOf(container.env)));
  expect(settings).toMatchObject({ disabledSteps: ['off'], parser: { pluginTimeoutSeconds: 9 } });
  expect(settings.graph.find('page-count')).toMatchObject({
    needs: ['text-extraction'],
    plugin: { path: '/etc/docai/plugins/page-count.mjs' },
  });
  expect(objects.filter((object) => JSON.stringify(object).includes('"keys"'))).toMatchObject([
    { metadata: { name: 'docai-plugin-last-template' } },
  ]);
});

test("the pod of a small batch has the built-in steps' Secrets, and takes no plugin and no step that needs more memory", async () => {
  const values = [
    'fieldExtraction.existingSecret=llm,indexing.parserMemory=4GiB,opensearch.url=https://search:9200',
    'plugins.mine.path=/mine.mjs,plugins.mine.existingSecret=keys',
  ];
  const objects = objectsIn(await render('dev.yaml', '--set', values.join()));
  const { container } = templatesOf(objects, 'docai-batch').at(-1);
  expect(container.envFrom).toEqual([{ secretRef: { name: 'llm' } }]);
  expect(variablesOf(container.env)).toHaveProperty('S3_ENDPOINT');
  expect(variablesOf(container.env)).not.toHaveProperty('OPENSEARCH_URL');
  const { env } = objects.find(({ kind }) => kind === 'Deployment').spec.template.spec.containers[0];
  const sharing = variablesOf(env).DOCAI_ONE_POD_STEPS!.split(',');
  expect(['field-extraction', 'indexing', 'mine'].filter((step) => sharing.includes(step))).toEqual([
    'field-extraction',
  ]);
});

test('a new built-in step needs no change to the templates or the values', () => {
  const chart = temporaryFolder();
  cpSync(packageFile('helm/docai'), chart, { recursive: true });
  const added = { name: 'word-count', needs: ['text-extraction', 'classification'] } as unknown as Step;
  const steps = chartSteps(chartValues(), [...BUILT_IN_STEPS, added]);
  writeFileSync(join(chart, 'files/steps.yaml'), stringify(steps));
  writeFileSync(join(chart, 'values.schema.json'), JSON.stringify(valuesSchema(chartValues(), steps)));

  const words = [
    'template',
    'docai',
    chart,
    '-f',
    packageFile('charts-values/dev.yaml'),
    '--set',
    'wordCount.deadlineSeconds=77',
  ];
  const objects = objectsIn(execFileSync('helm', words, { encoding: 'utf8' }));
  for (const dag of ['docai', 'docai-batch'])
    expect(dagOf(objects, dag)['word-count']).toBe('text-extraction && classification');
  expect(rowOutputsOf(objects)).toContain('word-count-state');
  const [{ activeDeadlineSeconds, container }] = templatesOf(objects, 'docai-word-count-template');
  expect(activeDeadlineSeconds).toBe(77);
  expect(variablesOf(container.env).DOCAI_ENABLED_STEPS).toMatch(/,word-count$/);
  expect(variablesOf(container.env)).not.toHaveProperty('AWS_SECRET_ACCESS_KEY');
});

test.for([
  ['plugins.a.needs={indexing}', 'Give plugins.a either source'],
  ['plugins.a.path=/a.mjs,plugins.a.needs={ocr}', 'plugins.a waits for ocr, which is no step'],
  ['plugins.a.path=/a.mjs,plugins.a.needs={b},plugins.b.path=/b.mjs,plugins.b.after={a}', 'in a cycle'],
  ['plugins.text-classification.path=/a.mjs', 'is taken by docai itself'],
  ['plugins.My_Step.path=/a.mjs', "'My_Step' does not match pattern"],
  ['plugins.a.path=/$(HOME).mjs', 'does not match pattern'],
  ['controller.monitoredTasks={ocr}', 'controller.monitoredTasks has ocr, which is no step'],
])('%s stops the install and names the fix', async ([value, message]) => {
  await expect(render('dev.yaml', '--set', value!)).rejects.toThrow(message);
});

test('every pod of a step has a deadline, without which Kubernetes refuses it, and a limit of memory', async () => {
  const objects = objectsIn(await render('dev.yaml'));
  const pods = objects
    .flatMap(({ kind, spec }) => (kind === 'WorkflowTemplate' ? spec.templates : []))
    .filter(({ container }) => container?.command[1] === 'step');
  expect(pods.length).toBeGreaterThan(BUILT_IN_STEPS.length);
  const unbounded = pods.filter((pod) => !(pod.activeDeadlineSeconds > 0 && pod.container.resources.limits?.memory));
  expect(unbounded.map(({ name }) => name)).toEqual([]);
});

test('the hand-off follows every step, and only the pods that post get its address and its secret', async () => {
  const values = 'handOff.existingSecret=hooks,handOff.urlKey=url,plugins.mine.path=/mine.mjs';
  const objects = objectsIn(await render('dev.yaml', '--set', values));
  for (const template of ['docai', 'docai-batch'])
    for (const step of ['signature-recognition', 'field-extraction', 'mine'])
      expect(dagOf(objects, template)['hand-off']).toContain(hasEnded(step));
  const { env } = templatesOf(objects, 'docai-hand-off-template')[0].container;
  expect(env).toContainEqual({ name: 'DOCAI_HANDOFF_URL', valueFrom: { secretKeyRef: { name: 'hooks', key: 'url' } } });

  const controller = objects.find(({ kind }) => kind === 'Deployment').spec.template.spec.containers[0];
  const { DOCAI_ENABLED_STEPS, DOCAI_DECLARED_PLUGINS, ...others } = variablesOf(controller.env);
  expect(Object.keys(others).join()).not.toContain('HANDOFF');
  expect((await loadSteps(readSettings({ DOCAI_ENABLED_STEPS, DOCAI_DECLARED_PLUGINS }))).steps.at(-1)).toBe(
    'hand-off',
  );
  expect(await render('dev.yaml')).not.toMatch(/hand-?off/i);
});

test.each([
  ['handOff.url=https://erp/hooks', 'Set handOff.existingSecret'],
  ['handOff.existingSecret=hooks', 'either handOff.url or handOff.urlKey'],
  ['handOff.existingSecret=hooks,handOff.url=https://ada:pass@erp/hooks', 'no credentials'],
  ['handOff.existingSecret=hooks,handOff.url=https://erp/hooks?key', 'no query'],
  [
    'handOff.existingSecret=a,handOff.urlKey=b,networkPolicy.enable=true,networkPolicy.egress[0].ports[0].port=1',
    'handOffEgress',
  ],
])('%s stops the install', async (values, advice) => {
  await expect(render('dev.yaml', '--set', values)).rejects.toThrow(advice);
});
