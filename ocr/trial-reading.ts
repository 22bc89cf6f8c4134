import { count, sum } from '../core/collections.ts';
import { heightOf, widthOf } from '../core/geometry.ts';
import { isLetterLike, type Mark } from './ink/marks.ts';
import { perspectiveOf } from './ink/perspective.ts';
import type { Projection } from './ink/projection.ts';
import { scanOf, type Ink, type Scan } from './ink/scan.ts';
import { languageOf, oneOfEachScript } from './languages/detect.ts';
import type { Language, Languages } from './languages/installed.ts';
import { findLines, type InkLine } from './lines/find-lines.ts';
import { PLAIN_VIEW } from './lines/strips.ts';
import { qualityOf } from './words/quality.ts';
import { readPassages, type Passage } from './words/read-lines.ts';
import { textOf, type OcrWord } from './words/word.ts';

export interface UprightScan {
  scan: Scan;
  lines: InkLine[];
  /** The language in which most of it seems to be. */
  language: Language;
}

type Trial = UprightScan & { turn: number; isUpsideDown: boolean; words: OcrWord[]; quality: number; merit: number };

const SAMPLE_LINES = 3;
/** In heights of the line: about 30 letters. */
const SAMPLE_LENGTH = 13;
/** Print that is upside down or in another script does not reach this quality. */
const CONVINCING = 0.62;
/** From this quality on, a reading in another language of the same script tells which one the text is in. */
const LEGIBLE = 0.2;
/** Of a line, this share is taken to be words and not spaces. A reading that finds fewer is the worse for it. */
const WORDS_SHARE = 0.75;
const FEW_LETTERS = 300;
const SIZES_TOLD_APART = 12;
/** Where no turn reads well, this much merit leaves the page as it came. */
const AS_IT_CAME = 0.12;
/** How much better another turn or script must read than the first that was tried. */
const MIN_GAIN = 1.3;
/** The lines that run the other way are tried only if they hold this share of the letters of the first ones. */
const MIN_SHARE_ACROSS = 0.5;

/** Reads a few lines to learn the page's way up and its language, so that the whole page is read only once. */
export async function findUpright(
  ink: Ink & { turn: number },
  languages: Languages,
  seemsLevel = false,
): Promise<UprightScan> {
  const laidOut = (turn: number, correction?: Projection) => {
    const scan = scanOf(ink, turn, correction);
    return { scan, lines: findLines(scan), turn };
  };
  const first = laidOut(ink.turn);
  let best = await bestReading(first, languages);
  const quarters = Math.round(ink.turn / 90) * 90;
  // The title of a chart's axis can have more letters than any of its upright labels.
  const isSparseAndSideways = quarters % 180 !== 0 && lettersIn(first.lines) < FEW_LETTERS;
  // A few letters that two measures find level, and that read badly, are texture or small print. No turn helps those.
  const isSparseAndLevel = seemsLevel && quarters % 180 === 0 && lettersIn(first.lines) < FEW_LETTERS;
  if ((best.quality < CONVINCING && !isSparseAndLevel) || isSparseAndSideways) {
    const across = laidOut(quarters % 180 === 0 ? ink.turn + 90 : ink.turn - quarters);
    if (lettersInSample(across.lines) > MIN_SHARE_ACROSS * lettersInSample(first.lines)) {
      const other = await bestReading(across, languages);
      const isUprightToo =
        isSparseAndSideways &&
        other.quality >= CONVINCING &&
        lettersIn(across.lines) > MIN_SHARE_ACROSS * lettersIn(first.lines);
      if (isUprightToo || other.merit > (other.merit > other.quality ? 1 : MIN_GAIN) * best.merit) best = other;
    }
  }
  const level = best.isUpsideDown ? laidOut(best.turn + 180) : best;
  const correction = perspectiveOf(level.lines, level.scan);
  const { scan, lines } = correction ? laidOut(level.turn, correction) : level;
  return { scan, lines, language: best.language };
}

async function bestReading(page: Pick<Trial, 'scan' | 'lines' | 'turn'>, languages: Languages): Promise<Trial> {
  const sample = sampleOf(page.lines);
  const inkWidth = WORDS_SHARE * sum(sample, ({ ink, span }) => widthOf(span ?? ink));
  const read = async (language: Language, isUpsideDown: boolean): Promise<Trial> => {
    const words = (await readPassages(page.scan, sample, language, { ...PLAIN_VIEW, isUpsideDown })).flat();
    const quality = qualityOf(words, Math.max(inkWidth, sum(words, widthOf)));
    const isAsItCame = Math.round((page.turn + (isUpsideDown ? 180 : 0)) / 90) % 4 === 0;
    return { ...page, language, isUpsideDown, words, quality, merit: quality + (isAsItCame ? AS_IT_CAME : 0) };
  };
  let best: Trial | undefined;
  let toBeat = 0;
  for (const first of oneOfEachScript(languages)) {
    for (const isUpsideDown of [false, true]) {
      let trial = await read(first, isUpsideDown);
      const own = trial.quality > LEGIBLE ? await languageOf(textOf(trial.words), languages) : undefined;
      const inOwn = own && own !== first && own.script === first.script ? await read(own, isUpsideDown) : trial;
      if (inOwn.quality >= trial.quality) trial = inOwn;
      if (trial.quality >= CONVINCING) return trial;
      if (best && trial.merit <= toBeat) continue;
      toBeat = best ? trial.merit : MIN_GAIN * trial.merit;
      best = trial;
    }
  }
  return best!;
}

/** The beginnings of the lines that look most like text. Its letters differ in size, as those of a row of stars do not. */
export function sampleOf(lines: readonly InkLine[], size = SAMPLE_LINES): Passage[] {
  const sizeOf = (mark: Mark, { rise }: InkLine): string =>
    [widthOf(mark), heightOf(mark), Math.sqrt(mark.area)]
      .map((length) => Math.round((SIZES_TOLD_APART * length) / rise))
      .join();
  return lines
    .map((ink) => ({ ink, variety: new Set(ink.letters.filter(isLetterLike).map((mark) => sizeOf(mark, ink))).size }))
    .sort((a, b) => b.variety - a.variety)
    .slice(0, size)
    .map(({ ink }) => ({
      ink,
      span: { x0: ink.x0, x1: Math.min(ink.x1, ink.x0 + SAMPLE_LENGTH * (ink.rise + ink.drop)) },
    }));
}

/** Some of the longer lines, from all over the page. */
export function spreadSample(lines: readonly InkLine[], size: number): InkLine[] {
  const long = sampleOf(lines, Math.max(size, Math.ceil(lines.length / 2)))
    .map(({ ink }) => ink)
    .sort((a, b) => a.y0 - b.y0);
  return long.filter((_, at) => at % Math.ceil(long.length / size) === 0);
}

function lettersIn(lines: readonly InkLine[]): number {
  return sum(lines, ({ letters }) => (letters.length > 1 ? letters.length : 0));
}

function lettersInSample(lines: readonly InkLine[]): number {
  return sum(sampleOf(lines), ({ ink, span }) =>
    count(ink.letters, (mark) => mark.x0 < span!.x1 && isLetterLike(mark)),
  );
}
