import { gunzipSync } from 'node:zlib';
import { z } from 'zod';

export const LABELS = { batch: 'docai/batch', line: 'docai/line', run: 'docai/run' };
/** A Workflow that the watch has not shown by then was deleted before it could. */
export const UNSEEN_LIMIT_MS = 120_000;

const parameters = z.array(z.object({ name: z.string(), value: z.coerce.string().optional() })).default([]);
const time = z.coerce.date();

const node = z.object({
  displayName: z.string().default(''),
  type: z.string(),
  phase: z.string().default('Pending'),
  message: z.string().default(''),
  startedAt: time.nullish(),
  finishedAt: time.nullish(),
  children: z.array(z.string()).default([]),
  nodeFlag: z.object({ retried: z.boolean().optional() }).optional(),
  outputs: z.object({ parameters }).optional(),
});
const nodes = z.record(z.string(), node);

/** Past 1 MiB, Argo replaces the nodes by their gzip. */
const compressedNodes = z
  .string()
  .transform((packed): unknown => JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()))
  .pipe(nodes);

const workflow = z
  .object({
    metadata: z.object({
      name: z.string(),
      creationTimestamp: time,
      labels: z.record(z.string(), z.string()).default({}),
    }),
    spec: z.object({ arguments: z.object({ parameters }).optional() }),
    status: z
      .object({
        phase: z.string().default('Pending'),
        message: z.string().default(''),
        nodes: nodes.optional(),
        compressedNodes: compressedNodes.optional(),
        offloadNodeStatusVersion: z.string().optional(),
      })
      .prefault({}),
  })
  .transform(({ metadata, spec, status }) => ({
    name: metadata.name,
    createdAt: metadata.creationTimestamp,
    tableName: spec.arguments?.parameters.find(({ name }) => name === 'table_name')?.value,
    minioData: spec.arguments?.parameters.find(({ name }) => name === 'minio_data')?.value,
    batch: metadata.labels[LABELS.batch]
      ? { id: metadata.labels[LABELS.batch]!, line: metadata.labels[LABELS.line] ?? '' }
      : undefined,
    phase: status.phase,
    message: status.message,
    nodes: status.nodes ?? status.compressedNodes ?? {},
    /** The nodes are in Argo's own database, so their absence here does not mean that nothing ran. */
    offloaded: Boolean(status.offloadNodeStatusVersion),
  }));

export type Workflow = z.output<typeof workflow>;
export type WorkflowNode = z.output<typeof node>;

/** The part of an Argo Workflow that the controller reads. */
export function parseWorkflow(object: unknown): Workflow {
  return workflow.parse(object);
}

export function hasEnded({ phase }: Workflow): boolean {
  return phase === 'Succeeded' || phase === 'Failed' || phase === 'Error';
}
