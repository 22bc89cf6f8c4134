// A server that fails while it answers has already sent the status 200. It can only put the error at the answer's end.
import type { Readable } from 'node:stream';
import { parseError } from '@clickhouse/client';

/** ClickHouse keeps the report of an error within this size. */
const REPORT_BYTES = 16 * 1024;

/** A report that follows the rows. The server then breaks the connection, though a proxy may end it in good order. */
const REPORT = /(?:\r\n)?__exception__\r\n(?:\w+\r\n)?Code: \d+\. DB::/;
const END_OF_REPORT = '\r\n__exception__\r\n';
/** Before 25.11, JSON formats report in a last row. A row of data has no space after a colon. */
const REPORTING_ROW = /\{"exception": "Code: \d+\. DB::.*\n$/;

/** Passes an answer on, and throws the error that it ends with in place of the error's text. */
export async function* checkedAnswer(answer: Readable): AsyncGenerator<Buffer> {
  let tail: Buffer = Buffer.alloc(0);
  let breach: Error | undefined;
  try {
    for await (const chunk of answer as AsyncIterable<Buffer>) {
      const held = tail.length > 0 ? Buffer.concat([tail, chunk]) : chunk;
      tail = held.subarray(-REPORT_BYTES);
      if (held.length > REPORT_BYTES) yield held.subarray(0, -REPORT_BYTES);
    }
  } catch (error) {
    breach = error as Error;
    // A stream that breaks still holds what had arrived.
    tail = Buffer.concat([tail, (answer.read() as Buffer | null) ?? Buffer.alloc(0)]);
  }

  // In Latin-1 a character is a byte, so a place in the text is a place in the buffer.
  const end = tail.toString('latin1');
  const start = end.search(breach || end.endsWith(END_OF_REPORT) ? REPORT : REPORTING_ROW);
  const data = start === -1 ? tail : tail.subarray(0, start);
  if (data.length > 0) yield data;
  if (start !== -1) throw parseError(tail.subarray(start).toString());
  if (breach) throw breach;
}
