import { validate as isUuid } from 'uuid';
import { addressOf } from '../core/document.ts';
import { UsageError } from '../core/errors.ts';
import { locationOf, parseS3Address } from '../sources/sources.ts';
import { listedAt } from '../store/browse.ts';
import { findByPathEnd } from '../store/reports.ts';
import { stateOf, type DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { NotFound } from './exit.ts';
import { printable } from './terminal.ts';

const CANDIDATES_LISTED = 10;

/** The document that a user means by an id or a path. */
export async function findDocument(store: Store, name: string, bucket?: string): Promise<DocumentState> {
  const id = isUuid(name) ? name : await idByPath(store, name, bucket);
  const document = id && (await stateOf(store, id));
  if (document && document.seenAt > 0 && (bucket ?? document.bucket) === document.bucket) return document;
  throw new NotFound(`There is no document with the id or path "${printable(name)}".`);
}

/** An address, a path from the working folder, or the end of a path, such as the file's name. */
async function idByPath(store: Store, name: string, bucket: string | undefined): Promise<string | undefined> {
  const exact = locationOf(name);
  const there = (bucket ?? exact.bucket) === exact.bucket ? await listedAt(store, [exact]) : [];
  // A real key goes before a child of the same spelling.
  const found = there.find(({ parent_id }) => !parent_id) ?? there[0];
  if (found || parseS3Address(name)) return found?.id;

  const candidates = await findByPathEnd(store, name, { bucket, limit: CANDIDATES_LISTED });
  if (candidates.length <= 1) return candidates[0]?.id;
  const list = candidates.map((candidate) => `\n  ${candidate.id}  ${printable(addressOf(candidate))}`).join('');
  throw new UsageError(`Several documents end with "${printable(name)}". Name one by its id or its whole path:${list}`);
}
