import type { Rect } from '../../core/geometry.ts';
import { floatsOf, type Pdfium } from './pdfium.ts';

/** As in PDF: a point goes to (a·x + c·y + e, b·x + d·y + f). */
export type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

export interface Point {
  x: number;
  y: number;
}

/** A page turned by a multiple of 90 degrees, with lengths from its top left. */
export interface View {
  width: number;
  height: number;
  /** From the page's own coordinates, which rise upwards. */
  matrix: Matrix;
}

/** The page as a viewer shows it. */
export function shownViewOf(pdfium: Pdfium, page: number): View {
  return viewOfPage(pdfium, page, pdfium.FPDFPage_GetRotation(page) * 90);
}

export function viewOfPage(pdfium: Pdfium, page: number, clockwise: number): View {
  pdfium.FPDF_GetPageBoundingBox(page, pdfium.out[0]);
  const [x0 = 0, y1 = 0, x1 = 0, y0 = 0] = floatsOf(pdfium, 4);
  return viewOf({ x0, y0, x1, y1 }, clockwise);
}

function viewOf({ x0, y0, x1, y1 }: Rect, clockwise: number): View {
  const [across, down] = [x1 - x0, y1 - y0];
  if (clockwise === 90) return { width: down, height: across, matrix: [0, 1, 1, 0, -y0, -x0] };
  if (clockwise === 180) return { width: across, height: down, matrix: [-1, 0, 0, 1, x1, -y0] };
  if (clockwise === 270) return { width: down, height: across, matrix: [0, -1, -1, 0, y1, x1] };
  return { width: across, height: down, matrix: [1, 0, 0, -1, -x0, y1] };
}

export function moved(x: number, y: number, matrix: Matrix): Point {
  return { x: matrix[0] * x + matrix[2] * y + matrix[4], y: matrix[1] * x + matrix[3] * y + matrix[5] };
}

export function followedBy([a, b, c, d, e, f]: Matrix, next: Matrix): Matrix {
  const [p, q, r, s] = next;
  const origin = moved(e, f, next);
  return [a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, origin.x, origin.y];
}

export function rectAround(points: Point[]): Rect {
  const rect = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  for (const { x, y } of points) {
    rect.x0 = Math.min(rect.x0, x);
    rect.y0 = Math.min(rect.y0, y);
    rect.x1 = Math.max(rect.x1, x);
    rect.y1 = Math.max(rect.y1, y);
  }
  return rect;
}

export function movedRect({ x0, y0, x1, y1 }: Rect, matrix: Matrix): Rect {
  const { x, y } = moved((x0 + x1) / 2, (y0 + y1) / 2, matrix);
  const across = (Math.abs(matrix[0] * (x1 - x0)) + Math.abs(matrix[2] * (y1 - y0))) / 2;
  const down = (Math.abs(matrix[1] * (x1 - x0)) + Math.abs(matrix[3] * (y1 - y0))) / 2;
  return { x0: x - across, y0: y - down, x1: x + across, y1: y + down };
}
