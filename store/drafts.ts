// The pages that a reader has finished, kept until the whole file is read, so that the work survives a kill.
import { createHash } from 'node:crypto';
import type { DocumentKey } from '../core/document.ts';
import { readSlices, writeSlices } from './slices.ts';
import type { Store } from './store.ts';

export interface StoredDraft {
  number: number;
  /** JSON, which only the reader understands. */
  json: string;
}

/** `version` names all that a draft depends on, such as the reader, the OCR engine and its languages. */
const setIdOf = (version: string): number => createHash('sha256').update(version).digest().readUIntBE(0, 6);

/** `stamp` is when the step started, in microseconds. Drafts are collected once there is a text that is no older. */
export function saveDrafts(
  store: Store,
  key: DocumentKey,
  { version, stamp }: { version: string; stamp: number },
  drafts: StoredDraft[],
): Promise<void> {
  const slices = drafts.map((draft) => ({ kind: 'drafts' as const, place: draft.number, data: JSON.stringify(draft) }));
  return writeSlices(store, { key, id: setIdOf(version), stamp }, slices);
}

export async function storedDrafts(store: Store, key: DocumentKey, version: string): Promise<StoredDraft[]> {
  const [slices = []] = await readSlices(store, ['drafts'], [{ key, id: setIdOf(version) }]);
  return slices.map(({ data }) => JSON.parse(data) as StoredDraft);
}
