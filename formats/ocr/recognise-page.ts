import type { GreyImage } from '../image/grey-image.ts';
import { openImage } from '../image/open-image.ts';
import type { ReadContext } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { restoreBullets } from './bullets.ts';
import { restoreDecimalPoints } from './decimal-points.ts';
import { readLines } from './engine.ts';
import { evenLight } from './even-light.ts';
import { readForeignWords } from './foreign-words.ts';
import { findLanguages } from './language-data.ts';
import { readInOwnLanguage } from './languages.ts';
import { layOutScan } from './lay-out-scan.ts';
import { wordsOf } from './lines.ts';
import { isBlank } from './marks.ts';
import { readMissedText } from './missed-text.ts';
import { withoutNoise } from './noise.ts';
import { prepareScan, turnScan } from './prepare-scan.ts';
import { inReadingOrder } from './reading-order.ts';
import { takeSecondLook } from './second-look.ts';
import { lowerSmallCapitals } from './small-capitals.ts';
import { readOnTrial } from './trial-reading.ts';
import { mendPunctuation } from './typography.ts';
import { judge, judgeWordless, type OcrQuality } from './verdict.ts';

export { stopEngine as stopOcr } from './engine.ts';

export interface RecognisedPage extends OcrQuality {
  blocks: FoundBlock[];
}

/** Reads the first page of any encoded image. Throws a `Refusal` for one that is damaged or too large. */
export async function recognisePage(image: Buffer, context: ReadContext): Promise<RecognisedPage> {
  const { pages } = await openImage(image, context.settings);
  return recogniseImage(await pages[0]!(), context);
}

export async function recogniseImage(image: GreyImage, context: ReadContext): Promise<RecognisedPage> {
  const languages = findLanguages(context.settings);
  const even = await evenLight(image);
  const blank = isBlank(even);
  const prepared = await prepareScan(even);
  if (!prepared) return { blocks: [], ...judgeWordless(blank) };

  const { turn, language } = await readOnTrial(prepared, languages);
  const scan = await turnScan(prepared, turn);
  const firstPass = withoutNoise(scan, await readLines(scan.image, language, 'page'));
  context.progress();
  const { kept, found, unreadLetters } = await readMissedText(scan, firstPass, language);
  let lines = inReadingOrder(kept, found);
  lines = await readInOwnLanguage(scan, lines, languages);
  context.progress();
  lines = await takeSecondLook(scan, lines);
  lines = await readForeignWords(scan, lines, languages);
  lines = lines.map((line) => mendPunctuation(line, scan.letterHeight));
  for (const mend of [withoutNoise, restoreBullets, restoreDecimalPoints, lowerSmallCapitals])
    lines = mend(scan, lines);

  if (lines.length === 0 && unreadLetters === 0) return { blocks: [], ...judgeWordless(blank) };
  return { blocks: layOutScan(scan, lines), ...judge(wordsOf(lines), unreadLetters) };
}
