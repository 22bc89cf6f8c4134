import { addressOf } from '../../core/document.ts';
import { createLog } from '../../core/log.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { ingestInputs } from '../../pipeline/ingest-inputs.ts';
import { EXIT, stopSignal } from '../exit.ts';
import { countByStatus, describeRun, type RunSummary } from '../ingest-summary.ts';
import type { Run } from '../program.ts';
import { showProgress, type Progress } from '../progress.ts';
import { displayName } from '../terminal.ts';

export const run: Run<{ force?: boolean; json?: boolean }, PipelineSettings> = async (
  inputs,
  { force, json },
  settings,
) => {
  const signal = stopSignal();
  let progress: Progress | undefined;
  const result = await ingestInputs(
    inputs,
    { settings, signal, log: createLog(settings) },
    {
      force,
      onListed: (count) => (progress = showProgress(count)),
      onFinished: (location) => progress?.advance(displayName(location)),
    },
  ).finally(() => {
    progress?.stop();
    if (signal.aborted) console.error('Stopped. Finished files are stored: the same command goes on from here.');
  });
  const summary = { ...result, seconds: process.uptime() };

  console.log(json ? JSON.stringify(asJson(summary)) : describeRun(summary, settings));
  return summary.failures.length + summary.unreadable.length > 0 ? EXIT.failed : EXIT.done;
};

function asJson({ run, documents, failures, unchanged, unreadable, skipped, seconds }: RunSummary): object {
  return {
    run,
    counts: countByStatus(documents),
    unchanged,
    seconds,
    documents: documents.map(({ path, fileType, ...rest }) => ({ ...rest, file_path: path, file_type: fileType })),
    failures: failures.map(({ location, report }) => ({
      address: addressOf(location),
      step: report.step,
      ...report.issue,
    })),
    unreadable,
    skipped,
  };
}
