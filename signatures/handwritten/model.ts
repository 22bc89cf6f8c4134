// The contract of a model is in docs/signature-detector.md.
import type { InferenceSession } from 'onnxruntime-node';
import { messageOf, UsageError } from '../../core/errors.ts';
import { loadOnnxRuntime, type OnnxRuntime } from '../../core/onnx.ts';
import { toGrey, toSharp, WHITE, type GreyImage } from '../../core/grey-image.ts';
import { scaled, type Size } from '../../core/geometry.ts';
import type { Detection } from './merge-boxes.ts';

/** Gives every box that is worth merging, in the image's pixels. */
export type Model = (image: GreyImage) => Promise<Detection[]>;

interface Input {
  name: string;
  channels: number;
  /** Of a model that takes one size only. */
  size?: Size;
}

const SIDE_STEP = 32;
const LOWEST_SCORE = 0.02;

const models = new Map<string, Promise<Model>>();

export function loadModel(file: string): Promise<Model> {
  if (!models.has(file)) models.set(file, open(file));
  return models.get(file)!;
}

async function open(file: string): Promise<Model> {
  const runtime = await loadOnnxRuntime();
  try {
    const session = await runtime.open(file);
    const input = inputOf(session);
    const model: Model = (image) => run(runtime, session, input, image);
    // A model that breaks the contract is the fault of a setting, and must not be blamed on the first file.
    await model({
      pixels: new Uint8Array(4 * SIDE_STEP ** 2).fill(WHITE),
      width: 2 * SIDE_STEP,
      height: 2 * SIDE_STEP,
    });
    return model;
  } catch (error) {
    throw new UsageError(
      `${file} cannot be used as DOCAI_SIGNATURE_MODEL: ${messageOf(error)}. See docs/signature-detector.md.`,
    );
  }
}

function inputOf({ inputMetadata, outputNames }: InferenceSession): Input {
  const [input, ...others] = inputMetadata;
  const [, channels, height, width] = input?.isTensor && input.shape.length === 4 ? input.shape : [];
  if (!input || others.length > 0 || (channels !== 1 && channels !== 3)) {
    throw new Error('it must have one input, of the shape [1, 1 or 3, height, width]');
  }
  if (!outputNames.includes('boxes') || !outputNames.includes('scores'))
    throw new Error('it must have the outputs "boxes" and "scores"');
  const isFixed = typeof width === 'number' && typeof height === 'number' && width > 0 && height > 0;
  return { name: input.name, channels, ...(isFixed && { size: { width, height } }) };
}

async function run(
  { Tensor }: OnnxRuntime,
  session: InferenceSession,
  input: Input,
  given: GreyImage,
): Promise<Detection[]> {
  const image = input.size ? await toGrey(toSharp(given).resize({ ...input.size, fit: 'inside' })) : given;
  const whole = (side: number) => Math.ceil(side / SIDE_STEP) * SIDE_STEP;
  const { width, height } = input.size ?? { width: whole(image.width), height: whole(image.height) };
  const values = new Float32Array(input.channels * width * height).fill(1);
  for (let y = 0; y < image.height; y++) {
    for (let x = 0; x < image.width; x++) values[y * width + x] = image.pixels[y * image.width + x]! / WHITE;
  }
  for (let channel = 1; channel < input.channels; channel++)
    values.copyWithin(channel * width * height, 0, width * height);

  const outputs = await session.run({ [input.name]: new Tensor(values, [1, input.channels, height, width]) });
  const [boxes, scores] = [outputs.boxes?.data, outputs.scores?.data];
  if (!(boxes instanceof Float32Array && scores instanceof Float32Array) || boxes.length !== 4 * scores.length) {
    throw new Error('it must give four floats in "boxes" for each float in "scores"');
  }
  const detections: Detection[] = [];
  scores.forEach((score, index) => {
    if (!(score >= LOWEST_SCORE)) return;
    const [x0 = 0, y0 = 0, x1 = 0, y1 = 0] = boxes.subarray(4 * index, 4 * index + 4);
    if (x0 < x1 && y0 < y1)
      detections.push({ ...scaled({ x0, y0, x1, y1 }, given.width / image.width), score: Math.min(score, 1) });
  });
  return detections;
}
