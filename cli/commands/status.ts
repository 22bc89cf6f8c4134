import { sum } from '../../core/collections.ts';
import { STATUSES } from '../../core/document.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { HAND_OFF } from '../../core/step-state.ts';
import { handsOff } from '../../pipeline/plan.ts';
import { coverageWarnings } from '../../search/warnings.ts';
import { owedHandOffs } from '../../store/hand-offs.ts';
import { deadLetters, overview, type DeadLetter, type Overview } from '../../store/reports.ts';
import { latestRuns, runReports } from '../../store/run-records.ts';
import { indexCoverage } from '../../store/search/coverage.ts';
import type { Store } from '../../store/store.ts';
import { EXIT, NotFound } from '../exit.ts';
import { describeOwed } from '../owed-view.ts';
import type { Run } from '../program.ts';
import { describeRunView, viewOfRun } from '../run-view.ts';
import { alignColumns, commandLine, counted, displayName, inStatusColour, percent, printable } from '../terminal.ts';
import { prepareToRead, withSharedStore } from '../../pipeline/with-store.ts';

interface Options {
  bucket?: string;
  run?: string;
  json?: boolean;
}

const DEAD_LETTERS_PER_CAUSE = { shown: 5, inJson: 1000 };
const RUNS_LISTED = 3;

export const run: Run<Options, PipelineSettings> = async (_words, options, settings) => {
  const text = await withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    return options.run === undefined
      ? ofDocuments(store, options, settings)
      : ofRun(store, options.run, options, settings);
  });
  console.log(text);
  return EXIT.done;
};

async function ofRun(store: Store, name: string, { json }: Options, { graph }: PipelineSettings): Promise<string> {
  const id = name === 'last' ? ((await latestRuns(store, 1))[0]?.run ?? name) : name;
  const reports = await runReports(store, id);
  if (reports.length === 0)
    throw new NotFound(`There is no run "${printable(name)}". One that found nothing to do leaves no report.`);
  const view = viewOfRun(id, reports, graph);
  return json ? JSON.stringify(view) : describeRunView(view);
}

async function ofDocuments(store: Store, { bucket, json }: Options, settings: PipelineSettings): Promise<string> {
  const found = await overview(store, bucket);
  const countOf = (status: string) => found.statuses.find((row) => row.status === status)?.count ?? 0;
  const letters =
    countOf('failed') > 0 ? await deadLetters(store, DEAD_LETTERS_PER_CAUSE[json ? 'inJson' : 'shown'], bucket) : [];
  const runs = await latestRuns(store, RUNS_LISTED);
  const total = sum(found.statuses, ({ count }) => count);
  const { missing, foreign } = coverageWarnings(await indexCoverage(store, bucket), settings);
  const warnings = settings.disabledSteps.includes('indexing') ? [] : [...missing, ...foreign];
  const owed = handsOff(settings) ? await owedHandOffs(store, { bucket }) : undefined;
  const owedLines = owed ? describeOwed(owed) : [];
  if (json) {
    const counts = Object.fromEntries(STATUSES.map((status) => [status, countOf(status)]));
    return JSON.stringify({
      total,
      counts,
      steps: found.steps,
      causes: found.causes,
      deadLetters: letters,
      handOffs: owed && { ...owed.counts, causes: owed.causes },
      runs,
      warnings,
    });
  }
  if (total === 0) {
    const place = bucket ? `the bucket ${bucket}` : (settings.clickhouse.origin ?? settings.dataDir);
    return [`There are no documents in ${place}. Add some with: ${commandLine('ingest <folder>')}`, ...owedLines].join(
      '\n',
    );
  }
  const runRows = runs.map(({ run, status, total, progress }) => [
    `  ${printable(run)}`,
    status === 'running' ? `${percent(progress)} done` : status,
    counted(total, 'document'),
  ]);
  return [
    ...describe(total, found, letters, settings),
    ...warnings.map((warning) => `\n${warning}`),
    ...(letters.length > 0 ? [`\nFailed documents run again with: ${commandLine('retry [id...]')}`] : []),
    ...(owedLines.length > 0 ? ['', ...owedLines] : []),
    ...(runs.length > 0 ? ['\nThe latest runs (--run shows one):', ...alignColumns(runRows)] : []),
  ].join('\n');
}

function describe(
  total: number,
  { statuses, steps, causes }: Overview,
  letters: DeadLetter[],
  settings: PipelineSettings,
): string[] {
  const { graph } = settings;
  const counts = STATUSES.flatMap((status) =>
    statuses.filter((row) => row.status === status).map(({ count }) => inStatusColour(status, `${count} ${status}`)),
  );
  const names = graph.orderedWithUnknown([
    ...graph.names.filter((name) => name !== HAND_OFF || handsOff(settings)),
    ...steps.map(({ step }) => step),
  ]);
  const stepRows = names.map((name) => [
    name,
    steps
      .filter(({ step }) => step === name)
      .map(({ state, count }) => `${count} ${state}`)
      .join(', ') || 'not wanted',
  ]);
  const causeLines = causes.flatMap(({ status, code, count, example }) => {
    const heading = `\n${inStatusColour(status, `${count} ${status}`)}: ${code}`;
    const message = `  ${printable(example.message)}`;
    if (status !== 'failed') return [`${heading}${count > 1 ? ', such as' : ':'} ${displayName(example)}`, message];
    const own = letters.filter((letter) => letter.code === code);
    const rows = own.map((letter) => [
      `  ${letter.id}`,
      letter.step,
      counted(letter.attempts, 'attempt'),
      displayName(letter),
    ]);
    return [
      heading,
      message,
      ...alignColumns(rows),
      ...(count > own.length ? [`  ... and ${count - own.length} more`] : []),
    ];
  });
  return [`${counted(total, 'document')}: ${counts.join(', ')}.\n`, ...alignColumns(stepRows), ...causeLines];
}
