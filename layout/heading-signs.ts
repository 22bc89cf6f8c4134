// What the model in models/heading.ts weighs. After a change here, fit it again with `npm run fit:layout`.
import { between, count, shareOf } from '../core/collections.ts';
import { centreX, centreY, heightOf, overlapX, widthOf, type Rect } from '../core/geometry.ts';
import { styleOf, wordsIn, type Style } from './lines.ts';
import { endsSentence, isCaption, listItemOf, sectionDepthOf } from './markers.ts';
import { ramp, type Signs } from './models/logistic.ts';
import { hasTabStop, haveOneSize, startsInLowerCase, type Paragraph } from './paragraphs.ts';
import type { PlacedWord } from './placed-words.ts';

const NAMES_A_PART =
  /^(?:§|(?:section|article|artikel|art[ií]culo|chapter|chapitre|kapitel|cap[ií]tulo|hoofdstuk|part|subpart|teil|annexe?|appendix|anlage|schedule|step|title) )\s?[\dA-Z]+\b/i;

export interface Surroundings {
  paragraphs: Paragraph[];
  body: Style;
  /** The size of the page's largest words. */
  largest: number;
  /** Thin horizontal lines, from the top. */
  underlines: Rect[];
  pageHeight: number;
}

export function headingSignsOf(index: number, around: Surroundings): Signs {
  const paragraph = around.paragraphs[index]!;
  return { ...looksOf(paragraph, around), ...wordingOf(paragraph, around), ...settingOf(index, around) };
}

/** How its type stands out from the running text. */
function looksOf(paragraph: Paragraph, { body, underlines }: Surroundings): Signs {
  const words = wordsIn(paragraph.lines).filter(({ text }) => /\p{L}/u.test(text));
  const areAll = (test: (word: PlacedWord) => boolean | undefined) => shareOf(words, (word) => !!test(word)) > 0.85;
  // OCR only estimates sizes, and takes a line of capitals for larger type.
  const isEstimated = words[0]?.confidence !== undefined;
  const scale = paragraph.size / body.size;
  const last = paragraph.lines.at(-1)!;
  const signs = {
    larger: isEstimated ? ramp(scale, 1.15, 1.35) : ramp(scale, 1.02, 1.15),
    muchLarger: isEstimated ? ramp(scale, 1.3, 1.7) : ramp(scale, 1.15, 1.6),
    bold: !body.bold && areAll(({ bold }) => bold),
    italic: !body.italic && areAll(({ italic }) => italic),
    coloured: paragraph.colour !== body.colour && shareOf(words, ({ colour }) => colour === paragraph.colour) > 0.85,
    capitals: isInCapitals(paragraph.text),
    underlined: between(underlines, centreY, last.y1 - heightOf(last) / 3, last.y1 + 1).some(
      (line) => overlapX(line, last) > 0.7 * Math.max(widthOf(line), widthOf(last)),
    ),
  };
  const otherFace = paragraph.font !== body.font && !signs.bold && !signs.italic;
  return {
    ...signs,
    otherFace,
    plain: !otherFace && Object.values(signs).every((sign) => Number(sign) < 0.2),
    link: signs.underlined && signs.coloured,
    smaller: ramp(scale, 0.98, 0.8),
    partlyBold: !areAll(({ bold }) => bold) && words.some(({ bold }) => bold),
  };
}

function wordingOf({ text, lines, size }: Paragraph, { body }: Surroundings): Signs {
  const depth = sectionDepthOf(text);
  const title = depth ? text.slice(text.indexOf(' ') + 1) : text;
  const namesPart = NAMES_A_PART.test(text);
  return {
    numbered: depth > 0,
    deeplyNumbered: depth > 1,
    namesPart,
    itemMarker: !!listItemOf(text),
    long: ramp(title.length, 50, 150),
    severalLines: ramp(lines.length, 1, 4),
    endsInStop: text.endsWith('.') && !namesPart && size < 1.2 * body.size,
    sentence: text.endsWith('.') ? ramp(title.length, 30, 80) : 0,
    endsInComma: /[,;]$/.test(text),
    endsInColon: text.endsWith(':'),
    hasComma: title.includes(', '),
    asks: text.endsWith('?'),
    severalSentences: /\p{Ll}{3}\. .{20}/u.test(title),
    startsInLowerCase: startsInLowerCase({ text }),
    startsWithSign: /^[^\p{L}\d§]/u.test(text),
    titleCase: /^\p{Lu}/u.test(title) && !/(?:^| )\p{Ll}{5}/u.test(title),
    tabStop: lines.some(hasTabStop),
    labelledValue: /: \S*\d/.test(text),
    digits: namesPart ? 0 : ramp(title.replace(/\D/g, '').length / title.length, 0, 0.25),
  };
}

