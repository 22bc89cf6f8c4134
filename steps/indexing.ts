import { Failure } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { withoutVectors } from '../search/index-issues.ts';
import { POLICY } from '../search/chunks.ts';
import { chosenModel, modelOnDisk, type ModelOnDisk } from '../search/models.ts';
import { storedChunks } from '../store/entry-sets.ts';
import type { EntrySet } from '../core/search-index.ts';
import { indexResult } from '../store/results/index-result.ts';
import type { ContentStep, StepInput } from './step.ts';

/** A run of ten thousand files must not wait for the hub ten thousand times. */
const ASK_AGAIN_AFTER_MS = 300_000;

const asked = new WeakMap<Settings, { at: number; model: Promise<ModelOnDisk | Failure> }>();

function usableModel({ settings }: StepInput): Promise<ModelOnDisk | Failure> {
  if (performance.now() - (asked.get(settings)?.at ?? -Infinity) > ASK_AGAIN_AFTER_MS) {
    const model = modelOnDisk(settings).catch((error: unknown) => {
      if (error instanceof Failure) return error;
      throw error;
    });
    asked.set(settings, { at: performance.now(), model });
  }
  return asked.get(settings)!.model;
}

export const indexing: ContentStep<EntrySet> = {
  storage: indexResult,
  version: ({ settings }) => `${chosenModel(settings).name}/${POLICY}`,
  adaptsCopies: true,

  async run(input) {
    const { settings, store, document, twin, fileName } = input;
    const found = await usableModel(input);
    const model = found instanceof Failure ? undefined : found;
    const { set, issues, digest } = await input.parsers.index({
      ...(await input.extracted()),
      fileName,
      model,
      maxChunks: settings.indexing.maxChunks,
      earlier: model && twin && (await storedChunks(store, twin, model.name)),
    });
    if (found instanceof Failure) issues.push(withoutVectors(found));
    if (settings.opensearch) {
      const { projectFresh } = await import('../search/opensearch/project-fresh.ts');
      issues.push(...(await projectFresh(document, set, settings)));
    }
    return { result: set, issues, essence: [digest] };
  },
};
