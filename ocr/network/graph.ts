import { ELEMENT, OnnxWriter } from './onnx-writer.ts';
import type { Lstm, Matrix, Network } from './traineddata.ts';

/** ONNX wants the input, output and forget gates and then the cell. These are their places in Tesseract's order. */
const GATE_ORDER = [1, 3, 2, 0];
/** Weights are stored without a sign, since sums of signed ones overflow on processors that have only AVX2. */
const ZERO_POINT = 128;

/**
 * The network as an ONNX model. It takes `pixels` as [line, 1, height, width], from -1 for black to 1 for white, and
 * `steps`, the length of each line without its padding. It gives probabilities as [step, line, code].
 */
export function graphOf({ window, convolution, pool, down, along, output }: Network): Uint8Array {
  const graph = new OnnxWriter();
  const pixels = graph.input('pixels', ELEMENT.float);
  const steps = graph.input('steps', ELEMENT.int32);

  // Tesseract lists the weights of a window column by column.
  const kernel = Float32Array.from({ length: convolution.rows * window ** 2 }, (_, at) =>
    weightAt(convolution, Math.floor(at / window ** 2), (at % window) * window + (Math.floor(at / window) % window)),
  );
  const convolved = graph.node(
    'Conv',
    [pixels, graph.constant(kernel, [convolution.rows, 1, window, window]), graph.constant(biasOf(convolution))],
    { pads: Array<number>(4).fill((window - 1) / 2) },
  );
  // Pooling before the tanh gives the same result as after it, with a ninth of the work.
  const size = [pool.y, pool.x];
  const features = graph.node('Tanh', [graph.node('MaxPool', [convolved], { kernel_shape: size, strides: size })]);

  // Each column of each line is a sequence of its own for the first LSTM.
  const byRow = graph.node('Transpose', [features], { perm: [2, 3, 0, 1] });
  const columns = graph.node('Reshape', [byRow, graph.integers(0, -1, convolution.rows)]);
  const stepsAndLines = graph.node('Shape', [byRow], { start: 1, end: 3 });
  const sequenceShape = graph.node('Concat', [stepsAndLines, graph.integers(-1)], { axis: 0 });
  let sequence = graph.node('Reshape', [addLstm(graph, down, columns), sequenceShape]);
  for (const lstm of along) sequence = graph.node('Reshape', [addLstm(graph, lstm, sequence, steps), sequenceShape]);

  const inputs = output.columns - 1;
  const scores = graph.node('com.microsoft:DynamicQuantizeMatMul', [
    sequence,
    graph.constant(transposed([output], 0, inputs), [inputs, output.rows]),
    graph.constant(Float32Array.from(output.scales.subarray(0, output.rows))),
    graph.constant(zeros(output.rows)),
    graph.constant(biasOf(output)),
  ]);
  return graph.finish(graph.node('Softmax', [scores]));
}

/** With `steps` it gives the output of every step, and without them only that of the last. */
function addLstm(graph: OnnxWriter, lstm: Lstm, input: string, steps = ''): string {
  const gates = GATE_ORDER.map((place) => lstm.gates[place]!);
  const { rows: size, columns } = gates[0]!;
  const inputs = columns - 1 - size;
  const weights = (from: number, count: number): string =>
    graph.constant(transposed(gates, from, count), [1, count, 4 * size]);
  // ONNX adds a second bias for the state, which stays zero.
  const bias = new Float32Array(8 * size);
  gates.forEach((gate, at) => bias.set(biasOf(gate), at * size));
  const scales = Float32Array.from(gates.flatMap((gate) => [...gate.scales.subarray(0, size)]));
  const scaling = [graph.constant(scales, [1, 4 * size]), graph.constant(zeros(4 * size), [1, 4 * size])];
  const [firstState, firstCell, peepholes] = ['', '', ''];
  return graph.node(
    'com.microsoft:DynamicQuantizeLSTM',
    [input, weights(0, inputs), weights(inputs, size), graph.constant(bias, [1, 8 * size]), steps]
      .concat(firstState, firstCell, peepholes)
      .concat(scaling, scaling),
    { hidden_size: size, direction: lstm.isBackward ? 'reverse' : 'forward' },
    steps ? 0 : 1,
  );
}

function zeros(count: number): Uint8Array {
  return new Uint8Array(count).fill(ZERO_POINT);
}

/** Some columns of matrices that stand under each other, with rows and columns swapped. */
function transposed(matrices: Matrix[], from: number, count: number): Uint8Array {
  const { rows, columns } = matrices[0]!;
  const width = rows * matrices.length;
  const result = zeros(count * width);
  matrices.forEach(({ weights }, at) => {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < count; column++)
        result[column * width + at * rows + row] = weights[row * columns + from + column]! + ZERO_POINT;
    }
  });
  return result;
}

function weightAt({ weights, columns, scales }: Matrix, row: number, column: number): number {
  return weights[row * columns + column]! * scales[row]!;
}

function biasOf(matrix: Matrix): Float32Array {
  return Float32Array.from({ length: matrix.rows }, (_, row) => weightAt(matrix, row, matrix.columns - 1));
}
