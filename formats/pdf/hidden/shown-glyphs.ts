import { groupBy, splitWhere } from '../../../core/collections.ts';
import type { HiddenKind } from '../../../core/extraction.ts';
import { REDACTED } from '../../marks.ts';
import type { PdfDocument } from '../document.ts';
import { readShapes } from '../glyph-shapes.ts';
import { glyphsIn, withText, type Glyph } from '../glyphs.ts';
import { shownViewOf } from '../view.ts';
import { paintOf } from './paint.ts';
import { suspectsAmong } from './suspects.ts';
import { verdictsOn, without, type Verdict } from './verdicts.ts';

export interface ShownGlyphs {
  glyphs: Glyph[];
  /** A text for each kind. */
  hidden: { kind: HiddenKind; text: string }[];
}

/** How often a place may have been typed over. */
const MOST_READINGS = 4;
/** In ems. */
const SAME_LINE = 0.4;
const WIDEST_GAP_IN_BOX = 1.5;

/** The glyphs that a viewer shows, in the order in which they are drawn. The method is in docs/hidden.md. */
export function shownGlyphsOf(document: PdfDocument, page: number): ShownGlyphs {
  const { pdfium } = document;
  const view = shownViewOf(pdfium, page);
  const paint = paintOf(pdfium, page, view, document.hasLayeredForms);
  const verdicts = new Map<Glyph, Verdict>();
  let glyphs: Glyph[] = [];

  // PDFium drops a letter that is drawn over its like. So where 1,200 is covered and 1,300 is typed in its place, it
  // gives only the 3 of the new amount, until the page is read without the old one.
  for (let reading = 0, judged = -1; reading < MOST_READINGS && verdicts.size > judged; reading++) {
    judged = verdicts.size;
    const spoilt = [
      ...new Set([...verdicts].flatMap(([glyph, { kind }]) => (kind === 'off-page' ? [] : objectOf(glyph)))),
    ];
    if (reading > 0 && spoilt.length === 0) break;
    const suspects = without(pdfium, spoilt, () =>
      withText(pdfium, page, (text) => {
        const read = glyphsIn(text);
        const fresh = reading === 0 ? read : grownIn(read, glyphs);
        glyphs = reading === 0 ? read : replacing(glyphs, fresh);
        readShapes(fresh, text, page, view);
        return suspectsAmong(fresh, text, paint, view);
      }),
    );
    if (suspects.length === 0) break;
    const scene = { pdfium, page, view, paint, listed: new Set(glyphs.map(objectOf)) };
    for (const [glyph, verdict] of verdictsOn(suspects, scene)) verdicts.set(glyph, verdict);
  }
  if (verdicts.size === 0) return { glyphs, hidden: [] };

  const hidden = groupBy(
    glyphs.filter((glyph) => verdicts.has(glyph)),
    (glyph) => verdicts.get(glyph)!.kind,
  );
  return {
    glyphs: leavingOut(glyphs, verdicts),
    hidden: [...hidden].map(([kind, own]) => ({ kind, text: textOf(own) })),
  };
}

const objectOf = ({ style }: Glyph): number => style.object;

/** The glyphs of the text objects that have more of them than they had before. */
function grownIn(read: Glyph[], before: Glyph[]): Glyph[] {
  const known = groupBy(before, objectOf);
  return [...groupBy(read, objectOf)].flatMap(([object, own]) =>
    own.length > (known.get(object)?.length ?? 0) ? own : [],
  );
}

function replacing(glyphs: Glyph[], fresh: Glyph[]): Glyph[] {
  const objects = new Set(fresh.map(objectOf));
  return glyphs.filter((glyph) => !objects.has(objectOf(glyph))).concat(fresh);
}

function areInLine(a: Glyph, b: Glyph): boolean {
  return a.style.angle === b.style.angle && Math.abs(a.baseline - b.baseline) < SAME_LINE * a.style.fontSize;
}

function textOf(glyphs: Glyph[]): string {
  const isApart = (a: Glyph, b: Glyph) =>
    b.spaceBefore !== undefined || !areInLine(a, b) || Math.abs(b.start - a.end) > a.style.fontSize / 2;
  return splitWhere(glyphs, isApart)
    .map((word) => word.map(({ text }) => text).join(''))
    .join(' ');
}

/** Each hidden stretch of a line gives way to what the page shows in its place. */
function leavingOut(glyphs: Glyph[], verdicts: Map<Glyph, Verdict>): Glyph[] {
  const stretches = splitWhere(glyphs, (a, b) => {
    const [one, other] = [verdicts.get(a), verdicts.get(b)];
    if (!one || !other) return one !== other;
    const isApart = !areInLine(a, b) || Math.abs(b.start - a.end) > WIDEST_GAP_IN_BOX * a.style.fontSize;
    return isApart || one.kind !== other.kind || one.isBlackedOut !== other.isBlackedOut;
  });
  const lines = groupBy(
    glyphs.filter((glyph) => !verdicts.has(glyph)),
    ({ baseline }) => Math.round(baseline),
  );
  const moved = new Set<Glyph>();

  const inPlaceOf = (stretch: Glyph[], before: Glyph | undefined, after: Glyph | undefined): Glyph[] => {
    const [first, last] = [stretch[0]!, stretch.at(-1)!];
    const { kind, isBlackedOut } = verdicts.get(first)!;
    // What was typed over a part of a word is drawn last, and has to be read with the rest of that word.
    const joins = (other: Glyph | undefined) => other?.style === first.style;
    const isInWord = (joins(before) && !first.spaceBefore) || (joins(after) && !after!.spaceBefore);
    const retyped = [-1, 0, 1]
      .flatMap((offset) =>
        kind === 'covered' && isInWord ? (lines.get(Math.round(first.baseline) + offset) ?? []) : [],
      )
      .filter((glyph) => glyph.style !== first.style && areInLine(glyph, first) && !moved.has(glyph))
      .filter(({ start, end }) => start + end > 2 * first.start && start + end < 2 * last.end);
    if (retyped.length > 0) {
      for (const glyph of retyped) moved.add(glyph);
      return retyped.map((glyph, index) => (index === 0 ? { ...glyph, spaceBefore: first.spaceBefore } : { ...glyph }));
    }
    if (isBlackedOut) return [{ ...first, text: REDACTED, end: last.end, unmapped: false }];
    // A number that is cut off must not pass for a smaller one.
    const isCut =
      (kind === 'clipped' || kind === 'off-page') && isInWord && /^[\d.,]/.test(joins(before) ? first.text : last.text);
    const edge = joins(before) ? first.start : last.end;
    if (isCut && /[\d.,]/.test((joins(before) ? before : after)!.text) && stretch.some(({ text }) => /\d/.test(text)))
      return [{ ...first, text: '…', start: edge, end: edge, unmapped: false }];
    return [];
  };
  return stretches
    .flatMap((stretch, index) =>
      verdicts.has(stretch[0]!) ? inPlaceOf(stretch, stretches[index - 1]?.at(-1), stretches[index + 1]?.[0]) : stretch,
    )
    .filter((glyph) => !moved.has(glyph));
}
