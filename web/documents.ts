// What the pages and the API share about documents.
import { z } from 'zod';
import type { Location } from '../core/document.ts';
import { formatOf } from '../formats/index.ts';
import { listDocuments, type ListedDocument, type Paging } from '../store/browse.ts';
import type { DocumentFilter } from '../store/document-filter.ts';
import { listPending, type Survey } from '../store/pending.ts';
import { stateOf, type DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { Problem } from './problem.ts';

export const canBeDrawn = (type: string): boolean => formatOf(type)?.render !== undefined;

export const locationOf = ({ bucket, file_path }: { bucket: string; file_path: string }): Location => ({
  bucket,
  path: file_path,
});

export const cursorOf = ({ bucket, file_path }: Pick<ListedDocument, 'bucket' | 'file_path'>): string =>
  Buffer.from(`${bucket}/${file_path}`).toString('base64url');

export const cursor: z.ZodType<Location, string> = z.base64url().transform((text) => {
  const [bucket = '', ...parts] = Buffer.from(text, 'base64url').toString().split('/');
  return { bucket, path: parts.join('/') };
});

/** With `before`, the documents and `next` go backwards. A survey makes the list of pending documents quick. */
export async function pageOfDocuments(
  store: Store,
  { after, before, limit, ...filter }: DocumentFilter & Paging,
  survey?: Survey,
): Promise<{ documents: ListedDocument[]; next: string | null }> {
  const paging = { after, before, limit: limit + 1 };
  const documents = await (survey && filter.status === 'pending'
    ? listPending(store, filter, paging, survey)
    : listDocuments(store, filter, paging));
  // A child and a real key can share a path, and the next page starts behind that path.
  const endsInPair = documents.length > limit && cursorOf(documents[limit]!) === cursorOf(documents[limit - 1]!);
  return {
    documents: endsInPair ? documents : documents.slice(0, limit),
    next: documents.length > limit ? cursorOf(documents[limit - 1]!) : null,
  };
}

export async function documentWithId(store: Store, id: string): Promise<DocumentState> {
  const document = z.guid().safeParse(id).success ? await stateOf(store, id) : undefined;
  if (document && document.seenAt > 0) return document;
  throw new Problem(404, 'There is no document with this id. It may have been purged.');
}

export async function currentDocument(store: Store, id: string): Promise<DocumentState> {
  const document = await documentWithId(store, id);
  if (document.isCurrent) return document;
  throw new Problem(410, 'This version has been overwritten or deleted.');
}
