// A search, for the command line and for the library. It also works while another process holds the data folder.
import { UsageError } from '../core/errors.ts';
import type { Found, SearchFilter } from '../core/search-results.ts';
import type { Settings } from '../core/settings.ts';
import { searchOptions } from '../search/options.ts';
import { search } from '../search/search.ts';
import { coverageWarnings } from '../search/warnings.ts';
import { locationOf } from '../sources/sources.ts';
import { indexCoverage } from '../store/search/coverage.ts';
import { prepareToRead, withSharedStore } from './with-store.ts';

/** `prefix` goes before an option's name in a message, as `--` does on the command line. */
export async function runSearch(
  question: string,
  { under, signed, ...given }: SearchFilter,
  settings: Settings,
  prefix = '',
): Promise<Found> {
  const place = under === undefined ? undefined : locationOf(under);
  if (place && (given.bucket ?? place.bucket) !== place.bucket)
    throw new UsageError(
      `${prefix}under and ${prefix}bucket name two buckets. Write a prefix in a bucket as s3://bucket/prefix.`,
    );
  const { data: options, error } = searchOptions.safeParse({
    ...given,
    ...(place && { bucket: place.bucket, prefix: place.path }),
    signed: signed?.toString(),
  });
  if (error)
    throw new UsageError(error.issues.map(({ path, message }) => `${prefix}${String(path[0])} ${message}.`).join('\n'));

  return withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    const { warning, ...page } = await search(question, options, { store, settings });
    const { missing } = coverageWarnings(await indexCoverage(store, options.bucket), settings);
    return { ...page, warnings: [warning ?? [], missing].flat() };
  });
}
