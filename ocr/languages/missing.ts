import { shareOf, sum } from '../../core/collections.ts';
import type { GreyImage } from '../../core/grey-image.ts';
import type { Scan } from '../ink/scan.ts';
import { qualityOf } from '../words/quality.ts';
import { inLogicalOrder } from '../words/scripts.ts';
import { textOf, wordsOf, type ReadLine } from '../words/word.ts';
import { detectIsoCode } from './detect.ts';
import { namesOf, SHIPPED_CODES, type Languages } from './installed.ts';

/** Tesseract's codes of the further languages that the detector knows. */
const DETECTED_CODES = (
  'amh aze bel ben bul cat ces dan ell est eus fas fin fil guj heb hin hrv hun hye isl jpn kan kat kor lao lav lit mal ' +
  'mar msa nor ori pan ron slk slv sqi srp tam tel tha tur ukr urd vie yor'
).split(' ');
/** The language with the most readers, for each script that Tesseract can name. */
const LANGUAGE_OF_SCRIPT: Partial<Record<string, string>> = {
  Arabic: 'ara',
  Armenian: 'hye',
  Bengali: 'ben',
  Cyrillic: 'rus',
  Devanagari: 'hin',
  Ethiopic: 'amh',
  Georgian: 'kat',
  Greek: 'ell',
  Han: 'chi_sim',
  Hangul: 'kor',
  Hebrew: 'heb',
  Hiragana: 'jpn',
  Japanese: 'jpn',
  Kannada: 'kan',
  Katakana: 'jpn',
  Korean: 'kor',
  Latin: 'eng',
  Malayalam: 'mal',
  Tamil: 'tam',
  Telugu: 'tel',
  Thai: 'tha',
};
const FEWEST_WORDS = 8;
/** In a language that is there, more of the longer words are in the word list. */
const MOST_KNOWN = 0.6;
/** A page of a lower quality may be in an unknown script, if it has this many letters, and this share of them, in long lines. */
const POOR = { quality: 0.3, letters: 60, share: 0.7, lineLength: 10 };

/** Tesseract's code of the language that a page seems to be in, if that is none of `languages`. Takes all lines, also illegible ones.
 * With the `picture` as it came, it also tells the script by the shapes of the letters, which takes half a second. */
export async function findMissingLanguage(
  scan: Scan,
  lines: readonly ReadLine[],
  languages: Languages,
  picture: GreyImage | undefined,
): Promise<string | undefined> {
  const long = lines.filter(({ ink }) => ink.letters.length >= POOR.lineLength);
  const isUnreadable =
    sum(long, ({ ink }) => ink.letters.length) >=
      Math.max(POOR.letters, POOR.share * sum(lines, ({ ink }) => ink.letters.length)) &&
    qualityOf(wordsOf(long)) < POOR.quality;
  if (isUnreadable && picture) {
    const { nameScript } = await import('./name-script.ts');
    const code =
      LANGUAGE_OF_SCRIPT[
        (await nameScript(
          picture,
          scan,
          long.map(({ ink }) => ink),
        )) ?? ''
      ];
    if (code && !languages.some(({ script }) => script === namesOf(code).script)) return code;
  }
  const words = wordsOf(lines).filter(({ text }) => /\p{Ll}{4}|\p{sc=Arabic}{4}/u.test(text));
  if (words.length < FEWEST_WORDS || shareOf(words, ({ isKnown }) => isKnown) > MOST_KNOWN) return undefined;
  const isoCode = await detectIsoCode(textOf(wordsOf(lines).map((word) => ({ text: inLogicalOrder(word.text) }))));
  if (!isoCode || languages.some((language) => language.isoCode === isoCode)) return undefined;
  return [...SHIPPED_CODES, ...DETECTED_CODES].find(
    (code) => namesOf(code).isoCode === new Intl.Locale(isoCode).language,
  );
}
