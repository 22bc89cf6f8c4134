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

const WORKFLOWS = { group: 'argoproj.io', version: 'v1alpha1', plural: 'workflows' };
const PAGE_SIZE = 200;
const REQUEST_TIMEOUT = { milliseconds: 60_000 };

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

  async #list(): Promise<KubernetesListObject<KubernetesObject>> {
    const items: KubernetesObject[] = [];
    let token: string | undefined;
    for (;;) {
      const request = {
        ...WORKFLOWS,
        namespace: this.#namespace,
        labelSelector: this.#labelSelector,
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
