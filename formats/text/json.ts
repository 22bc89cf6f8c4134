import { printParseErrorCode, visit } from 'jsonc-parser';
import type { ReadContext, ReadDocument } from '../reader.ts';
import { withoutBase64 } from './base64.ts';
import { decodeText } from './decode.ts';
import { Malformed, orAsWritten, textDocument, withoutCodeFence } from './document.ts';
import { DEEPEST_NESTING, nestedTooDeep, Outline } from './outline.ts';

/** Python writes these for numbers that JSON lacks. The parser reports a minus before them by itself. */
const NOT_FINITE = /^(?:NaN|-?Infinity)/;

/** JSON and JSON Lines, as indented `key: value` lines. */
export function readJson(bytes: Buffer, context: ReadContext): ReadDocument {
  const source = decodeText(bytes);
  return orAsWritten(source, 'JSON', () => {
    const writer = new JsonWriter(new Outline(() => context.progress()));
    const text = withoutCodeFence(source.text);
    for (let start = 0; start < text.length;) start = readValue(text, start, writer);
    const properties = { title: writer.records === 1 ? writer.title : undefined };
    return textDocument(source, [{ kind: 'verbatim', text: writer.outline.toString() }], { properties });
  });
}

/** Returns where the next top-level value starts. */
function readValue(text: string, start: number, writer: JsonWriter): number {
  const rest = text.slice(start);
  let next = rest.length;
  let notFiniteEnd: number | undefined;
  const onError = (error: string, offset: number): void => {
    const notFinite = NOT_FINITE.exec(rest.slice(offset, offset + 9))?.[0];
    const followsNotFinite = notFiniteEnd !== undefined && rest.slice(notFiniteEnd, offset).trim() === '';
    if (error === 'EndOfFileExpected') {
      next = offset;
    } else if (followsNotFinite && (error === 'ValueExpected' || offset < (notFiniteEnd ?? 0))) {
      // The parser skipped what it took for noise, and now misses the value.
    } else if (notFinite) {
      notFiniteEnd = offset + notFinite.length;
      writer.scalar(notFinite, true);
    } else {
      const cause = error.replace(/\B[A-Z]/g, ' $&').toLowerCase();
      throw new Malformed(`line ${lineAt(text, start + offset)}: ${cause}`);
    }
  };
  visit(
    rest,
    {
      onObjectBegin: () => writer.open('object'),
      onArrayBegin: () => writer.open('array'),
      onObjectEnd: () => writer.close(),
      onArrayEnd: () => writer.close(),
      onObjectProperty: (key) => void (writer.key = key),
      // A number is copied from the file: as a double it would lose digits.
      onLiteralValue: (value: unknown, offset, length) =>
        writer.scalar(
          typeof value === 'string' ? withoutBase64(value) : rest.slice(offset, offset + length),
          typeof value === 'number',
        ),
      onError: (code, offset) => onError(printParseErrorCode(code), offset),
    },
    { allowTrailingComma: true },
  );
  return start + next;
}

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

class JsonWriter {
  readonly outline: Outline;
  key = '';
  title: string | undefined;
  /** The objects and arrays at the top of the file, or in an array that is. */
  records = 0;
  /** Each open object or array, with the depth of its lines. */
  readonly #open: { kind: 'object' | 'array'; depth: number }[] = [];
  /** Array items that have begun, and whose bullets go on the next line. */
  #bullets = 0;
  #afterNumber = false;

  constructor(outline: Outline) {
    this.outline = outline;
  }

  open(kind: 'object' | 'array'): void {
    if (this.#open.length === DEEPEST_NESTING) throw nestedTooDeep('objects and arrays');
    const parent = this.#open.at(-1);
    const isRecord = !parent || (parent.kind === 'array' && this.#open.length === 1);
    if (isRecord) {
      this.records++;
      this.outline.addLine(0, '');
    } else if (parent.kind === 'array') {
      this.#bullets++;
    } else {
      this.#write(`${this.key}:`);
    }
    this.#open.push({ kind, depth: isRecord ? 0 : parent.depth + 1 });
    this.#afterNumber = false;
  }

  close(): void {
    this.#open.pop();
    if (this.#bullets > 0) this.#bullets--;
    this.#afterNumber = false;
  }

  /** The numbers of an array share a line. */
  scalar(text: string, isNumber: boolean): void {
    const kind = this.#open.at(-1)?.kind;
    if (kind === 'object') {
      if (this.#open.length === 1 && this.key.toLowerCase() === 'title' && text !== 'null') this.title = text;
      this.#write(`${this.key}: ${text.trim()}`.trimEnd());
    } else if (isNumber && this.#afterNumber) {
      this.outline.append(`, ${text}`);
    } else {
      this.#write(kind ? `- ${text.trim()}` : text);
    }
    this.#afterNumber = isNumber && kind === 'array';
  }

  #write(text: string): void {
    this.outline.addLine((this.#open.at(-1)?.depth ?? 0) - this.#bullets, '- '.repeat(this.#bullets) + text);
    this.#bullets = 0;
  }
}
