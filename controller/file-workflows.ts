import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import type { DocumentKey } from '../core/document.ts';
import type { Settings } from '../core/settings.ts';
import type { WatchState } from './watch.ts';
import type { WorkflowApi } from './workflow-api.ts';
import { hasEnded, UNSEEN_LIMIT_MS, type Workflow } from './workflow.ts';

/** With its random end, a name must fit a label. */
const LONGEST_PREFIX = 56;

interface Dependencies {
  settings: Settings;
  api: Pick<WorkflowApi, 'createForFile'>;
  state: Pick<WatchState, 'synced'>;
}

/** Starts the Workflows of single files, as the Sensor does with `dispatch: per-file`, and knows how many more would not wait. */
export class FileWorkflows {
  readonly #dependencies: Dependencies;
  /** By name: until when each counts, which is for good once the watch has shown it. */
  readonly #unfinished = new Map<string, number>();

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  observe(workflow: Workflow, deleted: boolean): void {
    if (deleted || hasEnded(workflow)) this.#unfinished.delete(workflow.name);
    else if (workflow.minioData) this.#unfinished.set(workflow.name, Infinity);
  }

  get room(): number {
    const { settings, state } = this.#dependencies;
    if (!settings.fileWorkflows.template || !state.synced) return 0;
    for (const [name, until] of this.#unfinished) if (until < performance.now()) this.#unfinished.delete(name);
    return Math.max(0, settings.fileWorkflows.atOnce - this.#unfinished.size);
  }

  async start({ bucket, path, hash }: DocumentKey): Promise<void> {
    const { settings, api } = this.#dependencies;
    const template = settings.fileWorkflows.template!;
    const prefix = `${template}-${posix.basename(path)}`.toLowerCase().replace(/[^a-z0-9]+/g, '-');
    const name = `${prefix.slice(0, LONGEST_PREFIX).replace(/-$/, '')}-${randomBytes(3).toString('hex')}`;
    const event = { notification: [{ s3: { bucket: { name: bucket }, object: { key: path, eTag: hash } } }] };
    this.#unfinished.set(name, performance.now() + UNSEEN_LIMIT_MS);
    await api.createForFile({
      name,
      template,
      // No brace or dollar gets through: Argo and Kubernetes would evaluate them.
      file: path.replace(/[^\p{L}\p{N}\p{M} ._/+%,()=@#-]/gu, '?'),
      minioData: Buffer.from(JSON.stringify(event)).toString('base64'),
      tableName: settings.tableName,
    });
  }
}
