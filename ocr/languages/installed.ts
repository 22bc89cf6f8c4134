import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Failure, messageOf, UsageError } from '../../core/errors.ts';
import type { ExtractionSettings } from '../../core/extraction.ts';
import { packageFile } from '../../core/package-files.ts';
import type { Recogniser } from '../network/recogniser.ts';

export interface Language {
  /** Tesseract's code, such as `deu`. */
  code: string;
  /** ISO 639-1, such as `de`, where there is one. */
  isoCode: string;
  /** ISO 15924, such as `Latn`. */
  script: string;
  file: string;
  /** The network for worn print has no word list, and uses that of this language. */
  wornPrintOf?: Language;
}

export type Languages = [Language, ...Language[]];
type LanguageSettings = Pick<ExtractionSettings, 'ocr' | 'modelsDir'>;

export const SHIPPED_CODES = ['eng', 'fra', 'deu', 'spa', 'ita', 'por', 'nld', 'pol', 'swe', 'rus', 'ara', 'chi_sim'];
export const DATA_SUFFIX = '.traineddata';
/** Tesseract's own folder also has files for the way up and for formulas, which are no languages. */
const NOT_LANGUAGES = ['osd', 'equ'];

const recognisers = new Map<string, Promise<Recogniser>>();

export const folderOfLanguages = (modelsDir: string): string => resolve(modelsDir, 'tessdata');

/** The languages that the settings name, in their order, or else all that are there. A file in the models folder comes before a shipped one. */
export function findLanguages({ ocr, modelsDir }: LanguageSettings): Languages {
  const added = addedCodes(modelsDir);
  const codes = new Set(ocr.languages.length > 0 ? ocr.languages : [...SHIPPED_CODES, ...added]);
  return [...codes].map((code): Language => {
    if (added.includes(code)) return { ...namesOf(code), file: join(folderOfLanguages(modelsDir), code + DATA_SUFFIX) };
    if (SHIPPED_CODES.includes(code)) return { ...namesOf(code), file: shippedFile(code) };
    throw new UsageError(
      `There is no OCR data for the language "${code}". Run "docai models pull ocr-${code}", or take it out of ocr.languages.`,
    );
  }) as Languages;
}

/** The languages whose files are in the models folder. */
export function addedCodes(modelsDir: string): string[] {
  let names: string[];
  try {
    names = readdirSync(folderOfLanguages(modelsDir));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return [];
    throw error;
  }
  const codes = names.filter((name) => name.endsWith(DATA_SUFFIX)).map((name) => name.slice(0, -DATA_SUFFIX.length));
  return codes.filter((code) => /^\w+$/.test(code) && !NOT_LANGUAGES.includes(code)).sort();
}

/** The network that docai has trained on worn print, as a second reader for a language of the Latin script. */
export function wornPrintOf(language: Language): Language {
  return { ...language, file: packageFile(`models/worn-print${DATA_SUFFIX}.gz`), wornPrintOf: language };
}

/** It is opened on first use, and kept. */
export function recogniserOf({ file }: Pick<Language, 'file'>): Promise<Recogniser> {
  const open = async (): Promise<Recogniser> => {
    try {
      const { openRecogniser } = await import('../network/recogniser.ts');
      const bytes = await readFile(file);
      return await openRecogniser(file.endsWith('.gz') ? gunzipSync(bytes) : bytes);
    } catch (cause) {
      recognisers.delete(file);
      if (cause instanceof Failure) throw cause;
      throw new UsageError(
        `${file} cannot be used for OCR, as ${messageOf(cause)}. Delete it, and fetch the language with "docai models pull".`,
      );
    }
  };
  return recognisers.get(file) ?? recognisers.set(file, open()).get(file)!;
}

function shippedFile(code: string): string {
  if (code === 'rus') return packageFile(`models/rus${DATA_SUFFIX}.gz`);
  return fileInPackage(dirname(createRequire(import.meta.url).resolve(`@tesseract.js-data/${code}`)), code);
}

/** Where a package of `@tesseract.js-data` keeps the file that is used. */
export function fileInPackage(folder: string, code: string): string {
  return join(folder, '4.0.0_best_int', `${code}${DATA_SUFFIX}.gz`);
}

/** Tesseract's codes start with ISO 639-2, and may end in a script, as in `srp_latn`. A locale knows both. */
export function namesOf(code: string): Omit<Language, 'file'> {
  const [, start = 'und', script = ''] = /^([a-z]{3})(?:_(latn|cyrl)|_\w+)?$/.exec(code) ?? [];
  const locale = new Intl.Locale(script ? `${start}-${script}` : start);
  return {
    code,
    isoCode: locale.language,
    script: code.startsWith('chi_tra') ? 'Hant' : (locale.maximize().script ?? code),
  };
}
