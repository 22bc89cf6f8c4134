import { z } from 'zod';
import { isUnderOrInside, stemOf } from '../../core/prefix.ts';
import type { Settings } from '../../core/settings.ts';
import { catalogRows, dropIssue, entryCounts, entryRows, type CatalogRow } from '../../store/catalog.ts';
import { allBuckets, allStates, type DocumentState, type Scope } from '../../store/states.ts';
import type { Store } from '../../store/store.ts';
import { Indices, type Target } from './indices.ts';
import { INDEX_KINDS } from './mappings.ts';
import { catalogWrite, entryWrite, revisionOf } from './writes.ts';

export interface RebuildOptions extends Scope {
  dryRun?: boolean;
  onlyMissing?: boolean;
  recreate?: boolean;
}

export interface Rebuilt {
  documents: number;
  /** Those whose entries or catalogue row OpenSearch lacked, or had in another state. */
  differing: number;
  written: number;
  /** Versions and sets that only OpenSearch had. */
  stale: number;
}

const ENTRIES_PER_READ = 2000;
const GROUPS_PER_PAGE = 1000;

const groups = z.object({
  after_key: z.record(z.string(), z.string()).optional(),
  buckets: z.array(
    z.object({ key: z.object({ file_path: z.string(), id: z.string(), set_id: z.string() }), doc_count: z.number() }),
  ),
});
type Group = z.infer<typeof groups>['buckets'][number];
const revisions = z.array(z.object({ _source: z.object({ revision: z.string() }).optional() }));

/** Makes OpenSearch match ClickHouse. It writes first and removes last, so that no index is empty in between. */
export function rebuildProjection(store: Store, settings: Settings, options: RebuildOptions): Promise<Rebuilt> {
  return Indices.use(settings, async (indices) => {
    const counts: Rebuilt = { documents: 0, differing: 0, written: 0, stale: 0 };
    for (const bucket of options.bucket === undefined ? await allBuckets(store) : [options.bucket]) {
      const pass = (target: Target, changes: RebuildOptions = {}, into = counts) =>
        new Pass(store, indices, target, { ...options, ...changes, bucket }, into).run();
      if (options.dryRun) await pass(indices.aliasesOf(bucket));
      else if (!options.recreate) await pass(await indices.ensure(bucket));
      else {
        await indices.recreate(bucket, pass);
        // What was indexed meanwhile went to the old indices.
        await pass(indices.aliasesOf(bucket), { onlyMissing: true }, { ...counts });
      }
    }
    return counts;
  });
}

class Pass {
  readonly #store: Store;
  readonly #indices: Indices;
  readonly #target: Target;
  readonly #options: RebuildOptions & { bucket: string };
  readonly #counts: Rebuilt;

  constructor(
    store: Store,
    indices: Indices,
    target: Target,
    options: RebuildOptions & { bucket: string },
    counts: Rebuilt,
  ) {
    this.#store = store;
    this.#indices = indices;
    this.#target = target;
    this.#options = options;
    this.#counts = counts;
  }

