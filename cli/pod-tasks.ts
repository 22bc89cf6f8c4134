import { z } from 'zod';
import { addressOf } from '../core/document.ts';
import { Failure, UsageError } from '../core/errors.ts';
import { leftOutBy } from '../core/file-filter.ts';
import type { Issue } from '../core/issues.ts';
import type { Log } from '../core/log.ts';
import { SETUP_TASKS, stateOutputOf, type PipelineSettings } from '../core/step-graph.ts';
import type { StepName } from '../core/step-state.ts';
import { queueJobs } from '../pipeline/lanes/batched-lane.ts';
import { dailyRunId } from '../pipeline/lanes/lane.ts';
import { dueSteps, withoutOutcome } from '../pipeline/plan.ts';
import type { RunnerDependencies } from '../pipeline/runner.ts';
import { writeHeartbeat } from '../store/heartbeats.ts';
import { stateOf } from '../store/states.ts';
import type { Store } from '../store/store.ts';

// The tasks of the Workflow: from Argo's parameters to a step, and from its result to Argo's outputs.
// Each loads only what it needs, because a pod pays for every import.

export interface PodOptions {
  minioData?: string;
  bucketName?: string;
  filePath?: string;
  rowId?: string;
  batch?: string;
  workflow?: string;
  retries: string;
}

interface PodContext {
  settings: PipelineSettings;
  log: Log;
  signal: AbortSignal;
}

export interface PodResult {
  outputs?: Record<string, string>;
  /** Ends the task as failed, with no retry. The row already says so. */
  final?: Issue;
}

export async function runPodTask(name: string, options: PodOptions, context: PodContext): Promise<PodResult> {
  if (name === 'extract-minio-data') return readEvent(options, context);
  if (name === 'check-database') {
    const { checkDatabase } = await import('../steps/check-database.ts');
    await usingStore(context, (store) => checkDatabase(store, context.settings));
    return {};
  }
  if (name === 'create-or-find-row') return findRow(options, context);
  const { graph } = context.settings;
  if (options.batch === undefined && graph.find(name)) return runOnFile(name, options, context);
  const steps = name.split(',');
  if (options.batch !== undefined && steps.every((step) => graph.find(step)))
    return runOnBatch(steps, options, context);
  throw new UsageError(`There is no step "${name}". The steps are ${[...SETUP_TASKS, ...graph.names].join(', ')}.`);
}

function required<Value>(flag: string, what: string, schema: z.ZodType<Value>, given: unknown): Value {
  const parsed = schema.safeParse(given);
  if (!parsed.success) throw new UsageError(`This step needs ${flag} with ${what}.`);
  return parsed.data;
}

async function usingStore<Result>({ settings }: PodContext, use: (store: Store) => Promise<Result>): Promise<Result> {
  return (await import('../pipeline/with-store.ts')).withStore(settings, use);
}

async function readEvent(options: PodOptions, { log }: PodContext): Promise<PodResult> {
  const { extractMinioData } = await import('../steps/extract-minio-data.ts');
  const event = extractMinioData(required('--minio-data', 'the notification', z.string(), options.minioData));
  log.info({ file: addressOf(event) }, 'event read');
  return {
    outputs: {
      bucket_name: event.bucket,
      file_path: Buffer.from(event.path).toString('base64url'),
      file_hash: event.hash,
    },
  };
}

async function findRow(options: PodOptions, context: PodContext): Promise<PodResult> {
  const { settings, log } = context;
  const location = {
    bucket: required('--bucket-name', "the bucket's name", z.string().min(1), options.bucketName),
    path: Buffer.from(
      required('--file-path', 'the key as base64url', z.base64url().min(1), options.filePath),
      'base64url',
    ).toString(),
  };
  const { createOrFindRow } = await import('../steps/create-or-find-row.ts');
  const source = new (await import('../sources/sources.ts')).Sources(settings);
  const isLeftOut = leftOutBy(settings.filter)(location);
  const document = await usingStore(context, async (store) => {
    const found = isLeftOut
      ? undefined
      : createOrFindRow(location, { store, source, settings, workflow: options.workflow });
    const noted = writeHeartbeat(store, { kind: 'event', bucket: location.bucket, figures: {} });
    return (await Promise.all([found, noted]))[0];
  });
  log.info(
    { file: addressOf(location), id: document?.id },
    document ? 'row found' : isLeftOut ? 'left out' : 'no file there',
  );

  const due = document ? dueSteps(document, settings) : [];
  const outcomes = settings.steps.map((step) => document?.outcomes[step]);
  const states = settings.graph.steps.map((step) => {
    const state = due.includes(step.name) ? 'Pending' : (document?.outcomes[step.name]?.state ?? 'Skipped');
    return [stateOutputOf(step), state] as const;
  });
  return {
    outputs: { row_id: document?.id ?? '', ...Object.fromEntries(states) },
    final: due.length === 0 ? outcomes.find((outcome) => outcome?.refusal)?.refusal : undefined,
  };
}

async function usingRunner(
  options: PodOptions,
  context: PodContext,
  use: (dependencies: RunnerDependencies) => Promise<PodResult>,
): Promise<PodResult> {
  const attempt = required('--retries', 'a number', z.coerce.number().int().min(0), options.retries) + 1;
  const { withRunner } = await import('../pipeline/with-runner.ts');
  return usingStore(context, (store) =>
    withRunner({ ...context, store }, (dependencies) =>
      use({ ...dependencies, pod: { workflow: options.workflow, attempt } }),
    ),
  );
}

async function runOnBatch(steps: StepName[], options: PodOptions, context: PodContext): Promise<PodResult> {
  const batch = required('--batch', "a batch's id", z.hex().min(1), options.batch);
  const { runBatchSteps } = await import('../pipeline/lanes/batch-step.ts');
  return usingRunner(options, context, async (dependencies) => {
    await runBatchSteps(steps, batch, dependencies);
    context.log.info({ batch }, 'step ended');
    return {};
  });
}

async function runOnFile(step: StepName, options: PodOptions, context: PodContext): Promise<PodResult> {
  const id = required('--row-id', "a document's id", z.guid(), options.rowId);
  const { settings, log } = context;
  const { runSteps } = await import('../pipeline/runner.ts');

  return usingRunner(options, context, async (dependencies) => {
    const document = await stateOf(dependencies.store, id);
    // The row may yet come, since another replica can lag behind the one that create-or-find-row wrote to.
    if (!document) throw new Failure('store-unavailable', `There is no row with the id ${id}.`);
    const [missing] = withoutOutcome(document, settings.graph.needsOf(step));
    // Argo starts a step only after those that it needs, so their results are on their way to this replica.
    if (missing && document.isCurrent && !document.outcomes[step])
      throw new Failure('store-unavailable', `The result of ${missing} is not in ClickHouse yet.`);

    const { stored } = await runSteps(document, dueSteps(document, { ...settings, steps: [step] }), dependencies, {
      // A Workflow has one row, so the files inside this one go on as a batch.
      onChildren: (jobs) => queueJobs(dependencies.store, jobs, dailyRunId('events'), 'fresh'),
    });
    const { end, reports } = await stored;
    const [file, report] = [addressOf(document), reports[0]];
    if (end === 'changed') log.info({ file }, 'the file was overwritten or deleted, which has its own event');
    else log.info({ file, state: report?.state }, report ? 'step ended' : 'nothing to do');
    return { final: report ? report.issue : document.outcomes[step]?.refusal };
  });
}
