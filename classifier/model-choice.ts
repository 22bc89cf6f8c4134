import { Failure } from '../core/errors.ts';
import { ExpiringCache } from '../core/expiring-cache.ts';
import type { Settings } from '../core/settings.ts';
import { choiceFor, modelChoices, modelPart } from '../store/models.ts';
import type { Store } from '../store/store.ts';
import { cuesOf, type Cues } from './cues.ts';
import type { Definitions } from './definitions.ts';
import { parseModel, type Model } from './model.ts';
import { loadBackground, loadShippedModel } from './shipped-model.ts';

export interface ModelContext {
  store: Store;
  settings: Pick<Settings, 'labelsFile'>;
  /** '' for all buckets that have no model of their own. */
  bucket: string;
}

export type ModelInUse = Model & { cues?: Cues[] };

/** A process that runs for long sees a new model, or a changed labels file, after this time. */
const FRESH_FOR_MS = 10_000;
const VERSION_SUFFIX_LENGTH = 8;

interface Known {
  choices: Promise<Map<string, string>>;
  definitions: Promise<Definitions | undefined>;
  /** By version. They are large, so one is dropped when it was not used since the choices were last read. */
  models: Map<string, Promise<ModelInUse>>;
  earlierModels?: Known['models'];
}

const known = new ExpiringCache<Store, Known>(FRESH_FOR_MS);

export async function loadDefinitions({ labelsFile }: ModelContext['settings']): Promise<Definitions | undefined> {
  if (labelsFile === undefined) return undefined;
  const { readDefinitions } = await import('./definitions.ts');
  return readDefinitions(labelsFile, (await loadShippedModel()).labels);
}

/** The bucket's own model, else the one for all buckets, else the shipped one; with the labels file applied. */
export async function modelFor({ store, settings, bucket }: ModelContext): Promise<ModelInUse> {
  const now = known.getOrMake(store, (expired) => ({
    choices: modelChoices(store),
    definitions: loadDefinitions(settings),
    models: new Map(),
    earlierModels: expired?.models,
  }));
  try {
    const [choices, definitions] = await Promise.all([now.choices, now.definitions]);
    const version = choiceFor(choices, bucket);
    const key = `${version} ${definitions?.digest}`;
    if (!now.models.has(key)) now.models.set(key, now.earlierModels?.get(key) ?? load(store, version, definitions));
    return await now.models.get(key)!;
  } catch (error) {
    known.delete(store);
    throw error;
  }
}

/** The labels that a model has learned, and those that only the labels file has. */
export function labelsOf({ labels, cues = [] }: ModelInUse): string[] {
  return [...new Set([...labels, ...cues.map(({ label }) => label)])].sort();
}

/** Makes this process use a model that it has just chosen at once, without waiting for its cache to expire. */
export function forgetModels(store: Store): void {
  known.delete(store);
}

async function load(
  store: Store,
  version: string | undefined,
  definitions: Definitions | undefined,
): Promise<ModelInUse> {
  const json = version && (await modelPart(store, version, 'model'));
  if (version && !json) throw new Failure('store-unavailable', `The model ${version} is not in ClickHouse yet.`);
  const base = json ? parseModel(json) : await loadShippedModel();
  if (!definitions) return base;

  const background = await loadBackground();
  const { labels, replace, digest } = definitions;
  let model = base;
  if (base.definitions !== digest && (replace || labels.some(({ examples }) => examples.length > 0))) {
    const { adapt } = await import('./adapt.ts');
    model = parseModel(JSON.stringify(adapt(base, { examples: [], definitions: labels, background, replace }).file));
  }
  return {
    ...model,
    version: `${base.version}+${digest.slice(0, VERSION_SUFFIX_LENGTH)}`,
    cues: cuesOf(labels, background),
  };
}