/** A heading stands apart from the text above it, and leads the text under it. */
function settingOf(index: number, { paragraphs, body, largest, pageHeight }: Surroundings): Signs {
  const [previous, paragraph, following] = [paragraphs[index - 1], paragraphs[index]!, paragraphs[index + 1]];
  const next = following?.inMargin && !paragraph.inMargin ? undefined : following;
  const gapBetween = (upper?: Paragraph, lower?: Paragraph) =>
    upper && lower && lower.y0 > upper.y0 ? (lower.y0 - upper.y1) / body.size : undefined;
  const [above, below] = [gapBetween(previous, paragraph) ?? 3, gapBetween(paragraph, next) ?? 3];
  const isTwin = (other?: Paragraph) =>
    !!other &&
    !other.table &&
    other.font === paragraph.font &&
    other.bold === paragraph.bold &&
    other.colour === paragraph.colour &&
    haveOneSize(other, paragraph) &&
    isInCapitals(other.text) === isInCapitals(paragraph.text);
  const led = next?.table ? styleOf(next.table.words) : next;
  const leadsSubsection = !!next && sectionDepthOf(next.text) > sectionDepthOf(paragraph.text);
  const { column } = paragraph;
  return {
    spaceAbove: ramp(above, 0.2, 1),
    nearerToNext: ramp(above - below, 0, 0.5),
    farFromNext: ramp(below, 1.5, 4),
    inHeader: !!paragraph.inMargin && paragraph.y0 < pageHeight / 2,
    smallInHeader: !!paragraph.inMargin && paragraph.size < 1.3 * body.size,
    inFooter: !!paragraph.inMargin && paragraph.y0 > pageHeight / 2,
    first: !previous || (!!previous.inMargin && !paragraph.inMargin),
    last: !next,
    leadsText: !!next && !next.table && next.text.length > 80 && !isTwin(next),
    leadsTable: !!next?.table,
    leadsList: !!next && !!listItemOf(next.text) && !listItemOf(paragraph.text),
    leadsSubsection,
    leadsNoWords: !!next && !next.table && !/\p{L}{3}|\p{Lo}/u.test(next.text),
    leadsLowerCase: !!next && startsInLowerCase(next),
    largerThanNext: led ? ramp(paragraph.size / led.size, 1.02, 1.2) : 0,
    bolderThanNext: !!led && !led.bold && paragraph.lines.every(({ words }) => words.every(({ bold }) => bold)),
    largest: paragraph.size >= 1.3 * body.size && paragraph.size >= largest,
    leadsContents: !!next && endsInPageNumber(next),
    followsContents: ramp(count(paragraphs.slice(Math.max(index - 3, 0), index), endsInPageNumber), 0, 2),
    twinBelow: isTwin(next) && !leadsSubsection,
    twinAbove: isTwin(previous),
    manyTwins: ramp(count(paragraphs.slice(Math.max(index - 6, 0), index + 7), isTwin), 4, 10),
    interrupts: !!previous && previous.text.length > 60 && !endsSentence(previous.text) && above < 0.5,
    afterCaptionNumber: !!previous && isCaption(previous.text) && previous.text.length < 16 && above < 2,
    indented:
      paragraph.x0 > column.x0 + 2 * body.size && Math.abs(centreX(paragraph) - centreX(column)) > 2 * body.size,
  };
}

function endsInPageNumber({ lines, inMargin, table, size }: Paragraph): boolean {
  const [before, last] = lines.at(-1)!.words.slice(-2);
  return !inMargin && !table && !!last && /^(?:\d{1,3}|[ivx]{1,4})$/.test(last.text) && last.x0 - before!.x1 > size / 2;
}

function isInCapitals(text: string): boolean {
  return /\p{Lu}{4}/u.test(text) && !/\p{Ll}/u.test(text);
}
