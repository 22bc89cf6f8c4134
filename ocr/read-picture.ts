// The engine's one entrance: a picture in, words with boxes and confidences out. The stages are in docs/ocr.md.
import type { ExtractionSettings } from '../core/extraction.ts';
import { intersects, middleOf } from '../core/geometry.ts';
import type { GreyImage } from '../core/grey-image.ts';
import { evenLight } from './ink/even-light.ts';
import { isBlank } from './ink/marks.ts';
import { measureInk } from './ink/scan.ts';
import { readForeignWords } from './languages/foreign-words.ts';
import { findLanguages } from './languages/installed.ts';
import { findMissingLanguage } from './languages/missing.ts';
import { readInOwnLanguage } from './languages/own-language.ts';
import { placeWords, type OcrPage } from './place-words.ts';
import { findUpright, spreadSample } from './trial-reading.ts';
import { readTurnedLines } from './turned-lines.ts';
import { doubtOddAmounts } from './words/amounts.ts';
import { restoreBullet } from './words/bullets.ts';
import { restoreMinus, withLoneDashes } from './words/dashes.ts';
import { withoutNoise } from './words/noise.ts';
import { qualityOf } from './words/quality.ts';
import { readPassages } from './words/read-lines.ts';
import { inOwnScript } from './words/scripts.ts';
import { takeSecondLook } from './words/second-look.ts';
import { lowerSmallCapitals } from './words/small-capitals.ts';
import { mendPunctuation } from './words/typography.ts';
import type { ReadLine } from './words/word.ts';

export type { OcrPage };

const QUALITY_OF_OTHER_SCRIPT = 0.35;

export interface OcrContext {
  settings: Pick<ExtractionSettings, 'ocr' | 'modelsDir'>;
  progress(): void;
}

export interface PictureText {
  /** Absent where no word was found. */
  page?: OcrPage;
  /** How many marks stand in lines that look like text, and could not be read. */
  unreadLetters: number;
  isBlank: boolean;
  /** Tesseract's code of the language that the picture seems to be in, if there is no data for it. */
  missingLanguage?: string;
}

export interface ReadOptions {
  /** Reads only so many lines, from all over the picture. */
  sampleLines?: number;
  /** What cannot be read is more likely a texture than a foreign script. */
  mayBeTexture?: boolean;
  /** Another measure has found that its words run across it. */
  seemsLevel?: boolean;
}

export async function readPicture(
  picture: GreyImage,
  context: OcrContext,
  { sampleLines, mayBeTexture, seemsLevel }: ReadOptions = {},
): Promise<PictureText> {
  const languages = findLanguages(context.settings);
  const even = await evenLight(picture);
  const ink = await measureInk(even);
  if (!ink) return { unreadLetters: 0, isBlank: isBlank(even) };

  const { scan, lines: found, language } = await findUpright(ink, languages, seemsLevel);
  const due = sampleLines ? spreadSample(found, sampleLines) : found;
  const readings = await readPassages(
    scan,
    due.map((line) => ({ ink: line })),
    language,
    undefined,
    () => context.progress(),
  );
  let lines = due.map((line, at): ReadLine => ({ ink: line, language, words: readings[at]! }));
  lines = await readInOwnLanguage(scan, lines, languages);
  const missingLanguage = await findMissingLanguage(
    scan,
    lines,
    languages,
    mayBeTexture || ink.isEnlarged ? undefined : picture,
  );
  // What a network makes of a script that it does not know would pass for words.
  if (missingLanguage) lines = lines.filter(({ words }) => qualityOf(words) > QUALITY_OF_OTHER_SCRIPT);
  const turned = sampleLines ? [] : await readTurnedLines(scan, lines, language);
  lines = lines.filter((line) => !turned.some((other) => intersects(other, middleOf(line.ink))));
  context.progress();
  lines = await takeSecondLook(scan, lines, languages);
  const { lines: text, unreadLetters } = withoutNoise(scan, lines);
  if (text.length + turned.length === 0)
    return { unreadLetters, isBlank: unreadLetters === 0 && !missingLanguage && isBlank(even), missingLanguage };

  lines = (await readForeignWords(scan, text, languages)).map((line) =>
    [mendPunctuation, restoreBullet, restoreMinus, lowerSmallCapitals, inOwnScript].reduce(
      (mended, mend) => mend(mended, scan),
      line,
    ),
  );
  lines = doubtOddAmounts(lines, scan.letterHeight);
  const page = placeWords(scan, sampleLines ? lines : withLoneDashes(lines, scan), turned, picture);
  return { page, unreadLetters, isBlank: false, missingLanguage };
}
