// The pages that a reader has finished, kept until the whole file is read, so that the work survives a kill.
import { createHash } from 'node:crypto';
import type { DocumentKey } from '../core/document.ts';
import type { PageDraft } from '../core/extraction.ts';
import type { CanWait } from './grouped-inserts.ts';
import { readSlices, writeSlices } from './slices.ts';
import type { Store } from './store.ts';

export interface DraftSet {
  key: DocumentKey;
  version: string;
}

/** `version` names all that a draft depends on, such as the reader, the OCR engine and its languages. */
const setIdOf = (version: string): number => createHash('sha256').update(version).digest().readUIntBE(0, 6);

/** `stamp` is when the step started, in microseconds. Drafts are collected once there is a text that is no older. */
export function saveDrafts(
  store: Store,
  key: DocumentKey,
  { version, stamp }: { version: string; stamp: number },
  drafts: PageDraft[],
  canWait?: CanWait,
): Promise<void> {
  const slices = drafts.map((draft) => ({ kind: 'drafts' as const, place: draft.number, data: JSON.stringify(draft) }));
  return writeSlices(store, { key, id: setIdOf(version), stamp }, slices, canWait);
}

export async function storedDrafts(store: Store, sets: readonly DraftSet[]): Promise<PageDraft[][]> {
  const wanted = sets.map(({ key, version }) => ({ key, id: setIdOf(version) }));
  const found = await readSlices(store, ['drafts'], wanted);
  return found.map((slices) => slices.map(({ data }) => JSON.parse(data) as PageDraft));
}
