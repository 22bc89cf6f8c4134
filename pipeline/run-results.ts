// What a local run reads back when it has ended. A replica that lags would show it as unfinished, and with no failures.
import { addressOf, type Location } from '../core/document.ts';
import { readAgainUntil, untilSeen } from '../store/own-writes.ts';
import { summarise, type DocumentSummary } from '../store/reports.ts';
import { runReports, type RunReport } from '../store/run-records.ts';
import type { Store } from '../store/store.ts';

/** A row may also be pending or missing for good, as when someone else has deleted its file. */
const SUMMARY_PATIENCE_MS = 5000;

/** For a run that had at least one job. */
export function reportsOfEndedRun(store: Store, run: string): Promise<RunReport[]> {
  return untilSeen(
    () => runReports(store, run),
    (reports) => reports.length > 0 && reports.every(({ status }) => status !== 'running'),
  );
}

/** `worked` has the addresses of the files on which the run ran a step. */
export async function summariesAfterRun(
  store: Store,
  files: Location[],
  { run, worked }: { run: string; worked: string[] },
): Promise<DocumentSummary[]> {
  if (store.connection.isEmbedded || worked.length === 0) return summarise(store, files);
  await reportsOfEndedRun(store, run);
  const showsWork = (summaries: DocumentSummary[]): boolean => {
    const ended = new Set(summaries.filter(({ status }) => status !== 'pending').map(addressOf));
    return worked.every((address) => ended.has(address));
  };
  return readAgainUntil(() => summarise(store, files), showsWork, SUMMARY_PATIENCE_MS);
}
