import { addressOf, type Location } from '../core/document.ts';
import { HAND_OFF } from '../core/step-state.ts';
import type { ListedFile, Unreadable } from '../sources/source.ts';
import { createOrFindRows } from '../steps/create-or-find-row.ts';
import { childStates } from '../store/children.ts';
import type { DocumentState } from '../store/states.ts';
import { deliverOwed } from './hand-offs.ts';
import { localLane } from './lanes/local-lane.ts';
import { compareWithRows } from './listed-files.ts';
import { jobsFor, withoutOutcome, type Job } from './plan.ts';
import type { RunnerDependencies, StepReport } from './runner.ts';

const FILES_PER_REGISTRATION = 400;

export interface IngestOptions {
  force?: boolean;
  /** Called once per file that was given, when its row is stored. No reports means that there was nothing left to do. */
  onFinished?: (location: Location, reports: StepReport[]) => void;
}

export interface IngestResult {
  run: string;
  /** Files on which no step had to run. */
  unchanged: number;
  /** Steps that were given up. After a forced run, the row may still show the earlier result. */
  failures: { location: Location; report: StepReport }[];
  /** Files that got no row, or no settled one. */
  unreadable: Unreadable[];
}

/** Gives these files their rows, in this process. */
export async function ingest(
  files: ListedFile[],
  dependencies: RunnerDependencies,
  { force, onFinished }: IngestOptions = {},
): Promise<IngestResult> {
  const { settings, store } = dependencies;
  const startedAt = Date.now();
  const lane = localLane('ingest', dependencies);
  const result: IngestResult = { run: lane.run, unchanged: 0, failures: [], unreadable: [] };
  const giveUp = (location: Location, message: string): void =>
    void result.unreadable.push({ address: addressOf(location), message });
  const isWantedAsNow = ({ wanted }: DocumentState): boolean =>
    settings.steps.every((step) => wanted.includes(step)) &&
    !settings.disabledSteps.some((step) => wanted.includes(step));

  async function plan(group: ListedFile[]): Promise<Job[]> {
    const known = (await compareWithRows(group, store, settings)).flatMap(({ document, matches }) =>
      matches && isWantedAsNow(document!) ? [document!] : [],
    );
    const rows = new Map(known.map((document) => [addressOf(document), document]));
    const { documents, unreadable } = await createOrFindRows(
      group.filter((file) => !rows.has(addressOf(file))),
      dependencies,
    );
    for (const document of documents) rows.set(addressOf(document), document);
    const problems = new Map(unreadable.map(({ location, failure }) => [addressOf(location), failure.message]));

    const jobsOf = (document: DocumentState): Job[] =>
      jobsFor(document, force ? settings.steps : withoutOutcome(document, settings.steps), settings);
    const children = await childStates(store, [...rows.values()], force ? 'current' : 'unfinished');

    const own = group.flatMap((file) => {
      const document = rows.get(addressOf(file));
      const jobs = document ? jobsOf(document) : [];
      if (!document) giveUp(file, problems.get(addressOf(file)) ?? 'The file went away during the run.');
      else if (jobs.length === 0 && document.size <= settings.maxFileSize) result.unchanged++;
      if (jobs.length === 0) onFinished?.(file, []);
      return jobs;
    });
    // A child that was not taken out has only what its root says of it, and the root hands it on if that changes.
    return own.concat(children.filter(({ origin }) => !force || !origin?.refusal).flatMap(jobsOf));
  }

  let planned = 0;
  async function* groups(): AsyncGenerator<Job[]> {
    while (planned < files.length) {
      dependencies.signal.throwIfAborted();
      const group = files.slice(planned, planned + FILES_PER_REGISTRATION);
      const jobs = await plan(group);
      planned += group.length;
      yield jobs;
    }
  }

  await lane.take(groups(), {
    unplanned: () => files.length - planned,
    onGivenUp: giveUp,
    onFinished(location, reports) {
      for (const report of reports) if (report.state === 'Failed') result.failures.push({ location, report });
      if (!location.origin) onFinished?.(location, reports);
    },
  });
  for (const { document, issue } of await deliverOwed(dependencies, startedAt, { isQuick: true }))
    result.failures.push({ location: document, report: { step: HAND_OFF, state: 'Failed', issue } });
  return result;
}
