import type { DocumentKey } from '../core/document.ts';
import type { Order } from '../core/step-state.ts';
import { toJson } from './json.ts';
import { keyColumns } from './partial-rows.ts';
import type { Store } from './store.ts';

/** The queue has a line for each, in the order in which they are served. */
export const LINES = ['fresh', 'fresh-scans', 'backlog', 'backlog-scans'] as const;
export type QueueLine = (typeof LINES)[number];

/** The owner in the claim of a row that waits for a batch. */
export const QUEUED = 'queue';

export interface Request extends DocumentKey {
  size: number;
  line: QueueLine;
  run: string;
  order: Order;
  /** How many batches have ended without doing it. */
  setbacks: number;
}

export interface QueueEntry extends Request {
  /** Microseconds by ClickHouse's clock. */
  queuedAt: number;
}

const COLUMNS = `${JSON.stringify(LINES).replaceAll('"', "'")}[q.line + 1] AS line, queued_at AS queuedAt, id, bucket,
  file_path AS path, file_hash AS hash, size, run, steps AS order, setbacks`;

function insert({ connection, names }: Store, entries: QueueEntry[], batch: string): Promise<void> {
  const lines = entries.map((entry) => {
    const { line, queuedAt, size, run, order, setbacks } = entry;
    const place = { line: LINES.indexOf(line), queued_at: queuedAt, batch, is_taken: Number(batch !== '') };
    return toJson({ ...keyColumns(entry), ...place, size, run, steps: order, setbacks });
  });
  return connection.insert(names.of('queue'), lines);
}

// The order of the two writes in each of these matters. After a crash between them a file may be done twice, but no
// row is left claimed by a queue that does not hold it.

export async function enqueue(store: Store, requests: Request[]): Promise<void> {
  if (requests.length === 0) return;
  const queuedAt = await store.clock();
  await insert(
    store,
    requests.map((request) => ({ ...request, queuedAt })),
    '',
  );
  await store.claim(requests, QUEUED, queuedAt);
}

export async function take(store: Store, entries: QueueEntry[], batch: string): Promise<void> {
  await store.claim(entries, batch, await store.clock());
  await insert(store, entries, batch);
}

/** The lines in which something may wait. An entry that was taken counts until it is merged. */
export async function linesWithEntries(
  { connection, names }: Store,
  sinceIn: (line: QueueLine) => number,
): Promise<QueueLine[]> {
  const ranges = LINES.map((line, index) => `(line = ${index} AND queued_at >= ${sinceIn(line)})`);
  const found = await connection.select<{ line: number }>(
    `SELECT DISTINCT line FROM ${names.of('queue')} WHERE is_taken = 0 AND (${ranges.join(' OR ')})`,
  );
  return LINES.filter((_, index) => found.some(({ line }) => line === index));
}

/** The oldest entries of a line. `since` spares the query those that are known to be taken. */
export function waitingIn(
  { connection, names }: Store,
  line: QueueLine,
  since: number,
  limit: number,
): Promise<QueueEntry[]> {
  return connection.select(
    `SELECT ${COLUMNS} FROM ${names.of('queue')} AS q FINAL
     WHERE q.line = {line:UInt8} AND queued_at >= {since:UInt64} AND is_taken = 0
     ORDER BY q.line, queued_at LIMIT {limit:UInt32}`,
    { line: LINES.indexOf(line), since, limit },
  );
}

export function entriesOf({ connection, names }: Store, batch: string): Promise<QueueEntry[]> {
  return connection.select(
    `SELECT ${COLUMNS} FROM ${names.of('queue')} AS q WHERE batch = {batch:String} ORDER BY bucket, file_path, queued_at DESC LIMIT 1 BY id`,
    { batch },
  );
}
