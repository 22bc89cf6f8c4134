import { randomUUID } from 'node:crypto';
import type { Location } from '../core/document.ts';
import { toJson } from './json.ts';
import type { Store } from './store.ts';

/** An event that has been answered. It is kept until its file has a row, and its work is queued or started. */
export interface EventNote extends Location {
  id: string;
  /** In microseconds. */
  receivedAt: number;
}

export async function noteEvents({ connection, names }: Store, locations: Location[]): Promise<EventNote[]> {
  const receivedAt = Date.now() * 1000;
  const notes = locations.map(({ bucket, path }) => ({ id: randomUUID(), receivedAt, bucket, path }));
  const lines = notes.map(({ id, bucket, path }) => toJson({ received_at: receivedAt, id, bucket, file_path: path }));
  await connection.insert(names.of('events'), lines, { isUrgent: true });
  return notes;
}

/** These rows replace the notes, and hold no name. */
export function closeEvents({ connection, names }: Store, notes: EventNote[]): Promise<void> {
  const lines = notes.map(({ id, receivedAt }) => toJson({ received_at: receivedAt, id, is_closed: 1 }));
  return connection.insert(names.of('events'), lines);
}

/** The oldest of each bucket. */
export function openEvents({ connection, names }: Store, limit: number): Promise<EventNote[]> {
  return connection.select(
    `SELECT id, received_at AS receivedAt, bucket, file_path AS path FROM ${names.of('events')} FINAL
     WHERE is_closed = 0 ORDER BY received_at LIMIT {limit:UInt32} BY bucket`,
    { limit },
  );
}
