import pMap from 'p-map';
import PQueue from 'p-queue';
import { addressOf, type Location } from '../core/document.ts';
import { FileChanged, OcrDeferred } from '../core/errors.ts';
import type { Unreadable } from '../sources/source.ts';
import { createOrFindRows } from '../steps/create-or-find-row.ts';
import type { DocumentState } from '../store/store.ts';
import { dueSteps } from './plan.ts';
import { runSteps, type RunnerDependencies, type StepReport } from './runner.ts';

const FILES_PER_REGISTRATION = 200;
/** While one file of a job is being read, the other keeps the parser busy. */
const FILES_PER_JOB = 2;
/** Small files wait for their insert together. A larger one holds its job meanwhile, which bounds the memory. */
const FILES_AWAITING_INSERT = 100;
const SMALL_FILE_BYTES = 1024 * 1024;
const MAX_CHANGES_FOLLOWED = 2;

export interface IngestOptions {
  force?: boolean;
  /** Called once per file, when its row is stored. No reports means that there was nothing left to do. */
  onFinished?: (location: Location, reports: StepReport[]) => void;
}

export interface IngestResult {
  /** Files on which no step had to run. */
  unchanged: number;
  /** Steps that were given up. After a forced run, the row may still show the earlier result. */
  failures: { location: Location; report: StepReport }[];
  /** Files that got no row, or no settled one. */
  unreadable: Unreadable[];
}

/** The local lane. Files that need no OCR finish first. */
export async function ingest(
  files: Location[],
  dependencies: RunnerDependencies,
  { force, onFinished }: IngestOptions = {},
): Promise<IngestResult> {
  const { settings } = dependencies;
  const fatal = new AbortController();
  const signal = AbortSignal.any([dependencies.signal, fatal.signal]);
  const result: IngestResult = { unchanged: 0, failures: [], unreadable: [] };
  const scans: DocumentState[] = [];
  const jobs = new PQueue({ concurrency: settings.jobs * FILES_PER_JOB });

  function giveUp(location: Location, message: string): void {
    result.unreadable.push({ address: addressOf(location), message });
    onFinished?.(location, []);
  }

  async function register(locations: Location[]): Promise<DocumentState[]> {
    const { documents, unreadable } = await createOrFindRows(locations, dependencies);
    for (const { location, failure } of unreadable) giveUp(location, failure.message);
    const accounted = new Set([...documents, ...unreadable.map(({ location }) => location)].map(addressOf));
    for (const location of locations) {
      if (!accounted.has(addressOf(location))) giveUp(location, 'The file went away during the run.');
    }
    return documents;
  }

  async function* registered(): AsyncGenerator<DocumentState> {
    for (let start = 0; start < files.length; start += FILES_PER_REGISTRATION) {
      yield* await register(files.slice(start, start + FILES_PER_REGISTRATION));
    }
  }

  async function runDueSteps(document: DocumentState, deferOcr: boolean): Promise<StepReport[]> {
    const { reports } = await jobs.add(async () => {
      signal.throwIfAborted();
      const run = await runSteps(document, dueSteps(document, settings, force), dependencies, { deferOcr });
      if (document.size > SMALL_FILE_BYTES) await run.reports;
      return run;
    });
    return reports;
  }

  async function work(document: DocumentState, deferOcr: boolean, changes = 0): Promise<void> {
    try {
      const reports = await runDueSteps(document, deferOcr);
      if (reports.length === 0 && document.size <= settings.maxFileSize) result.unchanged++;
      for (const report of reports) if (report.state === 'Failed') result.failures.push({ location: document, report });
      onFinished?.(document, reports);
    } catch (error) {
      if (error instanceof OcrDeferred) return void scans.push(document);
      if (!(error instanceof FileChanged)) throw error;
      if (changes === MAX_CHANGES_FOLLOWED) return giveUp(document, 'The file keeps changing while it is read.');
      for (const changed of await register([document])) await work(changed, deferOcr, changes + 1);
    }
  }

  // After a stop or a fatal error, the writes under way finish before the caller closes the store.
  const underWay = new Set<Promise<void>>();
  async function workThrough(
    documents: AsyncIterable<DocumentState> | DocumentState[],
    deferOcr: boolean,
  ): Promise<void> {
    const tracked = (document: DocumentState): Promise<void> => {
      const working = work(document, deferOcr).finally(() => underWay.delete(working));
      underWay.add(working);
      return working;
    };
    try {
      await pMap(documents, tracked, { concurrency: jobs.concurrency + FILES_AWAITING_INSERT });
    } catch (error) {
      fatal.abort(error);
      await Promise.allSettled(underWay);
      throw error;
    }
  }

  await workThrough(registered(), files.length > settings.jobs);
  await workThrough(scans, false);
  return result;
}
