import {
  CustomObjectsApi,
  KubeConfig,
  makeInformer,
  PatchStrategy,
  setHeaderOptions,
  type Informer,
  type KubernetesListObject,
  type KubernetesObject,
} from '@kubernetes/client-node';
import pTimeout from 'p-timeout';
import type { Settings } from '../core/settings.ts';
import type { StepName } from '../core/step-state.ts';
import { LABELS } from './workflow.ts';

const WORKFLOWS = { group: 'argoproj.io', version: 'v1alpha1', plural: 'workflows' };
const PAGE_SIZE = 200;
const REQUEST_TIMEOUT = { milliseconds: 60_000 };

export interface BatchWorkflow {
  name: string;
  template: string;
  id: string;
  line: string;
  run: string;
  steps: StepName[];
  /** Those of the steps that share one pod. */
  together: StepName[];
  tableName: string;
}

export interface FileWorkflow {
  name: string;
  template: string;
  /** The key, for people to read. */
  file: string;
  minioData: string;
  tableName: string;
}

/** The calls to Kubernetes: this release's Workflows, in one namespace. */
export class WorkflowApi {
  readonly #config = new KubeConfig();
  readonly #client: CustomObjectsApi;
  readonly #namespace: string;
  readonly #labelSelector: string;

  constructor({ namespace, workflowSelector }: Settings['controller']) {
    this.#config.loadFromDefault();
    this.#client = this.#config.makeApiClient(CustomObjectsApi);
    this.#namespace =
      namespace ?? this.#config.getContextObject(this.#config.getCurrentContext())?.namespace ?? 'default';
    this.#labelSelector = workflowSelector;
  }

  /** `onListed` tells that the API answered; the informer's own events do not. */
  informer(onListed: (workflows: KubernetesObject[]) => void): Informer<KubernetesObject> {
    const path = `/apis/${WORKFLOWS.group}/${WORKFLOWS.version}/namespaces/${this.#namespace}/${WORKFLOWS.plural}`;
    const list = async (): Promise<KubernetesListObject<KubernetesObject>> => {
      const listed = await this.#list();
      onListed(listed.items);
      return listed;
    };
    return makeInformer(this.#config, path, list, this.#labelSelector);
  }

  async unfinished(): Promise<KubernetesObject[]> {
    return (await this.#list(`${this.#labelSelector},workflows.argoproj.io/completed!=true`)).items;
  }

  /** The release's other resources of Argo's. */
  async resources(plural: 'workflowtemplates' | 'eventsources' | 'sensors'): Promise<KubernetesObject[]> {
    return (await this.#list(this.#labelSelector, plural)).items;
  }

  async deleteAll(): Promise<void> {
    const request = { ...WORKFLOWS, namespace: this.#namespace, labelSelector: this.#labelSelector };
    await pTimeout(this.#client.deleteCollectionNamespacedCustomObject(request), REQUEST_TIMEOUT);
  }

  /** It carries the batch's id, and no file's name. */
  createBatch({ name, template, id, line, run, steps, together, tableName }: BatchWorkflow): Promise<void> {
    const apart = steps.filter((step) => !together.includes(step));
    const parameters = {
      batch: id,
      table_name: tableName,
      ...(together.length > 0 && { together: together.join(',') }),
      ...Object.fromEntries(apart.map((step) => [step, 'true'])),
    };
    return this.#create(name, template, parameters, { [LABELS.batch]: id, [LABELS.line]: line, [LABELS.run]: run });
  }

  createForFile({ name, template, file, minioData, tableName }: FileWorkflow): Promise<void> {
    return this.#create(name, template, { file, minio_data: minioData, table_name: tableName });
  }

  /** Only if the Workflow is still at this version: `argo retry` may have reopened it. */
  async setMessage(name: string, resourceVersion: string | undefined, message: string): Promise<void> {
    const body = { metadata: { resourceVersion }, status: { message } };
    const patched = this.#client.patchNamespacedCustomObject(
      { ...WORKFLOWS, namespace: this.#namespace, name, body },
      setHeaderOptions('Content-Type', PatchStrategy.MergePatch),
    );
    await pTimeout(patched, REQUEST_TIMEOUT).catch((error: Error & { code?: number }) => {
      // Gone, or changed: a change has its own event.
      if (error.code !== 404 && error.code !== 409) throw error;
    });
  }

  async #create(
    name: string,
    template: string,
    parameters: Record<string, string>,
    labels: Record<string, string> = {},
  ): Promise<void> {
    // Argo adds the template's labels only later, and the watch must see it at once.
    const selected = this.#labelSelector
      .split(',')
      .map((term) => term.split('='))
      .filter((pair) => pair.length === 2);
    const body = {
      apiVersion: `${WORKFLOWS.group}/${WORKFLOWS.version}`,
      kind: 'Workflow',
      metadata: { name, labels: { ...(Object.fromEntries(selected) as object), ...labels } },
      spec: {
        workflowTemplateRef: { name: template },
        arguments: { parameters: Object.entries(parameters).map(([name, value]) => ({ name, value })) },
      },
    };
    await pTimeout(
      this.#client.createNamespacedCustomObject({ ...WORKFLOWS, namespace: this.#namespace, body }),
      REQUEST_TIMEOUT,
    );
  }

  async #list(
    labelSelector = this.#labelSelector,
    plural = WORKFLOWS.plural,
  ): Promise<KubernetesListObject<KubernetesObject>> {
    const items: KubernetesObject[] = [];
    let token: string | undefined;
    for (;;) {
      const request = {
        ...WORKFLOWS,
        namespace: this.#namespace,
        plural,
        labelSelector,
        limit: PAGE_SIZE,
        _continue: token,
      };
      // Custom objects are not deserialised, so the field keeps its name on the wire.
      const page = (await pTimeout(this.#client.listNamespacedCustomObject(request), REQUEST_TIMEOUT)) as {
        items: KubernetesObject[];
        metadata: { resourceVersion: string; continue?: string };
      };
      items.push(...page.items);
      token = page.metadata.continue;
      if (!token) return { items, metadata: page.metadata };
    }
  }
}
