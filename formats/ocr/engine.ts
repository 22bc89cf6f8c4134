import { dirname } from 'node:path';
import type { Worker as Thread } from 'node:worker_threads';
import Tesseract from 'tesseract.js';
import { Failure, messageOf, UsageError } from '../../core/errors.ts';
import { toSharp, type GreyImage } from '../image/grey-image.ts';
import type { Rect } from '../placed-words.ts';
import { readLanguageData, shippedLanguage, type Language } from './language-data.ts';

/** Lengths are in pixels. */
export interface OcrWord extends Rect {
  text: string;
  /** From 0 to 1. */
  confidence: number;
}

export interface OcrLine extends Rect {
  words: OcrWord[];
  block: number;
  paragraph: number;
  /** From the top of its ascenders to the bottom of its descenders, whether or not it has any. */
  textHeight: number;
  baseline: Rect;
}

/** `page` looks for columns and pictures; `rows` takes everything as lines that run across the image. */
export type Segmentation = 'page' | 'rows';

interface Engine {
  worker: Tesseract.Worker & { worker: Thread };
  /** The codes whose data the worker holds. */
  loaded: string[];
  /** The codes that it reads with now, joined by `+`. */
  active: string;
}

const SEGMENTATION_MODES = { page: Tesseract.PSM.AUTO, rows: Tesseract.PSM.SINGLE_BLOCK };
/** Images come scaled so that their text has the size of body text at this resolution. */
export const NOMINAL_DPI = 300;

let engine: Engine | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** One pass of Tesseract over an upright image. */
export function readLines(image: GreyImage, languages: Language[], segmentation: Segmentation): Promise<OcrLine[]> {
  return inTurn(async () => {
    const file = await toSharp(image).toColourspace('b-w').tiff({ compression: 'none' }).toBuffer();
    const options = {
      rotateAuto: false,
      tessedit_pageseg_mode: SEGMENTATION_MODES[segmentation],
      user_defined_dpi: String(NOMINAL_DPI),
    };
    try {
      engine ??= await start();
      engine.worker.worker.ref();
      await switchTo(engine, languages);
      const { data } = await engine.worker.recognize(file, options, { text: false, blocks: true });
      engine.worker.worker.unref();
      return linesOf(data.blocks ?? []);
    } catch (error) {
      // After an abort, nothing in the worker's memory can be trusted.
      await stop();
      if (error instanceof UsageError) throw error;
      throw new Failure('parser-crashed', `The OCR engine failed: ${messageOf(error)}`, { cause: error });
    }
  });
}

/** Frees the worker's memory. The next pass starts a new one. */
export function stopEngine(): Promise<void> {
  return inTurn(stop);
}

/** The worker has one language at a time, so passes must not interleave. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

async function stop(): Promise<void> {
  await engine?.worker.worker.terminate();
  engine = undefined;
}

function start(): Promise<Engine> {
  const { code, file } = shippedLanguage('eng');
  const loaded = [code];
  return new Promise((resolve, reject) => {
    // A failed start reaches only `errorHandler`. With a local `langPath`, nothing is ever downloaded.
    const options = { langPath: dirname(file), cacheMethod: 'none', errorHandler: reject };
    Tesseract.createWorker(loaded, Tesseract.OEM.LSTM_ONLY, options, 'debug_file /dev/null').then(
      (worker) => resolve({ worker: worker as Engine['worker'], loaded, active: code }),
      reject,
    );
  });
}

async function switchTo(current: Engine, languages: Language[]): Promise<void> {
  const codes = languages.map(({ code }) => code).join('+');
  if (codes === current.active) return;
  // tesseract.js looks for all languages in one folder, except those on the list that it was started with.
  for (const language of languages.filter(({ code }) => !current.loaded.includes(code))) {
    await current.worker.FS('writeFile', [`${language.code}.traineddata`, await readLanguageData(language)]);
    current.loaded.push(language.code);
  }
  await current.worker.reinitialize(codes);
  current.active = codes;
}

function linesOf(blocks: Tesseract.Block[]): OcrLine[] {
  let paragraphs = 0;
  return blocks.flatMap((found, block) =>
    found.paragraphs.flatMap(({ lines }) => {
      const paragraph = paragraphs++;
      return lines
        .map(({ bbox, baseline, rowAttributes, words }) => ({
          ...bbox,
          block,
          paragraph,
          baseline,
          textHeight: rowAttributes.rowHeight,
          words: words
            .map((word) => ({ ...word.bbox, text: word.text.trim(), confidence: word.confidence / 100 }))
            .filter((word) => word.text),
        }))
        .filter((line) => line.words.length > 0);
    }),
  );
}
