import { boundsOf, type Rect } from '../../core/geometry.ts';
import { WHITE, type GreyImage } from '../../core/grey-image.ts';

/** A three by three matrix, row by row, that maps one plane to another. Straight lines stay straight. */
export type Projection = readonly number[];

export const scaling = (factor: number): Projection => [factor, 0, 0, 0, factor, 0, 0, 0, 1];
export const shifting = (x: number, y: number): Projection => [1, 0, x, 0, 1, y, 0, 0, 1];

/** Clockwise. Quarter turns are exact, so that they do not blur. */
export function turning(degrees: number): Projection {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => Math.round(of((degrees * Math.PI) / 180) * 1e9) / 1e9);
  return [cos!, -sin!, 0, sin!, cos!, 0, 0, 0, 1];
}

/** Does the same as the projections, one after the other. */
export function chained(...projections: Projection[]): Projection {
  return projections.reduce((first, second) =>
    first.map((_, at) => {
      const [row, column] = [at - (at % 3), at % 3];
      return (
        second[row]! * first[column]! + second[row + 1]! * first[column + 3]! + second[row + 2]! * first[column + 6]!
      );
    }),
  );
}

/** The adjugate matrix is enough, since a common factor does not change a projection. */
export function undone(matrix: Projection): Projection {
  const entry = (row: number, column: number): number => matrix[3 * (row % 3) + (column % 3)]!;
  return matrix.map((_, at) => {
    const [row, column] = [at % 3, Math.floor(at / 3)];
    return (
      entry(row + 1, column + 1) * entry(row + 2, column + 2) - entry(row + 1, column + 2) * entry(row + 2, column + 1)
    );
  });
}

/** The box around the rectangle's corners. */
export function projectRect(matrix: Projection, { x0, y0, x1, y1 }: Rect): Rect {
  const corner = (x: number, y: number): Rect => {
    const [across, down, depth] = [0, 3, 6].map((row) => matrix[row]! * x + matrix[row + 1]! * y + matrix[row + 2]!);
    return { x0: across! / depth!, x1: across! / depth!, y0: down! / depth!, y1: down! / depth! };
  };
  return boundsOf([corner(x0, y0), corner(x1, y0), corner(x0, y1), corner(x1, y1)]);
}

/** A new image that shows an area of this one after the projection, with the way back from its pixels. */
export function projectImage(
  source: GreyImage,
  matrix: Projection,
  area: Rect,
): { image: GreyImage; back: Projection } {
  const { x0, y0, x1, y1 } = projectRect(matrix, area);
  const [width, height] = [Math.max(1, Math.round(x1 - x0)), Math.max(1, Math.round(y1 - y0))];
  const back = undone(chained(matrix, shifting(-x0, -y0)));
  // The middle of a pixel lies half a pixel from its corner.
  const [a, b, c, d, e, f, g, h, i] = chained(shifting(0.5, 0.5), back, shifting(-0.5, -0.5)) as number[] &
    Record<0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8, number>;
  const pixels = new Uint8Array(width * height).fill(WHITE);
  const { pixels: from, width: stride, height: rows } = source;
  const isFlat = g === 0 && h === 0;
  for (let y = 0; y < height; y++) {
    const depthOfRow = 1 / (h * y + i);
    for (let x = 0; x < width; x++) {
      const depth = isFlat ? depthOfRow : 1 / (g * x + h * y + i);
      const across = (a * x + b * y + c) * depth;
      const down = (d * x + e * y + f) * depth;
      if (!(across >= 0 && down >= 0 && across < stride - 1 && down < rows - 1)) continue;
      const left = across | 0;
      const top = down | 0;
      const at = top * stride + left;
      // Most of an image is bare paper.
      if ((from[at]! & from[at + 1]! & from[at + stride]! & from[at + stride + 1]!) === WHITE) continue;
      const upper = from[at]! + (across - left) * (from[at + 1]! - from[at]!);
      const lower = from[at + stride]! + (across - left) * (from[at + stride + 1]! - from[at + stride]!);
      pixels[y * width + x] = upper + (down - top) * (lower - upper) + 0.5;
    }
  }
  return { image: { pixels, width, height }, back };
}
