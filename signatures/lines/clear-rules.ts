import { WHITE, type GreyImage } from '../../core/grey-image.ts';
import type { Rect } from '../../core/geometry.ts';

/** A rule from left to right, which may slope. `y0` and `y1` are its top and bottom over the whole length. */
export interface ClearRule extends Rect {
  startY: number;
}

/** Ink is darker than this share of the paper beside it. */
export const INK = 0.8;
/** In pixels, on a page of about 115 dots an inch. */
const HALF_THICKNESS = 3;
const CLEAR_ABOVE = 13;
const WIDEST_GAP = 6;
const STEEPEST = 0.09;

/** Finds the thin, level lines of a scan or photo that have nothing on them. Dotted ones count. */
export function clearRulesOf({ pixels, width, height }: GreyImage, shortest: number): ClearRule[] {
  const followed = new Uint8Array(pixels.length);
  const isOnRule = (x: number, y: number): boolean => {
    const at = y * width + x;
    const grey = pixels[at]!;
    if (grey >= INK * pixels[at + HALF_THICKNESS * width]! || grey > pixels[at - width]! || grey > pixels[at + width]!)
      return false;
    const paper = pixels[at + HALF_THICKNESS * width]!;
    for (let up = HALF_THICKNESS; up <= CLEAR_ABOVE; up++) if (pixels[at - up * width]! < INK * paper) return false;
    return true;
  };

  const rules: ClearRule[] = [];
  const [top, bottom] = [CLEAR_ABOVE + 1, height - HALF_THICKNESS - 2];
  for (const { x: startX, y: startY } of startsFromLeft()) {
    if (followed[startY * width + startX]) continue;
    const rule = { x0: startX, x1: startX, y0: startY, y1: startY, startY };
    let [y, inked] = [startY, 0];
    for (let x = startX; x < width && x - rule.x1 <= WIDEST_GAP && y >= top && y <= bottom; x++) {
      const next = rowOfRule(x, y);
      y = next ?? y;
      // Gaps count too, or a ragged edge beside one would start the same rule again.
      for (let row = y - 2; row <= y + 2; row++) followed[row * width + x] = 1;
      if (next === undefined) continue;
      inked++;
      rule.x1 = x;
      rule.y0 = Math.min(rule.y0, y);
      rule.y1 = Math.max(rule.y1, y);
    }
    const length = rule.x1 - rule.x0;
    // The tops of letters are no rule: they go up and down.
    const isStraight = rule.y1 - rule.y0 <= Math.min(Math.abs(y - startY) + 2, STEEPEST * length);
    if (length >= shortest && isStraight && inked > length / 4 && !hangsOverInk(rule, y)) rules.push(rule);
  }
  return rules.sort((a, b) => a.y0 - b.y0);

  function rowOfRule(x: number, y: number): number | undefined {
    if (isOnRule(x, y)) return y;
    if (isOnRule(x, y - 1)) return y - 1;
    return isOnRule(x, y + 1) ? y + 1 : undefined;
  }

  /** They are sought row by row, as the pixels lie in memory. Most are paper, which one look tells. */
  function startsFromLeft(): { x: number; y: number }[] {
    const starts = [];
    const lightestInk = Math.ceil(INK * WHITE);
    for (let y = top; y <= bottom; y++)
      for (let x = 0; x < width - shortest; x++)
        if (pixels[y * width + x]! < lightestInk && isOnRule(x, y)) starts.push({ x, y });
    return starts.sort((a, b) => a.x - b.x);
  }

  /** A line of type has level strokes along its top too, but ink right under them. */
  function hangsOverInk({ x0, x1, startY }: ClearRule, endY: number): boolean {
    let inked = 0;
    for (let x = x0; x <= x1; x++) {
      const y = Math.round(startY + ((endY - startY) * (x - x0)) / (x1 - x0));
      if (pixels[(y + HALF_THICKNESS) * width + x]! < INK * pixels[(y - CLEAR_ABOVE / 2 - 0.5) * width + x]!) inked++;
    }
    return inked > (x1 - x0) / 6;
  }
}
