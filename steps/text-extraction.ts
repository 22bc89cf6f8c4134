import type { PackedExtraction } from '../store/packed-pages.ts';
import { textResult } from '../store/results/text-result.ts';
import type { ContentStep } from './step.ts';

export const textExtraction: ContentStep<Omit<PackedExtraction, 'issues'>> = {
  storage: textResult,
  version: () => '2',

  async run(input) {
    const result = await input.parsers.extract(await input.bytes(), input.fileName);
    const { pages, packedTables, issues } = result;
    const figures = {
      pages: pages.length,
      ocrPages: pages.filter(({ method }) => method === 'ocr').length,
      tables: packedTables.length,
    };
    return { result, issues, figures, essence: [...pages.map(({ text }) => text), ...packedTables] };
  },
};
