// What the pages and the API share about documents.
import { z } from 'zod';
import type { Location } from '../core/document.ts';
import { formatOf } from '../formats/index.ts';
import { listDocuments, type ListedDocument } from '../store/browse.ts';
import type { DocumentFilter } from '../store/document-filter.ts';
import { stateOf, type DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { Problem } from './problem.ts';

export const canBeDrawn = (type: string): boolean => formatOf(type)?.render !== undefined;

export const cursorOf = ({ bucket, file_path }: ListedDocument): string =>
  Buffer.from(`${bucket}/${file_path}`).toString('base64url');

export const cursor: z.ZodType<Location, string> = z.base64url().transform((text) => {
  const [bucket = '', ...parts] = Buffer.from(text, 'base64url').toString().split('/');
  return { bucket, path: parts.join('/') };
});

export async function pageOfDocuments(
  store: Store,
  { after, limit, ...filter }: DocumentFilter & { after?: Location; limit: number },
): Promise<{ documents: ListedDocument[]; next: string | null }> {
  const documents = await listDocuments(store, filter, { after, limit: limit + 1 });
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
