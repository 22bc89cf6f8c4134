import { Failure } from '../core/errors.ts';
import { ExpiringCache } from '../core/expiring-cache.ts';
import { OPENING_CHARACTERS, type EntrySet } from '../core/search-index.ts';
import type { Settings } from '../core/settings.ts';
import type { BuiltIndex, IndexRequest } from '../search/build-index.ts';
import { withoutVectors } from '../search/index-issues.ts';
import type { ModelOnDisk } from '../search/models.ts';
import { storedChunks } from '../store/entry-sets.ts';
import { unpackPages } from '../store/packed-pages.ts';
import { indexResult } from '../store/results/index-result.ts';
import type { Step } from './step.ts';
import { PAGE_MODEL, type PackedPageModel } from './text/views.ts';

type Request = Omit<IndexRequest, 'pages'> & PackedPageModel;

/** When the model cannot be fetched, a run of ten thousand files must not wait for the hub ten thousand times. */
const ASK_AGAIN_AFTER_MS = 300_000;

const models = new ExpiringCache<Settings, Promise<ModelOnDisk | Failure>>(ASK_AGAIN_AFTER_MS);

function usableModel(settings: Settings): Promise<ModelOnDisk | Failure> {
  return models.getOrMake(settings, async () =>
    (await import('../search/models.ts')).modelOnDisk(settings).catch((error: unknown) => {
      if (error instanceof Failure) return error;
      throw error;
    }),
  );
}

export const indexing: Step<EntrySet, Request, BuiltIndex> = {
  name: 'indexing',
  needs: ['text-extraction'],
  reads: [PAGE_MODEL],
  services: ['opensearch'],
  storage: indexResult,
  // The file's name is indexed too, so a duplicate can take only the vectors of its twin.
  duplicates: 'adapt',

  async version({ settings }) {
    const { chosenModel } = await import('../search/models.ts');
    const { POLICY } = await import('../search/chunks.ts');
    return `${chosenModel(settings).name}/${POLICY}`;
  },

  async inParser(request, { progress }) {
    const { buildIndex } = await import('../search/build-index.ts');
    return buildIndex({ ...request, pages: unpackPages(request) }, progress);
  },

  async run(input) {
    const { settings, store, document, twin, fileName } = input;
    const found = await usableModel(settings);
    const model = found instanceof Failure ? undefined : found;
    const pageModel = await input.read(PAGE_MODEL);
    const request = {
      ...pageModel,
      // Chunks are cut from blocks. Of the Markdown, which is as large again, only the opening is read, for the date.
      pages: pageModel.pages.map((page) => ({ ...page, text: page.text.slice(0, OPENING_CHARACTERS) })),
      fileName,
      model,
      maxChunks: settings.indexing.maxChunks,
      earlier: model && twin && (await storedChunks(store, twin, model.name)),
    };
    const { set, issues, digest } = await input.inParser(request, { keptBytes: model?.memoryBytes });
    if (found instanceof Failure) issues.push(withoutVectors(found));
    if (settings.opensearch) {
      const { projectFresh } = await import('../search/opensearch/project-fresh.ts');
      issues.push(...(await projectFresh(document, set, settings)));
    }
    return { result: set, issues, essence: [digest] };
  },
};
