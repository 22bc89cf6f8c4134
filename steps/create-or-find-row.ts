import pMap from 'p-map';
import { addressOf, documentKey, type Location } from '../core/document.ts';
import { Failure, Outage } from '../core/errors.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { tooLarge } from '../core/sizes.ts';
import { limitVersion, type StepName } from '../core/step-state.ts';
import { isUnread, type KnownVersion, type Source } from '../sources/source.ts';
import type { Observation } from '../store/observations.ts';
import { untilSeen } from '../store/own-writes.ts';
import { currentStates, statesOf, type DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';

export const LOOKS_AT_ONCE = 8;

export interface RowDependencies {
  store: Store;
  source: Source;
  settings: Pick<PipelineSettings, 'graph' | 'steps' | 'disabledSteps' | 'maxFileSize'>;
  workflow?: string;
}

export interface Rows {
  /** The versions that are there now. A deleted file or a folder marker has none. */
  documents: DocumentState[];
  /** Nothing is recorded for these: a look that fails says nothing about the file. */
  unreadable: { location: Location; failure: Failure }[];
}

type Look = Omit<Observation, 'at' | 'wanted'>;

/** Looks at each location, records what is there and which steps are wanted, and refuses by size. */
export async function createOrFindRows(locations: Location[], dependencies: RowDependencies): Promise<Rows> {
  const { store, settings } = dependencies;
  if (locations.length === 0) return { documents: [], unreadable: [] };
  const wanted = Object.fromEntries([
    ...settings.steps.map((step) => [step, true] as const),
    ...settings.disabledSteps.map((step) => [step, false] as const),
  ]);
  const at = await store.clock();
  const { looks, unreadable } = await lookAtAll(locations, dependencies);
  await store.register(looks.map((look) => ({ ...look, at, wanted })));

  const isRefusalDue = (document: DocumentState): boolean => refusalsDue(document, settings).length > 0;
  let states = await statesAfter(looks, at, store);
  if (states.some(isRefusalDue)) {
    const refused = new Set(states.filter(isRefusalDue).map(({ id }) => id));
    await Promise.all(states.filter(isRefusalDue).map((document) => refuseBySize(document, dependencies)));
    states = await untilSeen(
      () => statesAfter(looks, at, store),
      (read) => !read.some((document) => refused.has(document.id) && isRefusalDue(document)),
    );
  }
  const order = new Map(locations.map((location, index) => [addressOf(location), index]));
  return { documents: states.sort((a, b) => order.get(addressOf(a))! - order.get(addressOf(b))!), unreadable };
}

/** The same for one location. A look that fails is thrown. */
export async function createOrFindRow(
  location: Location,
  dependencies: RowDependencies,
): Promise<DocumentState | undefined> {
  const { documents, unreadable } = await createOrFindRows([location], dependencies);
  if (unreadable[0]) throw unreadable[0].failure;
  return documents[0];
}

async function lookAtAll(
  locations: Location[],
  { source, store }: RowDependencies,
): Promise<{ looks: Look[]; unreadable: Rows['unreadable'] }> {
  const looks = new Map<string, Look>();
  const unreadable: Rows['unreadable'] = [];
  async function look({ bucket, path }: Location, known?: KnownVersion): Promise<void> {
    const location = { bucket, path };
    try {
      looks.set(addressOf(location), { ...location, found: await source.look(location, known) });
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof Outage) throw error;
      looks.delete(addressOf(location));
      unreadable.push({ location, failure: error });
    }
  }
  await pMap(locations, (location) => look(location), { concurrency: LOOKS_AT_ONCE });
  // A file that is now too large to be hashed may have results from before the limit was lowered, which it must keep.
  const unread = [...looks.values()].filter(({ found }) => found && isUnread(found.hash));
  await pMap(await currentStates(store, unread), (row) => look(row, row), { concurrency: LOOKS_AT_ONCE });
  return { looks: [...looks.values()], unreadable };
}

/**
 * The current rows, once they show these looks, which were made at `at`. A file that was found is left out only when its
 * own row says that a later look has replaced it, never because that row has not reached this replica.
 */
async function statesAfter(looks: Look[], at: number, store: Store): Promise<DocumentState[]> {
  const showsLook = ({ seenAt }: DocumentState): boolean => seenAt >= at;
  const current: DocumentState[] = [];
  let awaited = looks;
  async function readAwaited(): Promise<Look[]> {
    const rows = (await currentStates(store, awaited)).filter(showsLook);
    const settled = new Set(rows.map(addressOf));
    const keys = awaited.flatMap((look) =>
      look.found && !settled.has(addressOf(look)) ? [documentKey(look, look.found.hash)] : [],
    );
    const ownRows = [...(await statesOf(store, keys)).values()].filter(showsLook);
    for (const row of ownRows) settled.add(addressOf(row));
    for (const row of [...rows, ...ownRows]) if (row.isCurrent) current.push(row);
    return (awaited = awaited.filter((look) => look.found && !settled.has(addressOf(look))));
  }
  await untilSeen(readAwaited, (left) => left.length === 0);
  return current;
}

/** The steps that have yet to refuse a file for its size. Results from before the limit was lowered stay. */
export function refusalsDue(
  { size, outcomes }: DocumentState,
  { graph, steps, maxFileSize }: RowDependencies['settings'],
): StepName[] {
  return size > maxFileSize ? graph.stoppedBySize(steps).filter((step) => !outcomes[step]) : [];
}

export async function refuseBySize(
  document: DocumentState,
  { store, settings, workflow }: RowDependencies,
): Promise<void> {
  const { code, message } = tooLarge(document.size, settings.maxFileSize);
  const now = new Date();
  const outcome = {
    state: 'Refused' as const,
    attempts: 1,
    startedAt: now,
    finishedAt: now,
    version: limitVersion(settings.maxFileSize),
    workflow,
    issues: [{ code, message }],
  };
  const open = refusalsDue(document, settings);
  await Promise.all(open.map((step) => store.writeCompletion(document, { step, outcome })));
}
