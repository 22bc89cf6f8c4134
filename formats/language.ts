import { contentOf, type DocumentProperties } from '../core/extraction.ts';
import type { Page } from '../core/page-model.ts';

const SAMPLE_LENGTH = 10_000;
/** The detector reads only a few hundred bytes of what it is given, so passages of that size vote. */
const PASSAGE = /\S.{0,299}\S{0,30}/g;
/** In UTF-8, so that a script with a word in each character needs fewer of them. */
const FEWEST_BYTES = 30;
const NOT_WORDS = /https?:\S+|[^\p{L}\p{M}'’]+/gu;

/** The main language of the text's beginning. None when there is too little to tell, or the detector fails. */
export async function detectLanguage(pages: readonly Pick<Page, 'text'>[]): Promise<DocumentProperties['language']> {
  const beginnings = pages.map(({ text }) => ({ text: text.slice(0, SAMPLE_LENGTH) }));
  const words = contentOf(beginnings).slice(0, SAMPLE_LENGTH).toWellFormed().replace(NOT_WORDS, ' ').trim();
  if (Buffer.byteLength(words) < FEWEST_BYTES) return undefined;
  try {
    const { eld } = await import('eld/extrasmall');
    const votes = new Map<string, number>();
    for (const [passage] of words.matchAll(PASSAGE)) {
      const result = eld.detect(passage.toWellFormed());
      if (!result.isReliable()) continue;
      const score = result.getScores()[result.language] ?? 0;
      votes.set(result.language, (votes.get(result.language) ?? 0) + (score * passage.length) / words.length);
    }
    const [best] = [...votes].sort((a, b) => b[1] - a[1]);
    return best && { code: best[0], confidence: Number(best[1].toFixed(2)), detector: 'eld' };
  } catch {
    // The text is worth more than the name of its language.
    return undefined;
  }
}
