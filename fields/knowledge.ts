// What the fields of a document depend on, beside the document: the model, the user's definitions and the lessons.
import { createHash } from 'node:crypto';
import { ExpiringCache } from '../core/expiring-cache.ts';
import type { Lesson } from '../core/fields.ts';
import type { Settings } from '../core/settings.ts';
import { lessonsOf } from '../store/fields.ts';
import type { Store } from '../store/store.ts';
import { readDefinitions, type Definition } from './definitions.ts';
import { shippedModel } from './ranker.ts';

/** Raise the first when the exact data of a file is read differently, and the second for any other change of results. */
export const EXACT_VERSION = '1';
const PAGE_VERSION = '2';
/** Another process's correction takes this long to teach. */
const KEPT_MS = 10_000;

export interface Knowledge {
  definitions: Definition[];
  lessons: Lesson[];
  version: string;
}

const kept = new ExpiringCache<Store, Map<string, Promise<Knowledge>>>(KEPT_MS);

async function load(store: Store, settings: Settings, bucket: string): Promise<Knowledge> {
  const [{ fields, digest }, lessons] = await Promise.all([
    readDefinitions(settings.fields.file),
    lessonsOf(store, bucket),
  ]);
  const { llm } = settings.fields;
  const all = JSON.stringify([shippedModel().digest, digest, lessons, Boolean(llm), llm?.model]);
  const version = `${EXACT_VERSION}/${PAGE_VERSION}/${createHash('sha256').update(all).digest('hex').slice(0, 12)}`;
  return { definitions: fields, lessons, version };
}

export function knowledgeFor(store: Store, settings: Settings, bucket: string): Promise<Knowledge> {
  const byBucket = kept.getOrMake(store, () => new Map());
  if (!byBucket.has(bucket)) {
    const loading = load(store, settings, bucket);
    loading.catch(() => byBucket.delete(bucket));
    byBucket.set(bucket, loading);
  }
  return byBucket.get(bucket)!;
}

export const forgetLessons = (store: Store): void => kept.delete(store);