  async run(): Promise<void> {
    await this.#indices.refresh(this.#target);
    for await (const page of allStates(this.#store, this.#options)) await this.#bringOver(page);
    await this.#removeStale();
    await this.#indices.refresh(this.#target);
  }

  async #bringOver(page: DocumentState[]): Promise<void> {
    const [store, target] = [this.#store, this.#target];
    const rows = await catalogRows(store, page);
    if (rows.length === 0) return;
    const sizes = await entryCounts(store, rows);
    const lacking = await this.#lackingEntries(rows, sizes);
    const outdated = await this.#outdatedInCatalog(rows);
    const differing = rows.filter(({ id }) => lacking.has(id) || outdated.has(id));
    const { onlyMissing, dryRun } = this.#options;
    this.#counts.documents += rows.length;
    this.#counts.differing += differing.length;
    this.#counts.written += (onlyMissing ? differing : rows).length;
    if (dryRun) return;

    const due = rows.filter(({ id }) => !onlyMissing || lacking.has(id));
    for (const some of inPortions(due, sizes))
      await this.#indices.write((await entryRows(store, some)).map((entry) => entryWrite(target, entry)));
    const mended = page.filter(({ outcomes }) => outcomes.indexing?.codes.includes('not-projected'));
    await Promise.all(mended.map((document) => dropIssue(store, document, 'indexing', 'not-projected')));
    const latest = [...(onlyMissing ? differing : rows), ...(await catalogRows(store, mended))];
    await this.#indices.write(latest.map((row) => catalogWrite(target, row)));
  }

  async #lackingEntries(rows: CatalogRow[], sizes: Map<string, number>): Promise<Set<string>> {
    const found = new Map<string, number>();
    const ofRows = { terms: { set_id: rows.map(({ set_id }) => set_id) } };
    for await (const page of this.#groups([this.#target.chunks, this.#target.summaries], ofRows))
      for (const { key, doc_count } of page) found.set(key.set_id, doc_count);
    return new Set(rows.flatMap(({ id, set_id }) => (found.get(set_id) === sizes.get(set_id) ? [] : [id])));
  }

  async #outdatedInCatalog(rows: CatalogRow[]): Promise<Set<string>> {
    const { body } = await this.#indices.client.mget({
      index: this.#target.catalog,
      _source_includes: ['revision'],
      body: { ids: rows.map(({ id }) => id) },
    });
    const found = revisions.parse(body.docs);
    return new Set(rows.flatMap((row, at) => (found[at]?._source?.revision === revisionOf(row) ? [] : [row.id])));
  }

  async #removeStale(): Promise<void> {
    const { bucket, prefix = '', dryRun } = this.#options;
    const all = INDEX_KINDS.map((kind) => this.#target[kind]);
    await this.#indices.refresh(this.#target);
    const stem = stemOf(prefix);
    for await (const found of this.#groups(all, stem ? { prefix: { file_path: stem } } : { match_all: {} })) {
      const page = found.filter(({ key }) => isUnderOrInside(key.file_path, prefix));
      const rows = await catalogRows(
        this.#store,
        page.map(({ key }) => ({ bucket, path: key.file_path })),
      );
      const sets = new Map(rows.map(({ id, set_id }) => [id, set_id]));
      const gone = page.flatMap(({ key }) => (sets.has(key.id) ? [] : [key.id]));
      // A document with no set yet is being indexed just now.
      const replaced = page.flatMap(({ key }) =>
        [undefined, '0', key.set_id].includes(sets.get(key.id)) ? [] : [key.set_id],
      );
      this.#counts.stale += gone.length + replaced.length;
      if (dryRun) continue;
      if (gone.length > 0) await this.#indices.remove(all, { terms: { id: gone } });
      if (replaced.length > 0)
        await this.#indices.remove([this.#target.chunks, this.#target.summaries], { terms: { set_id: replaced } });
    }
  }

  /** What the indices hold, by document and set. */
  async *#groups(index: string[], query: object): AsyncGenerator<Group[]> {
    const sources = ['file_path', 'id', 'set_id'].map((field) => ({ [field]: { terms: { field } } }));
    for (let after: Record<string, string> | undefined; ;) {
      const { body } = await this.#indices.client.search({
        index,
        ignore_unavailable: true,
        allow_partial_search_results: false,
        body: { size: 0, query, aggs: { groups: { composite: { size: GROUPS_PER_PAGE, sources, after } } } },
      });
      const page = groups.parse(body.aggregations?.groups ?? { buckets: [] });
      if (page.buckets.length > 0) yield page.buckets;
      if (page.buckets.length < GROUPS_PER_PAGE) return;
      after = page.after_key;
    }
  }
}

function* inPortions(rows: CatalogRow[], sizes: Map<string, number>): Generator<CatalogRow[]> {
  let [portion, entries] = [[] as CatalogRow[], 0];
  for (const row of rows) {
    portion.push(row);
    if ((entries += sizes.get(row.set_id) ?? 0) < ENTRIES_PER_READ) continue;
    yield portion;
    [portion, entries] = [[], 0];
  }
  if (portion.length > 0) yield portion;
}
