import { createHash } from 'node:crypto';
import type { UserMetadata } from '../../core/document.ts';
import type { Issue } from '../../core/issues.ts';
import type { Snapshot } from '../../store/hand-offs.ts';
import { toJson } from '../../store/json.ts';
import type { DocumentState } from '../../store/states.ts';

/** About a megabyte, which is what many servers take. Line items come last, so they are the ones that are cut. */
const MOST_FIELDS = 5000;

export interface Message {
  id: string;
  /** JSON. */
  body: string;
}

const hashOf = (parts: unknown[]): string => createHash('sha256').update(toJson(parts)).digest('hex').slice(0, 32);

function findingsOf({ status, reason, fields, doubts, ...found }: Snapshot): object {
  return {
    status,
    reason: reason ? (JSON.parse(reason) as Issue) : null,
    class: found.class,
    verdict: found.verdict,
    review: doubts,
    fingerprint: found.fingerprint || null,
    fields: fields.slice(0, MOST_FIELDS).map(({ part, name, item, value, confidence, source, doubt }) => {
      return { part, name, item, value, confidence, source, review: doubt !== '' };
    }),
    fields_left_out: Math.max(0, fields.length - MOST_FIELDS),
  };
}

/** The message for a row as it is now, and the digest of what it says. */
export function messageFor(document: DocumentState, snapshot: Snapshot): Message & { digest: string } {
  const { id, bucket, path, modifiedAt, fileIdentity } = document;
  const { state, parentId, changedAt } = snapshot;
  const user = JSON.parse(snapshot.user || '{}') as UserMetadata;
  const [, lastId, lastDigest] = snapshot.last;
  const type = `document.${state === 'current' ? 'finished' : state}`;
  const data = { id, bucket, path, parent_id: parentId, user, ...(state === 'current' && findingsOf(snapshot)) };
  const digest = hashOf([type, data]);
  // Each id follows from the one before, so a receiver never takes a return to an earlier outcome for a repeat. The
  // first follows from the file's time, since a file that comes back after a purge has the document id that it had.
  const nextId = `msg_${hashOf([digest, lastId || [modifiedAt, fileIdentity]])}`;
  const isRepeat = digest === lastDigest && (!snapshot.wasTried || snapshot.revision === snapshot.last[0]);
  const timestamp = new Date(changedAt / 1000).toISOString();
  return { id: isRepeat ? lastId : nextId, digest, body: toJson({ type, timestamp, data }) };
}
