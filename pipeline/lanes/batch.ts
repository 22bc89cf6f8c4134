import type { StepGraph } from '../../core/step-graph.ts';
import { HAND_OFF, stepsOf, type StepName } from '../../core/step-state.ts';
import { entriesOf, type QueueEntry } from '../../store/queue.ts';
import { recordsOfBatch, type RunRecord } from '../../store/run-records.ts';
import { statesOf, type DocumentState } from '../../store/states.ts';
import type { Store } from '../../store/store.ts';
import { blockerOf, isDone, type Job } from '../plan.ts';
import type { StepReport } from '../runner.ts';
import { SKIPPED, Tally } from '../tally.ts';

export interface Member extends Job {
  entry: QueueEntry;
}

/** A file is `waiting` while an earlier step of the batch is still open for it. It is `handed-on` once it has moved to a batch of scans. */
type Standing = 'open' | 'waiting' | 'handed-on' | { skipped: string } | StepReport;

/** A batch as its rows show it, so that whoever takes it up knows what is left. */
export class Batch {
  readonly id: string;
  readonly workflow: string;
  readonly #graph: StepGraph;
  readonly #entries: QueueEntry[];
  readonly #states: Map<string, DocumentState>;
  readonly #records: RunRecord[];

  private constructor(
    graph: StepGraph,
    id: string,
    entries: QueueEntry[],
    states: Map<string, DocumentState>,
    records: RunRecord[],
  ) {
    this.#graph = graph;
    this.id = id;
    this.workflow = records[0]?.workflow ?? '';
    this.#entries = entries;
    this.#states = states;
    this.#records = records;
  }

  /** `run` is needed only for a batch that may have no entries. */
  static async load(store: Store, graph: StepGraph, id: string, run?: string): Promise<Batch> {
    const entries = await entriesOf(store, id);
    return new Batch(
      graph,
      id,
      entries,
      await statesOf(store, entries),
      await recordsOfBatch(store, run ?? entries[0]?.run ?? '', id),
    );
  }

  /** Whether this replica still lacks some of what was written before the batch started: its entries, records or rows. */
  get isBehind(): boolean {
    // A row is claimed when it is queued, so an older claim belongs to an older state of the row.
    const hasArrived = ({ id, queuedAt }: QueueEntry): boolean => {
      const row = this.#states.get(id);
      return row !== undefined && row.seenAt > 0 && row.claim[0] >= queuedAt;
    };
    return this.#entries.length === 0 || this.#records.length === 0 || !this.#entries.every(hasArrived);
  }

  get steps(): StepName[] {
    return this.#records.map(({ step }) => step);
  }

  /** Counts the files on which a step is over, and gives those on which it is not. */
  review(step: StepName): { tally: Tally; open: Member[]; waiting: Member[] } {
    const earlier = this.#records.find((record) => record.step === step);
    const tally = new Tally({ run: earlier?.run ?? '', batch: this.id, step, workflow: this.workflow }, earlier);
    const left = { open: [] as Member[], waiting: [] as Member[] };
    for (const entry of this.#entries) {
      const document = this.#states.get(entry.id);
      // An entry that has no row is that of a purged file.
      if (!document || !stepsOf(entry.order).includes(step)) continue;
      const member = { entry, document, order: entry.order };
      const standing = this.#standingOf(member, step);
      if (standing === 'handed-on') continue;
      if (typeof standing === 'string') {
        left[standing].push(member);
        continue;
      }
      tally.expect(1);
      if ('skipped' in standing) tally.skip(document, standing.skipped);
      else tally.add(document, standing);
    }
    return { tally, ...left };
  }

  #standingOf(job: Job, step: StepName): Standing {
    const { document, order } = job;
    const earlier = this.#graph
      .predecessorsOf(step)
      .flatMap((name) => (order[name] === undefined ? [] : [this.#standingOf(job, name)]));
    const attempt = document.attempts[step]?.workflow === this.workflow ? document.attempts[step] : undefined;
    if (earlier.includes('handed-on') || attempt?.state === 'Pending') return 'handed-on';
    if (isDone(job, step)) {
      const { state, refusal, version, changed, figures } = document.outcomes[step]!;
      return { step, state, issue: refusal, version, changed, figures };
    }
    if (attempt?.state === 'Failed') return { step, state: 'Failed', issue: attempt.lastError };
    if (!document.isCurrent && step !== HAND_OFF) return { skipped: SKIPPED.changed };
    if (earlier.includes('open') || earlier.includes('waiting')) return 'waiting';
    const blocker = blockerOf(job, step, this.#graph);
    return blocker ? { skipped: SKIPPED.lacks(blocker) } : 'open';
  }
}
