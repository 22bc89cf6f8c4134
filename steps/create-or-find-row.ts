import pMap from 'p-map';
import { addressOf, type Location } from '../core/document.ts';
import { Failure } from '../core/errors.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { tooLarge } from '../core/sizes.ts';
import { limitVersion } from '../core/step-state.ts';
import type { Source } from '../sources/source.ts';
import { currentStates, type DocumentState } from '../store/states.ts';
import type { Registration, Store } from '../store/store.ts';

export const LOOKS_AT_ONCE = 8;

export interface RowDependencies {
  store: Store;
  source: Source;
  settings: Pick<PipelineSettings, 'steps' | 'disabledSteps' | 'maxFileSize'>;
  workflow?: string;
}

export interface Rows {
  /** The versions that are there now. A deleted file or a folder marker has none. */
  documents: DocumentState[];
  /** Nothing is recorded for these: a look that fails says nothing about the file. */
  unreadable: { location: Location; failure: Failure }[];
}

/** Looks at each location, records what is there and which steps are wanted, and refuses by size. */
export async function createOrFindRows(locations: Location[], dependencies: RowDependencies): Promise<Rows> {
  const { store, source, settings } = dependencies;
  if (locations.length === 0) return { documents: [], unreadable: [] };
  const wanted = Object.fromEntries([
    ...settings.steps.map((step) => [step, true] as const),
    ...settings.disabledSteps.map((step) => [step, false] as const),
  ]);
  const registrations: Registration[] = [];
  const unreadable: Rows['unreadable'] = [];

  const at = await store.clock();
  const look = async ({ bucket, path }: Location): Promise<void> => {
    try {
      registrations.push({ bucket, path, at, wanted, found: await source.look({ bucket, path }) });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      unreadable.push({ location: { bucket, path }, failure: error });
    }
  };
  await pMap(locations, look, { concurrency: LOOKS_AT_ONCE });
  await store.register(registrations);

  const found = await currentStates(store, registrations);
  const oversized = found.filter(({ size }) => size > settings.maxFileSize);
  await Promise.all(oversized.map((document) => refuseBySize(document, dependencies)));
  const states = oversized.length > 0 ? await currentStates(store, registrations) : found;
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

/** Results from before the limit was lowered stay. */
async function refuseBySize(document: DocumentState, { store, settings, workflow }: RowDependencies): Promise<void> {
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
  const open = settings.steps.filter((step) => !document.outcomes[step]);
  await Promise.all(open.map((step) => store.writeCompletion(document, { step, outcome })));
}
