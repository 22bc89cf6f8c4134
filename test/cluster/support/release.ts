import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { CoreV1Api, CustomObjectsApi, KubeConfig } from '@kubernetes/client-node';
import pRetry from 'p-retry';
import { packageFile } from '../../../core/package-files.ts';
import { extractMinioData } from '../../../steps/extract-minio-data.ts';
import type { StoredDocument } from '../../../store/reports.ts';
import { minio, removeData, select, SERVICES, uniqueName } from './services.ts';

export interface ArgoWorkflow {
  metadata: { name: string; creationTimestamp: string; labels?: Record<string, string> };
  spec: { arguments: { parameters?: { name: string; value: string }[] } };
  status?: {
    phase?: string;
    message?: string;
    nodes?: Record<string, { displayName: string; type: string; phase: string; message?: string }>;
  };
}

export type Values = Record<string, string | number | boolean | { file: string }>;

export const PATIENCE = { timeout: 8 * 60_000, interval: 1500 };
export const BATCHED = { dispatch: 'batched' };
/** The schedule is the 29th of February, so that a test decides when it sweeps. */
export const SWEEP_BY_HAND = { 'sweep.enable': true, 'sweep.schedule': '0 0 29 2 *' };
export const TEXT_ALONE = {
  'textClassification.enable': false,
  'signatureDetection.enable': false,
  'indexing.enable': false,
  'fieldExtraction.enable': false,
};
export const WEBHOOK_TOKEN = 'token-that-no-workflow-may-hold';
const WORKFLOWS = { group: 'argoproj.io', version: 'v1alpha1', plural: 'workflows' };

const config = new KubeConfig();
config.loadFromDefault();
const core = config.makeApiClient(CoreV1Api);
const custom = config.makeApiClient(CustomObjectsApi);

export async function run(program: string, words: string[], env: Record<string, string> = {}) {
  return (await promisify(execFile)(program, words, { env: { ...process.env, ...env } })).stdout;
}

export const parameter = (workflow: ArgoWorkflow, name: string) =>
  workflow.spec.arguments.parameters?.find((given) => given.name === name)?.value ?? '';

export const hasEnded = ({ status }: ArgoWorkflow) => /Succeeded|Failed|Error/.test(status?.phase ?? '');

const patiently = <Result>(attempt: () => Promise<Result>) =>
  pRetry(attempt, { retries: Infinity, factor: 1, minTimeout: 1000, maxRetryTime: PATIENCE.timeout });

const nodesOf = (workflow: ArgoWorkflow) => Object.values(workflow.status?.nodes ?? {});

/** One entry for each pod, so a task that was tried twice appears twice. */
export const tasksRun = (workflow: ArgoWorkflow) =>
  nodesOf(workflow)
    .filter(({ type }) => type === 'Pod')
    .map(({ displayName }) => displayName.replace(/\(\d+\)$/, ''))
    .sort();

export const SETUP_TASKS = ['check-database', 'create-or-find-row', 'extract-minio-data'];

/** The chart with the dev values, in a namespace, on a bucket and in a database of its own, all of one name. */
export class Release {
  readonly name: string;
  /** The folder that holds helm/docai and charts-values. */
  checkout = packageFile('.');
  #values: Values = {};

  constructor(purpose: string) {
    this.name = uniqueName(purpose);
  }

  async install(values: Values = {}, prepare?: () => Promise<unknown>) {
    const namespace = this.name;
    if (!(await minio.bucketExists(this.name))) await minio.makeBucket(this.name);
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await core.createNamespace({ body: { metadata: { name: namespace, labels } } });
    const secrets = {
      'docai-s3': { accessKey: SERVICES.AWS_ACCESS_KEY_ID, secretKey: SERVICES.AWS_SECRET_ACCESS_KEY },
      'docai-clickhouse': { username: SERVICES.CLICKHOUSE_USER, password: SERVICES.CLICKHOUSE_PASSWORD },
      'docai-webhook': { token: WEBHOOK_TOKEN },
      'docai-controller': { token: WEBHOOK_TOKEN },
    };
    for (const [name, stringData] of Object.entries(secrets)) {
      await core.createNamespacedSecret({ namespace, body: { metadata: { name }, stringData } });
    }
    await prepare?.();
    await this.upgrade({ bucket: this.name, 'clickhouse.database': this.name, 'sweep.enable': false, ...values });
  }

  /** The same, with hand-offs to this receiver. */
  installFor({ url, secret }: { url: string; secret: string }, values: Values) {
    const body = { metadata: { name: 'docai-hand-off' }, stringData: { secret } };
    return this.install({ 'handOff.url': url, 'handOff.existingSecret': body.metadata.name, ...values }, () =>
      core.createNamespacedSecret({ namespace: this.name, body }),
    );
  }

