import type { Classification } from '../../core/classification.ts';
import { contentOf } from '../../core/extraction.ts';
import type { Page } from '../../core/page-model.ts';
import { classify } from '../classify.ts';
import type { ModelInUse } from '../model-choice.ts';
import { splitPacket } from './split.ts';

/** Classifies each document of a file. The file itself has the class of the first. */
export function classifyPacket(model: ModelInUse, pages: readonly Page[]): Classification {
  const documents = splitPacket(pages);
  const results = documents.map((document) => classify(model, contentOf(document)));
  const first = results[0]!;
  if (documents.length === 1) return first;
  const parts = documents.map((document, at) => ({
    firstPage: document[0]!.number!,
    lastPage: document.at(-1)!.number!,
    class: results[at]!.classes[0] ?? '',
    score: results[at]!.score,
  }));
  return { ...first, details: { ...first.details, parts } };
}
