import { CsvError, parse, type Options } from 'csv-parse/sync';
import type { Degradation } from '../../core/issues.ts';

/** A cell takes ten times the memory of its text. With this many, a file at the size limit still fits the parser's. */
const MOST_FIELDS = 3_000_000;
const RECORDS_PER_REPORT = 10_000;

export interface Records {
  /** Trimmed fields, up to the last that has text. An empty row has none. */
  rows: string[][];
  /** How many fields each row was written with, empty ones included. */
  widths: number[];
  /** The text after the last row, when there are too many. */
  rest: string;
  issues: Degradation[];
}

const RFC_4180: Options = { trim: true };
const BACKSLASH_ESCAPES: Options = { trim: true, escape: '\\' };
/** As people type: `5" nails`, `"Best" before`. */
const LOOSE_QUOTES: Options = { ltrim: true, relax_quotes: true };

class UnclosedQuote extends Error {}
class TooManyFields extends Error {}

/** Reads with the first way of quoting that fits the whole file. */
export function readRecords(text: string, separator: string, progress: () => void): Records {
  const bytes = Buffer.from(text);
  const attempt = (quoting: Options): Records | undefined => {
    try {
      return parseRecords(text, bytes, { ...quoting, delimiter: separator }, progress);
    } catch (error) {
      if (error instanceof CsvError || error instanceof UnclosedQuote) return undefined;
      throw error;
    }
  };
  return (
    attempt(RFC_4180) ??
    (text.includes('\\"') ? attempt(BACKSLASH_ESCAPES) : undefined) ??
    attempt(LOOSE_QUOTES) ??
    readLineByLine(text, separator, progress)
  );
}

function parseRecords(text: string, bytes: Buffer, options: Options, progress: () => void): Records {
  const records: Records = { rows: [], widths: [], rest: '', issues: [] };
  let fields = 0;
  try {
    parse(bytes, {
      ...options,
      record_delimiter: '\n',
      relax_column_count: true,
      on_record(record, { bytes: end }) {
        // A field that keeps its opening quote over several lines has swallowed the rows up to the next quote.
        if (options.relax_quotes && record.some((field) => /^".*\n/.test(field))) throw new UnclosedQuote();
        if (records.rows.push(tidy(record)) % RECORDS_PER_REPORT === 0) progress();
        records.widths.push(record.length);
        fields += record.length;
        if (fields < MOST_FIELDS || end === bytes.length) return undefined;
        records.rest = text.slice(bytes.toString('utf8', 0, end).length);
        throw new TooManyFields();
      },
    });
  } catch (error) {
    if (!(error instanceof TooManyFields)) throw error;
  }
  return records;
}

/** Keeps a quote that is never closed from running on into the next rows. */
function readLineByLine(text: string, separator: string, progress: () => void): Records {
  const rows: string[][] = [];
  const widths: number[] = [];
  let firstFault: number | undefined;
  let start = 0;
  for (let fields = 0; start < text.length && fields < MOST_FIELDS;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end).trimEnd();
    let record = line.split(separator);
    try {
      if (line.includes('"')) record = parse(line, { ...LOOSE_QUOTES, delimiter: separator })[0] ?? record;
    } catch {
      firstFault ??= rows.length + 1;
    }
    if (rows.push(tidy(record)) % RECORDS_PER_REPORT === 0) progress();
    widths.push(record.length);
    fields += record.length;
    start = end;
  }
  const message =
    `A quote opened on line ${firstFault ?? 1} is not closed there, so every line was read as one row, ` +
    'and cells on such lines may be in the wrong column. Close the quote or export the file again.';
  return { rows, widths, rest: text.slice(start), issues: [{ code: 'malformed-content', message }] };
}

function tidy(record: string[]): string[] {
  // `="007"` is how exports keep Excel from dropping the zeros.
  const fields = record.map((field) => (field.startsWith('="') ? field.replace(/^="([^"]*)"$/, '$1') : field).trim());
  fields.length = fields.findLastIndex(Boolean) + 1;
  return fields;
}
