import { ByteReader } from './byte-reader.ts';

/** A weight is its whole number times the scale of its row. The last column is the bias. */
export interface Matrix {
  rows: number;
  columns: number;
  weights: Int8Array;
  scales: Float64Array;
}

export interface Lstm {
  /** In the file's order: the cell's input, then the input, forget and output gates. */
  gates: Matrix[];
  isBackward: boolean;
}

/** The layers that all of Tesseract's languages have, in their order. Only the sizes differ. */
export interface Network {
  /** The height in pixels to which a line is scaled. */
  height: number;
  /** The convolution's window is square, and has this side. */
  window: number;
  convolution: Matrix;
  /** How many pixels are pooled into one. `x` is therefore the width of one step of the output. */
  pool: { x: number; y: number };
  /** It runs down each column of the line, and only its last output is kept. */
  down: Lstm;
  along: Lstm[];
  output: Matrix;
}

export interface TrainedData {
  network: Network;
  /** The output that stands for no character. */
  blank: number;
  /** By their number in the file, each with the outputs that spell it. Chinese takes several for one character. */
  characters: { text: string; codes: number[] }[];
  /** The dictionary, if the file has one. */
  wordGraph?: Buffer;
}

type Layer = { type: string; sizes: number[]; matrices: Matrix[]; isBackward: boolean };

const PART = { network: 17, wordGraph: 19, characters: 21, recoder: 22 };
const MOST_PARTS = 64;
const HAS_LEARNING_RATES = 64;
const WHOLE_NUMBERS = 1;
const LARGEST_WEIGHT = 127;
const CONTAINERS = ['Series', 'XYTranspose', 'RTLReversed'];
/** How many sizes and how many matrices follow the head of each kind of layer. */
const CONTENTS: Partial<Record<string, [sizes: number, matrices: number]>> = {
  Input: [5, 0],
  Convolve: [2, 0],
  Maxpool: [2, 0],
  Tanh: [0, 1],
  Softmax: [0, 1],
  LSTM: [1, 4],
  SummLSTM: [1, 4],
};
const KNOWN_SHAPE = /^Input Convolve Tanh Maxpool SummLSTM (?:LSTM )+Softmax$/;

/** Reads a `.traineddata` file of Tesseract 4 or later. The message of an error completes "it cannot be used, as ...". */
export function parseTrainedData(bytes: Buffer): TrainedData {
  const parts = partsOf(bytes);
  const [networkPart, characterPart] = [parts[PART.network], parts[PART.characters]];
  if (!networkPart || !characterPart) throw new Error('it holds no neural network');

  const reader = new ByteReader(networkPart);
  const network = networkOf(readLayers(reader, false));
  // The network's description and three counters of its training come before the blank.
  reader.text();
  reader.take(12);
  const blank = reader.int();

  const [count, ...lines] = characterPart.toString().split('\n');
  const texts = lines.slice(0, Number(count)).map((line, id) => (id === 0 ? ' ' : line.split(' ')[0]!));
  const codes = parts[PART.recoder] && readCodes(new ByteReader(parts[PART.recoder]!));
  const characters = texts.map((text, id) => ({ text, codes: codes?.[id] ?? [id] }));
  return { network, blank, characters, wordGraph: parts[PART.wordGraph] };
}

/** The file starts with the number of its parts and their offsets, which are -1 for the parts that it lacks. */
function partsOf(bytes: Buffer): (Buffer | undefined)[] {
  const reader = new ByteReader(bytes);
  const count = reader.int();
  if (count < 1 || count > MOST_PARTS) throw new Error('it is not a data file of Tesseract');
  const offsets = reader.list(count, () => reader.long());
  if (offsets.some((offset) => offset > bytes.length)) throw new Error('it ends too early');
  const endOf = (part: number): number | undefined => offsets.slice(part + 1).find((offset) => offset >= 0);
  return offsets.map((offset, part) => (offset < 0 ? undefined : bytes.subarray(offset, endOf(part))));
}

function readLayers(reader: ByteReader, isBackward: boolean): Layer[] {
  reader.byte();
  const type = reader.text();
  reader.take(2);
  const flags = reader.int();
  // The numbers of inputs, outputs and weights follow from the matrices, and the name is of no use.
  reader.take(12);
  reader.text();

  if (CONTAINERS.includes(type)) {
    const layers = reader.list(reader.int(), () => readLayers(reader, isBackward !== (type === 'RTLReversed')));
    if (flags & HAS_LEARNING_RATES) reader.take(4 * reader.int());
    return layers.flat();
  }
  const contents = CONTENTS[type];
  if (!contents) throw new Error(`its network has a layer of the unknown type "${type.slice(0, 20)}"`);
  const sizes = reader.list(contents[0], () => reader.int());
  return [{ type, sizes, matrices: reader.list(contents[1], () => readMatrix(reader)), isBackward }];
}

function readMatrix(reader: ByteReader): Matrix {
  const [mode, rows, columns] = [reader.byte(), reader.int(), reader.int()];
  // One spare value stands before the weights.
  if (mode & WHOLE_NUMBERS) {
    const weights = new Int8Array(reader.take(1 + rows * columns).subarray(1));
    return { rows, columns, weights, scales: reader.doubles(reader.int()) };
  }
  // The files of tessdata_best hold fractions, which are rounded here as Tesseract rounds them for its other files.
  const exact = reader.doubles(1 + rows * columns).subarray(1);
  const scales = Float64Array.from({ length: rows }, (_, row) => {
    const own = exact.subarray(row * columns, (row + 1) * columns);
    return own.reduce((most, weight) => Math.max(most, Math.abs(weight)), Number.EPSILON) / LARGEST_WEIGHT;
  });
  const weights = Int8Array.from(exact, (weight, at) => Math.round(weight / scales[Math.floor(at / columns)]!));
  return { rows, columns, weights, scales };
}

function networkOf(layers: Layer[]): Network {
  const shape = layers.map(({ type }) => type).join(' ');
  if (!KNOWN_SHAPE.test(shape)) throw new Error(`its network has an unknown shape (${shape})`);
  const [input, convolve, tanh, pool, down] = layers as [Layer, Layer, Layer, Layer, Layer];
  const lstmOf = ({ matrices, isBackward }: Layer): Lstm => ({ gates: matrices, isBackward });
  return {
    height: input.sizes[1]!,
    window: 2 * convolve.sizes[0]! + 1,
    convolution: tanh.matrices[0]!,
    pool: { x: pool.sizes[0]!, y: pool.sizes[1]! },
    down: lstmOf(down),
    along: layers.slice(5, -1).map(lstmOf),
    output: layers.at(-1)!.matrices[0]!,
  };
}

function readCodes(reader: ByteReader): number[][] {
  return reader.list(reader.int(), () => {
    reader.byte();
    return reader.list(reader.int(), () => reader.int());
  });
}
