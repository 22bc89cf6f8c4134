import { setTimeout as sleep } from 'node:timers/promises';
import { addressOf, type DocumentKey } from '../core/document.ts';
import type { StepName } from '../core/step-state.ts';
import { LISTED_DOCUMENTS, writeRunRecords, type RunRecord } from '../store/run-records.ts';
import type { Store } from '../store/store.ts';
import type { StepReport } from './runner.ts';

export const SKIPPED = {
  changed: 'The file was overwritten or deleted.',
  lacks: (step: StepName): string => `It has no result of ${step}.`,
  tooLarge: 'It is over the size limit.',
};

const RECORD_EVERY_MS = 3000;
const LONGEST_REASON = 300;

/** Counts what one batch, or one local run, does in one step. */
export class Tally {
  readonly #record: RunRecord;
  #timedFrom: number | undefined;

  /** Of an earlier record of the same batch, only the times are kept: its documents are counted again from their rows. */
  constructor(identity: Pick<RunRecord, 'run' | 'batch' | 'workflow'> & { step: StepName }, earlier?: RunRecord) {
    this.#record = {
      ...identity,
      ...{ status: 'running', total: 0, processed: 0, changed: 0, refused: 0, failed: 0, skipped: 0, progress: 0 },
      ...{ failed_documents: [], skipped_documents: [], pages: 0, ocr_pages: 0, tables: 0, model: '' },
      started_at: earlier?.started_at ?? null,
      finished_at: earlier?.finished_at ?? null,
      seconds: earlier?.seconds ?? 0,
    };
  }

  start(): this {
    this.#timedFrom = performance.now();
    this.#record.started_at ??= new Date().toISOString();
    return this;
  }

  /** Negative for documents that go to another batch. */
  expect(count: number): void {
    this.#record.total += count;
  }

  add(document: DocumentKey, { state, issue, changed, figures, version }: StepReport): void {
    const record = this.#record;
    if (state === 'Failed') return this.#list('failed', document, `${issue?.code}: ${issue?.message}`);
    record.processed++;
    // A first result is a change too.
    if (changed !== false) record.changed++;
    if (state === 'Refused') record.refused++;
    else record.model = version ?? record.model;
    record.pages += figures?.pages ?? 0;
    record.ocr_pages += figures?.ocrPages ?? 0;
    record.tables += figures?.tables ?? 0;
  }

  skip(document: DocumentKey, reason: string): void {
    this.#list('skipped', document, reason);
  }

  /** `unplanned` is how many more documents there may be. */
  record({ hasEnded = false, unplanned = 0 } = {}): RunRecord {
    const record = { ...this.#record, total: this.#record.total + unplanned };
    const done = record.processed + record.failed + record.skipped;
    const isTimed = this.#timedFrom !== undefined;
    const unfinished = record.batch ? 'failed' : 'interrupted';
    return {
      ...record,
      status: !hasEnded ? 'running' : record.failed > 0 ? 'failed' : done < record.total ? unfinished : 'completed',
      progress: record.total > 0 ? done / record.total : 1,
      seconds: record.seconds + (isTimed ? (performance.now() - this.#timedFrom!) / 1000 : 0),
      finished_at: hasEnded ? (!isTimed && record.finished_at) || new Date().toISOString() : null,
    };
  }

  #list(kind: 'failed' | 'skipped', document: DocumentKey, reason: string): void {
    if (this.#record[kind]++ >= LISTED_DOCUMENTS) return;
    this.#record[`${kind}_documents`].push({
      id: document.id,
      name: addressOf(document),
      reason: reason.slice(0, LONGEST_REASON),
    });
  }
}

/** Writes the records every few seconds while `work` runs, which is also a local run's heartbeat. */
export async function whileRecording(
  store: Store,
  records: () => RunRecord[],
  work: () => Promise<void>,
): Promise<void> {
  const ended = new AbortController();
  async function beat(): Promise<void> {
    while (await sleep(RECORD_EVERY_MS, true, { signal: ended.signal }).catch(() => false)) {
      // If ClickHouse is away, the work's own writes tell.
      await writeRunRecords(store, records()).catch(() => {});
    }
  }
  const beating = beat();
  try {
    await work();
  } finally {
    ended.abort();
    await beating;
  }
}
