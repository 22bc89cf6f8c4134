// What later steps can read of the result of text-extraction.
import type { ExtractedText } from '../../core/extraction.ts';
import type { PackedExtraction } from '../../store/packed-pages.ts';
import type { ResultView } from '../step.ts';

export type PackedPageModel = Pick<PackedExtraction, 'fileType' | 'properties' | 'pages' | 'slices'>;

/** The Markdown of each page. */
export const TEXT: ResultView<ExtractedText & Pick<PackedExtraction, 'fileType'>> = {
  step: 'text-extraction',
  ofResult: ({ fileType, pages, properties }: PackedExtraction) => ({ fileType, pages, properties }),
  load: (store, key) => store.extractedText(key),
};

/** The blocks and words too. They stay packed, so that they cross to a parser process cheaply: `unpackPages` opens them. */
export const PAGE_MODEL: ResultView<PackedPageModel> = {
  step: 'text-extraction',
  ofResult: ({ fileType, properties, pages, slices }: PackedExtraction) => ({ fileType, properties, pages, slices }),
  load: (store, key) => store.pageModel(key),
};
