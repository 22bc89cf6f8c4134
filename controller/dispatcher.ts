import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import type { FailureCode, Issue } from '../core/issues.ts';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import type { StepName } from '../core/step-state.ts';
import { settleBatch } from '../pipeline/lanes/settle-batch.ts';
import { Tally } from '../pipeline/tally.ts';
import { LINES, take, type Line, type QueueEntry } from '../store/queue.ts';
import { openBatches, writeRunRecords } from '../store/run-records.ts';
import type { Store } from '../store/store.ts';
import { BatchCutter } from './batch-cutter.ts';
import { attemptAt } from './step-states.ts';
import type { BatchWorkflow, WorkflowApi } from './workflow-api.ts';
import { hasEnded, type Workflow } from './workflow.ts';

const TICK_MS = 1000;
const SETTLE_EVERY_MS = 30_000;
/** A batch with no Workflow may just have been cut by a controller that is shutting down. */
const ORPHAN_SECONDS = 20;
/** A Workflow that the watch has not shown by then was deleted before it could. */
const UNSEEN_LIMIT_MS = 120_000;

const ABANDONED: Issue<FailureCode> = {
  code: 'abandoned',
  message: "The batch's Workflow was deleted, or could not be created.",
};

interface Dependencies {
  settings: PipelineSettings;
  store: Store;
  api: Pick<WorkflowApi, 'createBatch'>;
  log: Log;
}

/** Starts a Workflow for each batch, up to the limit, and settles those that end with work left. */
export class Dispatcher {
  readonly #dependencies: Dependencies;
  readonly #cutter: BatchCutter;
  readonly #running = new Map<string, { line: string; unseenSince?: number }>();
  /** Since the last settling. Undefined for one that was deleted. */
  #ended = new Map<string, Workflow | undefined>();
  #settledAt = -Infinity;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#cutter = new BatchCutter(dependencies.store, dependencies.settings.batches);
  }

  observe(workflow: Workflow, deleted: boolean): void {
    if (!workflow.batch) return;
    if (!deleted && !hasEnded(workflow)) return void this.#running.set(workflow.batch.id, workflow.batch);
    this.#running.delete(workflow.batch.id);
    this.#ended.set(workflow.batch.id, hasEnded(workflow) ? workflow : undefined);
  }

  /** `isReady` says that the Workflows are known and the tables are there. */
  async run(isReady: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      try {
        if (await isReady()) await this.tick();
        failures = 0;
      } catch (error) {
        this.#dependencies.log.warn({ cause: messageOf(error) }, 'batches cannot be dispatched; will try again');
        failures++;
      }
      await sleep(TICK_MS * Math.min(2 ** failures, 10), undefined, { signal }).catch(() => {});
    }
  }

  async tick(): Promise<void> {
    for (const [id, { unseenSince = Infinity }] of this.#running)
      if (performance.now() - unseenSince > UNSEEN_LIMIT_MS) this.#running.delete(id);
    if (this.#ended.size > 0 || performance.now() - this.#settledAt > SETTLE_EVERY_MS) await this.#settle();
    for (const line of LINES) {
      while (this.#hasRoomFor(line)) {
        const isBusy = [...this.#running.values()].some((batch) => batch.line === line);
        const entries = await this.#cutter.next(line, isBusy);
        if (entries.length === 0) break;
        await this.#start(entries, line);
      }
    }
  }

  /** One place is kept for fresh uploads that need no OCR. */
  #hasRoomFor(line: Line): boolean {
    const { atOnce } = this.#dependencies.settings.batches;
    const slow = [...this.#running.values()].filter((batch) => batch.line !== 'fresh');
    return this.#running.size < atOnce && (line === 'fresh' || slow.length < Math.max(1, atOnce - 1));
  }

  /** The records come first: whatever is lost after them, settling finds the batch by them. */
  async #start(entries: QueueEntry[], line: Line): Promise<void> {
    const { store, settings, api, log } = this.#dependencies;
    const id = randomBytes(6).toString('hex');
    const { run } = entries[0]!;
    const steps = settings.graph.names.filter((step) => entries.some(({ order }) => step in order));
    const workflow: BatchWorkflow = {
      name: `${settings.batches.template}-${id}`,
      template: settings.batches.template!,
      id,
      line,
      run,
      steps,
      tableName: settings.tableName,
    };
    const records = steps.map((step) => {
      const tally = new Tally({ run, batch: id, step, workflow: workflow.name });
      tally.expect(entries.filter(({ order }) => step in order).length);
      return tally.record();
    });
    await writeRunRecords(store, records);
    await take(store, entries, id);
    this.#running.set(id, { line, unseenSince: performance.now() });
    await api.createBatch(workflow);
    log.info({ workflow: workflow.name, run, line, files: entries.length }, 'batch started');
  }

  async #settle(): Promise<void> {
    const { store, settings, log } = this.#dependencies;
    const ended = new Map(this.#ended);
    for (const { run, batch, silence } of await openBatches(store)) {
      if (this.#running.has(batch) || (!ended.has(batch) && (this.#ended.has(batch) || silence < ORPHAN_SECONDS)))
        continue;
      const workflow = ended.get(batch);
      const causeOf = (step: StepName): Issue<FailureCode> =>
        workflow
          ? (attemptAt(workflow, step)?.error ?? {
              code: 'pod-failed',
              message: workflow.message || 'The step did not run.',
            })
          : ABANDONED;
      log.warn(
        { run, batch, ...(await settleBatch(store, settings.graph, run, batch, causeOf)) },
        'a batch ended with work left',
      );
    }
    for (const id of ended.keys()) this.#ended.delete(id);
    this.#settledAt = performance.now();
  }
}
