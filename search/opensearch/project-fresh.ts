import type { DocumentKey } from '../../core/document.ts';
import { messageOf } from '../../core/errors.ts';
import { ExpiringCache } from '../../core/expiring-cache.ts';
import type { Degradation } from '../../core/issues.ts';
import type { EntrySet } from '../../core/search-index.ts';
import type { Settings } from '../../core/settings.ts';
import { entryRow } from '../../store/entry-sets.ts';
import { Indices } from './indices.ts';
import { catalogWrite, entryWrite } from './writes.ts';

/** After a failed write OpenSearch is left alone this long, so that not every document of a batch waits for a time-out. */
const LEFT_ALONE_MS = 30_000;

const outages = new ExpiringCache<Settings, Degradation>(LEFT_ALONE_MS);

/** Writes a set that indexing has just made. The sweep adds what other steps find, such as the class. */
export async function projectFresh(document: DocumentKey, set: EntrySet, settings: Settings): Promise<Degradation[]> {
  const outage = outages.get(settings);
  if (outage) return [outage];
  const { id, bucket, path: file_path } = document;
  try {
    await Indices.use(settings, async (indices) => {
      const target = await indices.ensure(bucket);
      const { date, dateSource, ...profile } = set.profile;
      const dated = { document_date: date || null, date_source: dateSource };
      await indices.write([
        ...set.entries.map((_, place) => entryWrite(target, { ...entryRow(document, set, place), file_path })),
        catalogWrite(target, { ...profile, id, bucket, file_path, set_id: set.id, ...dated }),
      ]);
      const earlierSets = { bool: { filter: { term: { id } }, must_not: { term: { set_id: set.id } } } };
      await indices.remove([target.chunks, target.summaries], earlierSets);
    });
    return [];
  } catch (error) {
    const message = `It is missing from OpenSearch until the next sweep, or "docai rebuild opensearch --only-missing". ${messageOf(error)}`;
    return [outages.set(settings, { code: 'not-projected', message })];
  }
}