  async upgrade(values: Values) {
    this.#values = { ...this.#values, ...values };
    await run('helm', [
      ...['upgrade', '--install', 'docai', join(this.checkout, 'helm/docai'), '--namespace', this.name],
      ...['--values', join(this.checkout, 'charts-values/dev.yaml')],
      ...Object.entries(this.#values).flatMap(([name, value]) =>
        typeof value === 'object' ? ['--set-file', `${name}=${value.file}`] : ['--set', `${name}=${value}`],
      ),
    ]);
    await this.kubectl('rollout', 'status', 'deployment/docai-controller', '--timeout=5m');
  }

  async remove() {
    await core.deleteNamespace({ name: this.name });
    await removeData(this.name);
  }

  kubectl(...words: string[]) {
    return run('kubectl', ['--namespace', this.name, ...words]);
  }

  /** The EventSource and the Sensor subscribe some time after their pods are ready. */
  async waitForEvents(isPerFile = this.#values.dispatch === 'per-file') {
    const probe = uniqueName('probe');
    const looks = `SELECT 1 FROM \`${this.name}\`.documents_observations WHERE file_path = '${probe}'`;
    await patiently(async () => {
      if ((await (isPerFile ? this.workflows(probe) : select(looks))).length > 0) return;
      await minio.removeObject(this.name, probe);
      throw new Error('No event has arrived yet.');
    });
    // Each would cost three pods.
    const names = (await this.workflows(probe)).map(({ metadata }) => metadata.name);
    if (names.length > 0) await this.kubectl('delete', 'workflows', ...names);
  }

  put(key: string, content: string | Buffer) {
    return minio.putObject(this.name, key, Buffer.from(content));
  }

  /** The Workflows about a key, oldest first. */
  async workflows(key?: string) {
    const { items } = await custom.listNamespacedCustomObject({ ...WORKFLOWS, namespace: this.name });
    return (items as ArgoWorkflow[])
      .filter(
        (workflow) =>
          key === undefined ||
          (parameter(workflow, 'minio_data') && extractMinioData(parameter(workflow, 'minio_data')).path === key),
      )
      .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp));
  }

  /** Waits until the key has had this many Workflows and all have ended, and gives the last. */
  ended(key: string, count = 1) {
    return patiently(async () => {
      const workflows = await this.workflows(key);
      const ended = workflows.filter(hasEnded).length;
      if (ended !== count) throw new Error(`${ended} Workflows of ${key} have ended, not ${count}.`);
      return workflows.at(-1)!;
    });
  }

  async batches() {
    return (await this.workflows()).filter(({ metadata }) => metadata.labels?.['docai/batch']);
  }

  async isIdle() {
    return (await this.workflows()).every(hasEnded);
  }

  /** Starts a Workflow as an operator would, with no event. */
  async submit(key: string) {
    const event = { notification: [{ s3: { bucket: { name: this.name }, object: { key } } }] };
    const minioData = Buffer.from(JSON.stringify(event)).toString('base64');
    await run('argo', ['submit', '-n', this.name, '--from', 'workflowtemplate/docai', '-p', `minio_data=${minioData}`]);
  }

  /** Argo Events replaces the Sensor's pod some time after an upgrade has changed it. */
  async upgradeSensor(values: Values) {
    const old = (await this.kubectl('get', 'pods', '-l', 'sensor-name=docai', '-o', 'name')).trim();
    await this.upgrade(values);
    await patiently(async () => {
      if (await this.kubectl('get', old, '--ignore-not-found')) throw new Error(`${old} is still there.`);
    });
  }

  /** Runs the CronWorkflow now, and gives what it printed. */
  async sweep() {
    const name = (
      await run('argo', ['submit', '-n', this.name, '--from', 'cronworkflow/docai-sweep', '-o', 'name'])
    ).trim();
    await this.kubectl('wait', `workflow/${name}`, '--for=condition=Completed', '--timeout=10m');
    return this.kubectl('logs', name, '--container', 'main');
  }

  docai(...words: string[]) {
    return this.kubectl('exec', 'deployment/docai-controller', '--', 'docai', ...words);
  }

  rows<Row>(columns: string) {
    return select<Row & { file_path: string }>(
      `SELECT file_path, ${columns} FROM \`${this.name}\`.documents ORDER BY file_path`,
    );
  }

  async statuses() {
    return Object.fromEntries(
      (await this.rows<{ status: string }>('status')).map((row) => [row.file_path, row.status]),
    );
  }

  async row(key: string, view = 'documents') {
    const rows = await select<Record<string, string>>(`SELECT * FROM \`${this.name}\`.${view}`);
    const row = rows.find(({ file_path }) => file_path === key);
    return row && ({ ...row, metadata: JSON.parse(row.metadata!) } as StoredDocument);
  }
}
