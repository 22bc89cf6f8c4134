import { loadOnnxRuntime } from '../../core/onnx.ts';
import { decoderOf, type Spelling } from './decode.ts';
import { dictionaryOf } from './dictionary.ts';
import { graphOf } from './graph.ts';
import { parseTrainedData } from './traineddata.ts';

/** Row by row, from -1 for black to 1 for white. */
interface LinePicture {
  pixels: Float32Array;
  width: number;
}

/** The network and the word list of one language. */
export interface Recogniser {
  /** In pixels: the height that a line must have, and the width of one step of the output. */
  height: number;
  stepWidth: number;
  /** For each line its words from left to right, each with its likeliest spellings. */
  read(lines: readonly LinePicture[]): Promise<Spelling[][][]>;
  /** Whether the word list has a word, in just that case. */
  hasWord: (word: string) => boolean;
}

/** The width of all lines of a batch together, in pixels. It bounds the memory that the runtime takes and keeps. */
const BATCH_WIDTH = 3000;
/** Lines are padded to the widest of their batch, so they must be nearly as wide. */
const LEAST_FILL = 0.85;

/** The message of an error about the file completes "it cannot be used, as ...". */
export async function openRecogniser(trainedData: Buffer): Promise<Recogniser> {
  const data = parseTrainedData(trainedData);
  const { height, pool } = data.network;
  const runtime = await loadOnnxRuntime();
  const session = await runtime.open(graphOf(data.network));
  const decode = decoderOf(data);

  async function readBatch(lines: readonly LinePicture[]): Promise<Spelling[][][]> {
    const width = Math.max(lines[0]!.width, pool.x);
    const pixels = new Float32Array(lines.length * height * width).fill(1);
    lines.forEach((line, at) => {
      for (let y = 0; y < height; y++)
        pixels.set(line.pixels.subarray(y * line.width, (y + 1) * line.width), (at * height + y) * width);
    });
    const steps = Int32Array.from(lines, (line) => Math.max(1, Math.floor(line.width / pool.x)));
    const outputs = await session.run({
      pixels: new runtime.Tensor(pixels, [lines.length, 1, height, width]),
      steps: new runtime.Tensor(steps),
    });
    const { data: probabilities, dims } = Object.values(outputs)[0]!;
    const codes = dims[2]!;
    return lines.map((_, at) =>
      decode({
        probabilities: probabilities as Float32Array,
        codes,
        steps: steps[at]!,
        first: at * codes,
        stride: lines.length * codes,
      }),
    );
  }

  async function read(lines: readonly LinePicture[]): Promise<Spelling[][][]> {
    const readings = new Map<LinePicture, Spelling[][]>();
    const waiting = lines.toSorted((a, b) => b.width - a.width);
    while (waiting.length > 0) {
      const { width } = waiting[0]!;
      const end = waiting.findIndex(
        (line, at) => at > 0 && ((at + 1) * width > BATCH_WIDTH || line.width < LEAST_FILL * width),
      );
      const batch = waiting.splice(0, end < 0 ? waiting.length : end);
      (await readBatch(batch)).forEach((words, at) => readings.set(batch[at]!, words));
    }
    return lines.map((line) => readings.get(line)!);
  }

  return { height, stepWidth: pool.x, read, hasWord: dictionaryOf(data) };
}
