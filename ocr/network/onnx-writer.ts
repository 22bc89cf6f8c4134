// An ONNX model is a protocol buffer. The few messages that a graph needs are written here by their field numbers in onnx.proto.

type Field = [number: number, value: number | string | Uint8Array];
type Values = Float32Array | Uint8Array | BigInt64Array;
type Attributes = Record<string, number | string | number[]>;

export const ELEMENT = { float: 1, uint8: 2, int32: 6, int64: 7 };
const ATTRIBUTE = { int: 2, string: 3, ints: 7 };
const FORMAT_VERSION = 8;
const OPERATOR_SETS = { '': 17, 'com.microsoft': 1 };

/** Collects a graph. Each method gives the name of the value that it adds. */
export class OnnxWriter {
  readonly #fields: Field[] = [[2, 'graph']];

  input(name: string, element: number): string {
    this.#fields.push([11, typedValue(name, element)]);
    return name;
  }

  constant(values: Values, shape: number[] = [values.length]): string {
    const name = this.#newName();
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#fields.push([5, message(...repeated(1, shape), [2, elementOf(values)], [8, name], [9, bytes])]);
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  /** `operator` may start with its domain and a colon. `output` counts the operator's outputs from 0. */
  node(operator: string, inputs: string[], attributes: Attributes = {}, output = 0): string {
    const name = this.#newName();
    const [type, domain = ''] = operator.split(':').reverse();
    const outputs = [...Array<string>(output).fill(''), name];
    const settings = Object.entries(attributes).map(attribute);
    this.#fields.push([
      1,
      message(...repeated(1, inputs), ...repeated(2, outputs), [4, type!], ...repeated(5, settings), [7, domain]),
    ]);
    return name;
  }

  /** The whole model, whose one output is the named value. */
  finish(output: string): Uint8Array {
    const graph = message(...this.#fields, [12, typedValue(output, ELEMENT.float)]);
    const sets = Object.entries(OPERATOR_SETS).map(([domain, version]) => message([1, domain], [2, version]));
    return message([1, FORMAT_VERSION], [7, graph], ...repeated(8, sets));
  }

  #newName(): string {
    return `value${this.#fields.length}`;
  }
}

function elementOf(values: Values): number {
  if (values instanceof Float32Array) return ELEMENT.float;
  return values instanceof BigInt64Array ? ELEMENT.int64 : ELEMENT.uint8;
}

function typedValue(name: string, element: number): Uint8Array {
  return message([1, name], [2, message([1, message([1, element])])]);
}

function attribute([name, value]: [string, Attributes[string]]): Uint8Array {
  if (typeof value === 'number') return message([1, name], [3, value], [20, ATTRIBUTE.int]);
  if (typeof value === 'string') return message([1, name], [4, value], [20, ATTRIBUTE.string]);
  return message([1, name], ...repeated(8, value), [20, ATTRIBUTE.ints]);
}

function repeated(number: number, values: Field[1][]): Field[] {
  return values.map((value) => [number, value]);
}

function message(...fields: Field[]): Uint8Array {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === 'number') return [varint(number << 3), varint(value)];
      const bytes = typeof value === 'string' ? Buffer.from(value) : value;
      return [varint((number << 3) | 2), varint(bytes.length), bytes];
    }),
  );
}

/** Seven bits a byte, lowest first. The value must not be negative. */
function varint(value: number): Uint8Array {
  const bytes: number[] = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  return Uint8Array.of(...bytes, value);
}
