import { UsageError } from '../../../core/errors.ts';
import { rebuildProjection, type RebuildOptions } from '../../../search/opensearch/rebuild.ts';
import { EXIT } from '../../exit.ts';
import type { Run } from '../../program.ts';
import { counted } from '../../terminal.ts';
import { prepareToRead, withSharedStore } from '../../../pipeline/with-store.ts';

type Options = RebuildOptions & { validateOnly?: boolean; json?: boolean };

export const run: Run<Options> = async (_words, { validateOnly, json, ...options }, settings) => {
  if (!settings.opensearch) throw new UsageError('Set OPENSEARCH_URL, or opensearch.url in the chart.');
  const dryRun = Boolean(options.dryRun ?? validateOnly);
  const counts = await withSharedStore(settings, async (store) => {
    await prepareToRead(store, settings);
    return rebuildProjection(store, settings, { ...options, dryRun });
  });
  const { documents, differing, written, stale } = counts;
  const summary = validateOnly
    ? `${counted(documents, 'document')}: ${differing} missing or outdated in OpenSearch, which has ${stale} stale.`
    : `${dryRun ? 'Would write' : 'Wrote'} ${written} of ${counted(documents, 'document')}, and ${dryRun ? 'remove' : 'removed'} ${stale} stale.`;
  console.log(json ? JSON.stringify({ ...counts, dryRun }) : summary);
  return validateOnly && differing + stale > 0 ? EXIT.failed : EXIT.done;
};
