// pdf-parse gives no places of letters, and keeps its PDF.js document private. These are the parts of it that are used.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { LoadParameters, PDFParse } from 'pdf-parse';
import type { Matrix } from '../view.ts';

export interface PdfjsFont {
  fontMatrix?: number[];
  vertical?: boolean;
  isType3Font?: boolean;
  /** The file does not hold the font, so its letters are drawn only if the machine has one like it. */
  missingFile?: boolean;
}

export interface Viewport {
  width: number;
  height: number;
  transform: Matrix;
}

export interface Operations {
  fnArray: number[];
  argsArray: unknown[][];
}

export interface PdfjsPage {
  commonObjs: { get(name: string): PdfjsFont };
  getViewport(options: { scale: number }): Viewport;
  getOperatorList(options: { annotationMode: number }): Promise<Operations>;
  render(options: { canvas: unknown; viewport: Viewport }): { promise: Promise<void> };
  cleanup(): void;
}

interface Surface {
  canvas: unknown;
  context: { getImageData(x: number, y: number, width: number, height: number): { data: Uint8ClampedArray } };
}

export interface PdfjsDocument {
  getPage(number: number): Promise<PdfjsPage>;
  canvasFactory: { create(width: number, height: number): Surface; destroy(surface: Surface): void };
}

/** A picture is decoded whole when its page is drawn. A larger one is left out. */
const MOST_PICTURE_PIXELS = 64e6;

/** Without its own standard fonts, PDF.js draws with any that the machine has, whose letters may run into each other. */
export function drawingOptions(): LoadParameters {
  const pdfParse = createRequire(import.meta.url).resolve('pdf-parse');
  const folder = dirname(createRequire(pdfParse).resolve('pdfjs-dist/package.json'));
  return { standardFontDataUrl: `${folder}/standard_fonts/`, maxImageSize: MOST_PICTURE_PIXELS };
}

export function documentOf(parser: PDFParse): Promise<PdfjsDocument> {
  return (parser as unknown as { load(): Promise<PdfjsDocument> }).load();
}
