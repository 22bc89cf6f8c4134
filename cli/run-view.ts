import type { StepGraph } from '../core/step-graph.ts';
import { RUN_STATUSES, type RunReport, type RunStatus } from '../store/run-records.ts';
import { alignColumns, counted, formatDuration, percent, printable } from './terminal.ts';

const DOCUMENTS_LISTED = 10;

export interface RunView {
  run: string;
  status: RunStatus;
  progress: number;
  /** Null until some of it is done. */
  secondsLeft: number | null;
  steps: RunReport[];
}

export function viewOfRun(run: string, reports: RunReport[], graph: StepGraph, now: number = Date.now()): RunView {
  const names = graph.orderedWithUnknown(reports.map(({ step }) => step));
  const steps = names.flatMap((step) => reports.filter((report) => report.step === step));
  const status = RUN_STATUSES.find((each) => steps.some((step) => step.status === each))!;
  const total = steps.reduce((sum, step) => sum + step.total, 0);
  const progress = total > 0 ? steps.reduce((sum, step) => sum + step.progress * step.total, 0) / total : 1;
  const started = Math.min(...steps.map(({ started_at }) => (started_at ? Date.parse(started_at) : now)));
  const secondsLeft =
    status !== 'running' ? 0 : progress > 0 ? Math.round((((now - started) / 1000) * (1 - progress)) / progress) : null;
  return { run, status, progress, secondsLeft, steps };
}

export function describeRunView({ run, status, progress, secondsLeft, steps }: RunView): string {
  const left = status === 'running' && secondsLeft !== null ? `, about ${formatDuration(secondsLeft)} left` : '';
  const batches = Math.max(...steps.map((step) => step.batches));
  const rows = steps.map((step) => [
    step.step,
    step.status,
    ...[step.total, step.processed, step.failed, step.skipped].map(String),
    formatDuration(step.seconds),
    [
      step.pages > 0 && `${counted(step.pages, 'page')}, ${step.ocr_pages} by OCR, ${counted(step.tables, 'table')}`,
      step.refused > 0 && `${step.refused} refused`,
      step.model && `version ${step.model}`,
    ]
      .filter(Boolean)
      .join(', '),
  ]);
  const named = (kind: 'failed' | 'skipped') =>
    steps.flatMap((step) => [
      ...step[`${kind}_documents`]
        .slice(0, DOCUMENTS_LISTED)
        .map(({ name, reason }) => printable(`${kind} in ${step.step}: ${name}: ${reason}`)),
      ...(step[kind] > DOCUMENTS_LISTED ? [`... and ${step[kind] - DOCUMENTS_LISTED} more: --json lists them.`] : []),
    ]);
  const problems = [...named('failed'), ...named('skipped')];
  return [
    `${printable(run)}: ${status}, ${percent(progress)} done${batches > 1 ? ` in ${batches} batches` : ''}${left}.\n`,
    ...alignColumns([['STEP', 'STATUS', 'TOTAL', 'PROCESSED', 'FAILED', 'SKIPPED', 'TIME', ''], ...rows]),
    ...(problems.length > 0 ? ['', ...problems] : []),
  ].join('\n');
}
