import { UsageError } from '../../core/errors.ts';
import { searchOptions } from '../../search/options.ts';
import { piecesOf } from '../../search/passage.ts';
import { search, type Hit } from '../../search/search.ts';
import { coverageWarnings } from '../../search/warnings.ts';
import { locationOf } from '../../sources/sources.ts';
import { indexCoverage } from '../../store/search.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { displayName, emphasised, printable } from '../terminal.ts';
import { prepareToRead, withSharedStore } from '../with-store.ts';

type Options = { json?: boolean; under?: string; bucket?: string; signed?: boolean; unsigned?: boolean };

export const run: Run<Options> = async (words, { json, under, signed, unsigned, ...given }, settings) => {
  const place = under === undefined ? undefined : locationOf(under);
  if (place && (given.bucket ?? place.bucket) !== place.bucket)
    throw new UsageError('--under and --bucket name two buckets. Write a prefix in a bucket as s3://bucket/prefix.');
  const parsed = searchOptions.safeParse({
    ...given,
    ...(place && { bucket: place.bucket, prefix: place.path }),
    signed: (signed ?? unsigned) && String(Boolean(signed)),
  });
  if (!parsed.success)
    throw new UsageError(parsed.error.issues.map(({ path, message }) => `--${String(path[0])} ${message}.`).join('\n'));

  const hits = await withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    const result = await search(words.join(' '), parsed.data, { store, settings });
    const { missing } = coverageWarnings(await indexCoverage(store, parsed.data.bucket), settings);
    for (const warning of [result.warning ?? [], missing].flat()) console.error(printable(warning));
    return result.hits;
  });
  if (json) console.log(JSON.stringify(hits));
  else if (hits.length === 0) console.error('Nothing was found.');
  else console.log(hits.map(describe).join('\n\n'));
  return EXIT.done;
};

function describe({ bucket, file_path: path, page, last_page: last, headings, ...passage }: Hit): string {
  const pages = page === null ? [] : [page === last ? `page ${page}` : `pages ${page}-${last}`];
  const where = [displayName({ bucket, path }), ...pages, printable(headings.join(' > '))].filter(Boolean);
  const pieces = piecesOf(passage).map(({ text, isMatch }) =>
    isMatch ? emphasised(printable(text)) : printable(text),
  );
  return `${where.join('  ')}\n  ${pieces.join('')}`;
}
