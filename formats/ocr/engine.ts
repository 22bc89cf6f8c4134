import { dirname } from 'node:path';
import type { Worker as Thread } from 'node:worker_threads';
import Tesseract from 'tesseract.js';
import { Failure, messageOf } from '../../core/errors.ts';
import type { GreyImage } from '../image/grey-image.ts';
import type { Language } from './language-data.ts';
import type { OcrLine } from './lines.ts';

/** `page` looks for columns and pictures; `line` takes the image as one line of text. */
type Segmentation = 'page' | 'line';

type Engine = Tesseract.Worker & { worker: Thread };

const SEGMENTATION_MODES = { page: Tesseract.PSM.AUTO, line: Tesseract.PSM.SINGLE_LINE };
/** Images come scaled so that their text has the size of body text at this resolution. */
const NOMINAL_DPI = 300;
/** Tesseract would read every doubtful line again as white on black. Scans are made black on white beforehand. */
const CONFIG = ['debug_file /dev/null', 'tessedit_do_invert 0', `user_defined_dpi ${NOMINAL_DPI}`].join('\n');

/** By data file. Each language has a worker, started on first use: switching one takes longer than reading five lines. */
const engines = new Map<string, Engine>();
let queue: Promise<unknown> = Promise.resolve();

/** One pass of Tesseract over an upright image. */
export function readLines(image: GreyImage, language: Language, segmentation: Segmentation): Promise<OcrLine[]> {
  return inTurn(async () => {
    const greyMap = Buffer.concat([Buffer.from(`P5\n${image.width} ${image.height}\n255\n`), image.pixels]);
    try {
      const engine = engines.get(language.file) ?? (await start(language));
      // An idle worker must not keep the process alive.
      engine.worker.ref();
      await engine.setParameters({ tessedit_pageseg_mode: SEGMENTATION_MODES[segmentation] });
      const { data } = await engine.recognize(greyMap, {}, { text: false, blocks: true });
      engine.worker.unref();
      return linesOf(data.blocks ?? [], language);
    } catch (error) {
      // After an abort, nothing in the worker's memory can be trusted.
      await stop();
      throw new Failure('parser-crashed', `The OCR engine failed in ${language.code}: ${messageOf(error)}`, {
        cause: error,
      });
    }
  });
}

/** Frees the workers' memory. The next pass starts new ones. */
export function stopEngine(): Promise<void> {
  return inTurn(stop);
}

/** A worker has one mode at a time, so passes must not interleave. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

async function stop(): Promise<void> {
  await Promise.all([...engines.values()].map(({ worker }) => worker.terminate()));
  engines.clear();
}

async function start({ code, file, shipped }: Language): Promise<Engine> {
  const engine = await new Promise<Engine>((resolve, reject) => {
    // A failed start reaches only `errorHandler`. With a local path and no cache, nothing is downloaded or written.
    const options = { langPath: dirname(file), gzip: shipped, cacheMethod: 'none', errorHandler: reject };
    Tesseract.createWorker(code, Tesseract.OEM.LSTM_ONLY, options, CONFIG).then(
      (engine) => resolve(engine as Engine),
      reject,
    );
  });
  engines.set(file, engine);
  return engine;
}

function linesOf(blocks: Tesseract.Block[], language: Language): OcrLine[] {
  let paragraphs = 0;
  return blocks.flatMap((found, block) =>
    found.paragraphs.flatMap(({ lines }) => {
      const paragraph = paragraphs++;
      return lines
        .map(({ bbox, baseline, rowAttributes, words }) => ({
          ...bbox,
          block,
          paragraph,
          language,
          turned: Math.abs(baseline.y1 - baseline.y0) > Math.abs(baseline.x1 - baseline.x0),
          textHeight: rowAttributes.rowHeight,
          words: words
            .map((word) => ({ ...word.bbox, text: word.text.trim(), confidence: word.confidence / 100 }))
            .filter((word) => word.text),
        }))
        .filter((line) => line.words.length > 0);
    }),
  );
}
