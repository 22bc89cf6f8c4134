import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../../core/errors.ts';
import type { ExtractionSettings } from '../../core/extraction.ts';

export interface Language {
  /** Tesseract's code, such as `deu`. */
  code: string;
  /** ISO 639-1, such as `de`, where there is one. */
  isoCode: string;
  file: string;
  shipped: boolean;
}

export type Languages = [Language, ...Language[]];

const SHIPPED_CODES = ['eng', 'fra', 'deu', 'spa'];
/** A data file starts with the number of its parts and their offsets, which are -1 for the parts that it lacks. */
const DATA_FILE = { offsetsAt: 4, offsetSize: 8, networkPart: 17, mostParts: 64 };

/** The languages of the settings, in their order. All are checked, so that a missing one shows on the first scan. */
export function findLanguages({ ocr, modelsDir }: ExtractionSettings): Languages {
  const [first, ...others] = [...new Set(ocr.languages)].map((code): Language => {
    const shipped = SHIPPED_CODES.includes(code);
    return { code, isoCode: isoCodeOf(code), shipped, file: shipped ? shippedFile(code) : addedFile(code, modelsDir) };
  });
  if (!first) throw new UsageError('ocr.languages is empty. Name at least one language, such as eng.');
  return [first, ...others];
}

function shippedFile(code: string): string {
  const folder = dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${code}`));
  return join(folder, '4.0.0_best_int', `${code}.traineddata.gz`);
}

function addedFile(code: string, modelsDir: string): string {
  const file = resolve(modelsDir, 'tessdata', `${code}.traineddata`);
  if (!/^\w+$/.test(code) || !existsSync(file)) {
    throw new UsageError(
      `There is no OCR data for the language "${code}". Put Tesseract's data for it at ${file}, ` +
        `or take it out of ocr.languages. These need no file: ${SHIPPED_CODES.join(', ')}.`,
    );
  }
  // tesseract.js answers bad data with an exception that cannot be caught.
  if (hasNetwork(readFileSync(file))) return file;
  throw new UsageError(
    `${file} is cut short, or is not data for Tesseract 4 or later. Replace it with the file from tessdata_fast.`,
  );
}

function hasNetwork(bytes: Buffer): boolean {
  const { offsetsAt, offsetSize, networkPart, mostParts } = DATA_FILE;
  if (bytes.length < offsetsAt + mostParts * offsetSize) return false;
  const parts = bytes.readInt32LE(0);
  if (parts <= networkPart || parts > mostParts) return false;
  const offsets = Array.from({ length: parts }, (_, part) => bytes.readBigInt64LE(offsetsAt + part * offsetSize));
  return offsets[networkPart]! > 0 && offsets.every((offset) => offset < bytes.length);
}

/** Tesseract's codes start with ISO 639-2, as in `chi_sim`, and a locale shortens that. */
function isoCodeOf(code: string): string {
  const start = /^[a-z]{3}(?=_|$)/.exec(code)?.[0];
  return start ? new Intl.Locale(start).language : code;
}
