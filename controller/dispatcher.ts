import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import type { FailureCode, Issue } from '../core/issues.ts';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import type { StepName } from '../core/step-state.ts';
import { Batch } from '../pipeline/lanes/batch.ts';
import { settleBatch } from '../pipeline/lanes/settle-batch.ts';
import { Tally } from '../pipeline/tally.ts';
import type { QueueLine, QueueEntry } from '../store/queue.ts';
import { openBatches, writeRunRecords } from '../store/run-records.ts';
import type { Store } from '../store/store.ts';
import { BatchCutter } from './batch-cutter.ts';
import { stepsInOnePod } from './one-pod.ts';
import { RecentSet } from './recent-set.ts';
import { attemptAt } from './step-states.ts';
import type { BatchWorkflow, WorkflowApi } from './workflow-api.ts';
import { hasEnded, UNSEEN_LIMIT_MS, type Workflow } from './workflow.ts';

const TICK_MS = 1000;
const SETTLE_EVERY_MS = 30_000;
/** A batch with no Workflow may just have been cut by a controller that is shutting down. */
const ORPHAN_SECONDS = 20;
/** For so long, what is missing of a batch is put down to a replica that lags. After that, the batch is settled as it shows. */
const LAG_LIMIT_MS = 60_000;

const ABANDONED: Issue<FailureCode> = {
  code: 'abandoned',
  message: "The batch's Workflow was deleted, or could not be created.",
};

interface Ending {
  at: number;
  /** Undefined if it was deleted before it ended. */
  workflow: Workflow | undefined;
}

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
  /** The batches whose Workflow is over, until they are known to be closed. */
  readonly #ended = new Map<string, Ending>();
  readonly #settled = new RecentSet();
  #settledAt = -Infinity;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#cutter = new BatchCutter(dependencies.store, dependencies.settings.batches);
  }

  observe(workflow: Workflow, deleted: boolean): void {
    if (!workflow.batch) return;
    if (!deleted && !hasEnded(workflow)) return void this.#running.set(workflow.batch.id, workflow.batch);
    this.#running.delete(workflow.batch.id);
    const at = this.#ended.get(workflow.batch.id)?.at ?? performance.now();
    this.#ended.set(workflow.batch.id, { at, workflow: hasEnded(workflow) ? workflow : undefined });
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
    for (const line of await this.#cutter.linesInUse()) {
      while (this.#hasRoomFor(line)) {
        const isBusy = [...this.#running.values()].some((batch) => batch.line === line);
        const entries = await this.#cutter.next(line, isBusy);
        if (entries.length === 0) break;
        await this.#start(entries, line);
      }
    }
  }

  /** One place is kept for fresh uploads that need no OCR. */
  #hasRoomFor(line: QueueLine): boolean {
    const { atOnce } = this.#dependencies.settings.batches;
    const slow = [...this.#running.values()].filter((batch) => batch.line !== 'fresh');
    return this.#running.size < atOnce && (line === 'fresh' || slow.length < Math.max(1, atOnce - 1));
  }

  /** The records come first: whatever is lost after them, settling finds the batch by them. */
  async #start(entries: QueueEntry[], line: QueueLine): Promise<void> {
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
      together: stepsInOnePod(entries, steps, settings),
      tableName: settings.tableName,
    };
    const records = steps.map((step) => {
      const tally = new Tally({ run, batch: id, step, workflow: workflow.name });
      tally.expect(entries.filter(({ order }) => step in order).length);
      return tally.record();
    });
    await writeRunRecords(store, records);
    await this.#cutter.take(entries, id);
    this.#running.set(id, { line, unseenSince: performance.now() });
    await api.createBatch(workflow);
    log.info({ workflow: workflow.name, run, line, files: entries.length }, 'batch started');
  }

  async #settle(): Promise<void> {
    const { store, settings, log } = this.#dependencies;
    const [ended, now] = [new Map(this.#ended), performance.now()];
    const open = await openBatches(store);
    for (const { run, batch: id, silence } of open) {
      const ending = ended.get(id);
      if (this.#running.has(id) || this.#settled.has(id)) continue;
      if (!ending && (this.#ended.has(id) || silence < ORPHAN_SECONDS)) continue;
      const mayLag = (ending ? now - ending.at : silence * 1000) < LAG_LIMIT_MS;
      // Each pod of a Workflow that has succeeded wrote its last record, which is likely still on its way to this replica.
      if (mayLag && hasSucceeded(ending)) continue;
      const batch = await Batch.load(store, settings.graph, id, run);
      if (mayLag && batch.isBehind) continue;
      const { requeued } = await settleBatch(store, settings.graph, batch, (step) => causeOf(step, ending?.workflow));
      if (batch.steps.length > 0) this.#settled.add(id);
      log.warn({ run, batch: id, requeued }, 'a batch ended with work left');
    }
    // One that has failed and is not among the open ones may not have reached this replica at all.
    for (const [id, ending] of ended) {
      const isClosed = this.#settled.has(id) || (hasSucceeded(ending) && !open.some(({ batch }) => batch === id));
      if (isClosed || now - ending.at >= LAG_LIMIT_MS) this.#ended.delete(id);
    }
    this.#settledAt = performance.now();
  }
}

const hasSucceeded = (ending: Ending | undefined): boolean => ending?.workflow?.phase === 'Succeeded';

function causeOf(step: StepName, workflow: Workflow | undefined): Issue<FailureCode> {
  if (!workflow) return ABANDONED;
  return (
    attemptAt(workflow, step)?.error ?? { code: 'pod-failed', message: workflow.message || 'The step did not run.' }
  );
}
