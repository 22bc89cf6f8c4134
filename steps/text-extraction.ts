import { count } from '../core/collections.ts';
import type { PackedExtraction } from '../store/packed-pages.ts';
import { textResult } from '../store/results/text-result.ts';
import type { Step } from './step.ts';
import type { PartAnswer, PartOrder } from './text/read-part.ts';

const name = 'text-extraction';

export const textExtraction: Step<Omit<PackedExtraction, 'issues'>, PartOrder, PartAnswer> = {
  name,
  needs: [],
  readsFile: true,
  usesOcr: true,
  storage: textResult,
  holdsFiles: ({ properties }) => Boolean(properties.members),
  chart: { values: 'textExtraction', template: 'extract-text-template' },

  // Each reader has its own version, and OCR has one, so a new reader outdates only the files that it would read.
  async version({ document }) {
    const { readerVersion, versionNamesOcr } = await import('../formats/index.ts');
    return readerVersion(document.fileType, versionNamesOcr(document.outcomes[name]?.version ?? ''));
  },

  // The type of a file is not known before it is read, so its drafts depend on every reader.
  async draftVersion({ settings }) {
    const { FILE_TYPES, readerVersion } = await import('../formats/index.ts');
    const { ocr, maxUnpackedBytes, includeHidden } = settings.extraction;
    return JSON.stringify([FILE_TYPES.map((type) => readerVersion(type, true)), ocr, maxUnpackedBytes, includeHidden]);
  },

  inParser: async (order, context) => (await import('./text/read-part.ts')).readPart(order, context),

  async run(input) {
    const read = await (await import('./text/read-file.ts')).readFile(input);
    if (!read) return { awaitsOcr: true };
    const { extraction: result, version } = read;
    const { pages, packedTables, issues } = result;
    const figures = {
      pages: pages.length,
      ocrPages: count(pages, ({ method }) => method === 'ocr'),
      tables: packedTables.length,
    };
    return { result, issues, figures, version, essence: [...pages.map(({ text }) => text), ...packedTables] };
  },
};
