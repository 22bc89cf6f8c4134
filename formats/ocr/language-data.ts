import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { UsageError } from '../../core/errors.ts';
import type { ExtractionSettings } from '../../core/extraction.ts';

export interface Language {
  /** Tesseract's code, such as `deu`. */
  code: string;
  file: string;
  shipped: boolean;
}

const SHIPPED_CODES = ['eng', 'fra', 'deu', 'spa'];

export function shippedLanguage(code: string): Language {
  const folder = dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${code}`));
  return { code, file: join(folder, '4.0.0_best_int', `${code}.traineddata.gz`), shipped: true };
}

/** The languages of the settings, in their order. All are checked, so that a missing one shows on the first scan. */
export function findLanguages({ ocr, modelsDir }: ExtractionSettings): [Language, ...Language[]] {
  const [first, ...others] = [...new Set(ocr.languages)].map((code) => {
    if (SHIPPED_CODES.includes(code)) return shippedLanguage(code);
    const file = join(modelsDir, 'tessdata', `${code}.traineddata`);
    if (/^\w+$/.test(code) && existsSync(file)) return { code, file, shipped: false };
    throw new UsageError(
      `There is no OCR data for the language "${code}". Put Tesseract's data for it at ${file}, ` +
        `or take it out of ocr.languages. These need no file: ${SHIPPED_CODES.join(', ')}.`,
    );
  });
  if (!first) throw new UsageError('ocr.languages is empty. Name at least one language, such as eng.');
  return [first, ...others];
}

export async function readLanguageData({ file, shipped }: Language): Promise<Buffer> {
  const bytes = await readFile(file);
  return shipped ? promisify(gunzip)(bytes) : bytes;
}
