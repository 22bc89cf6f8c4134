// Which question the review page asks, and which answer it can undo. The address holds all of that.
import { z } from 'zod';
import { DOUBTS, type Doubt } from '../../core/review.ts';
import { fieldReviewOf } from '../../store/corrections.ts';
import { readAgainUntil } from '../../store/own-writes.ts';
import { findVersion, type StoredDocument } from '../../store/reports.ts';
import type { Store } from '../../store/store.ts';
import { cursor, pageOfDocuments } from '../documents.ts';
import { words } from './parts.tsx';

/** So many answers can be undone, one after another. */
const ANSWERS_KEPT = 10;
/** For a replica that has not got the last answer yet. It may also have been taken back elsewhere. */
const PATIENCE_MS = 2000;

export interface Question {
  doubt: Doubt;
  id: string;
}

const question = z.tuple([z.enum(DOUBTS), z.guid()]).transform(([doubt, id]): Question => ({ doubt, id }));
const questions = z
  .string()
  .transform((text) => text.split('_').map((each) => each.split('.')))
  .pipe(z.array(question))
  .default([]);

export const spelled = (some: Question[]): string =>
  some
    .slice(0, ANSWERS_KEPT)
    .map(({ doubt, id }) => `${doubt}.${id}`)
    .join('_');

export const queueQuery = z.object({
  bucket: z.string().optional(),
  after: cursor.optional(),
  /** It stays while its pages are turned and its fields are corrected. */
  at: questions,
  /** The latest first. */
  answered: questions,
});
type QueueQuery = z.infer<typeof queueQuery>;

async function currentVersion(store: Store, id: string): Promise<StoredDocument | undefined> {
  const document = await findVersion(store, id, { brief: true });
  return document?.version_state === 'current' ? document : undefined;
}

export async function nextQuestion(
  store: Store,
  { at: [held], answered: [last], ...scope }: QueueQuery,
): Promise<{ doubt: Doubt; document: StoredDocument } | undefined> {
  const heldDocument = held && (await currentVersion(store, held.id));
  if (heldDocument) return { doubt: held.doubt, document: heldDocument };
  const [first] = await readAgainUntil(
    async () => (await pageOfDocuments(store, { ...scope, review: true, limit: 1 })).documents,
    ([first]) => !last || first?.id !== last.id || !first.doubts.includes(last.doubt),
    PATIENCE_MS,
  );
  const document = first && (await currentVersion(store, first.id));
  return document && { doubt: first.doubts[0]!, document };
}

export interface Answer extends Question {
  document: StoredDocument;
  /** What follows the file's name. */
  wording: string;
}

async function wordingOf(store: Store, document: StoredDocument, doubt: Doubt): Promise<string | undefined> {
  const { classes, metadata, signature_metadata: signatures } = document;
  if (doubt === 'extraction') return metadata.accepted && 'the text will do';
  if (doubt === 'signature') return signatures.correction && words(signatures.verdict);
  if (doubt === 'class') return metadata.classification?.correction && (words(classes.join(', ')) || 'no label fits');
  return (await fieldReviewOf(store, { ...document, path: document.file_path })).accepted && 'the values are right';
}

export async function lastAnswer(store: Store, { answered: [last] }: QueueQuery): Promise<Answer | undefined> {
  if (!last) return undefined;
  async function read(asked: Question) {
    const document = await currentVersion(store, asked.id);
    return document && { ...asked, document, wording: (await wordingOf(store, document, asked.doubt)) ?? '' };
  }
  const answer = await readAgainUntil(
    () => read(last),
    (found) => found?.wording !== '',
    PATIENCE_MS,
  );
  return answer?.wording ? answer : undefined;
}
