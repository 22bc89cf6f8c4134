import { groupBy } from '../../core/collections.ts';
import type { Language, Languages } from './installed.ts';

/** The language of a shorter text cannot be told. */
const FEWEST_LETTERS = 20;

/** The ISO 639-1 code of the language that a text is in, whether or not there is data to read it with. */
export async function detectIsoCode(text: string): Promise<string | undefined> {
  const words = text.replace(/[^\p{L}'’]+/gu, ' ');
  if (words.replaceAll(' ', '').length < FEWEST_LETTERS) return undefined;
  const { eld } = await import('eld/extrasmall');
  const result = eld.detect(words);
  return result.isReliable() ? result.language : undefined;
}

/** Undefined for text that is too short to tell, or in none of the languages. */
export async function languageOf(text: string, languages: Languages): Promise<Language | undefined> {
  const isoCode = languages.length > 1 ? await detectIsoCode(text) : undefined;
  return languages.find((language) => language.isoCode === isoCode);
}

/** Each language reads the others of its script well enough to tell which one a text is in. */
export function oneOfEachScript(languages: Languages): Language[] {
  return [...groupBy(languages, ({ script }) => script).values()].map(([first]) => first!);
}
