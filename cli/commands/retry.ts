import { addressOf } from '../../core/document.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import type { Job } from '../../pipeline/plan.ts';
import { deadLetterJobs, retryJobs } from '../../pipeline/redo.ts';
import { EXIT } from '../exit.ts';
import { findDocument } from '../find-document.ts';
import { aftermath, runInLane, withWork } from '../lane-run.ts';
import type { Run } from '../program.ts';
import { counted, printable } from '../terminal.ts';
import type { Runner } from '../../pipeline/with-runner.ts';

export const run: Run<{ bucket?: string; wait: boolean; json?: boolean }, PipelineSettings> = async (
  names,
  { bucket, wait, json },
  settings,
) => {
  const work = await withWork(settings, (runner) =>
    runInLane('retry', names.length > 0 ? named(names, bucket, runner) : deadLetterJobs({ bucket }, runner), runner, {
      wait,
    }),
  );
  const { documents, reports } = work;
  const failed = reports && new Set(reports.flatMap((report) => report.failed_documents.map(({ id }) => id))).size;
  const summary =
    documents === 0
      ? ['There is nothing to retry.']
      : reports
        ? [`Retried ${counted(documents, 'document')}: ${failed || 'none'} failed again.`]
        : [];
  console.log(
    json ? JSON.stringify({ run: work.run, retried: documents, failed }) : [...aftermath(work), ...summary].join('\n'),
  );
  return failed ? EXIT.failed : EXIT.done;
};

async function* named(names: string[], bucket: string | undefined, { store, settings }: Runner): AsyncGenerator<Job[]> {
  const jobs = new Map<string, Job[]>();
  for (const name of names) {
    const document = await findDocument(store, name, bucket);
    jobs.set(document.id, retryJobs(document, settings));
    if (jobs.get(document.id)!.length === 0)
      console.error(`${printable(addressOf(document))} is no dead letter, and is left alone.`);
  }
  yield [...jobs.values()].flat();
}
