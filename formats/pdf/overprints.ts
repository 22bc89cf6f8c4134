import type { Glyph } from './glyphs.ts';

/** In ems. Two narrow letters, as in `ll`, stand twice as far apart. */
const FURTHEST_COPY = 0.1;
const LONGEST_PIECE = 200;

/**
 * Old programs make bold type by printing it again a little to the side, and may cut the text into other pieces the
 * second time. This drops each glyph that is drawn back over its like in the same line.
 */
export function withoutOverprints(glyphs: Glyph[]): Glyph[] {
  const kept: Glyph[] = [];
  let lineStart = 0;
  let reach = -Infinity;
  for (const glyph of glyphs) {
    const { text, start, end, baseline, style } = glyph;
    const tolerance = FURTHEST_COPY * style.fontSize;
    const last = kept.at(-1);
    if (last && (last.style.angle !== style.angle || Math.abs(last.baseline - baseline) > tolerance)) {
      lineStart = kept.length;
      reach = -Infinity;
    }
    const original =
      end > start && start < reach + tolerance
        ? kept
            .slice(Math.max(lineStart, kept.length - LONGEST_PIECE))
            .find((other) => other.text === text && Math.abs(other.start - start) < tolerance)
        : undefined;
    if (original) original.style.bold = true;
    else kept.push(glyph);
    reach = Math.max(reach, start);
  }
  return kept;
}
