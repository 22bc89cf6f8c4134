import { Client } from '@opensearch-project/opensearch';
import { z } from 'zod';
import { chunksOf } from '../../core/collections.ts';
import { Failure, messageOf } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import { definitionOf, INDEX_KINDS, MAPPING_VERSION, type IndexKind } from './mappings.ts';

const REQUEST_TIMEOUT_MS = 60_000;
const DOCUMENTS_PER_BULK = 500;

/** Where one bucket's entries go: its aliases, or new indices that they do not name yet. */
export type Target = Record<IndexKind, string>;

export interface Write {
  index: string;
  id: string;
  source: object;
}

const mappings = z.record(
  z.string(),
  z.object({ mappings: z.object({ _meta: z.object({ schema_version: z.number() }).optional() }) }),
);

/** The indices of one installation. Readers and writers go through aliases, so that an index can be swapped. */
export class Indices {
  readonly client: Client;
  readonly #url: string;
  readonly #prefix: string;

  constructor({ opensearch, clickhouse, tableName }: Settings) {
    const { url, user, password } = opensearch!;
    const auth = user ? { username: user, password } : undefined;
    this.client = new Client({ node: url, auth, requestTimeout: REQUEST_TIMEOUT_MS, maxRetries: 1 });
    this.#url = url;
    this.#prefix = `docai-${clickhouse.database}-${tableName}`.toLowerCase();
  }

  /** Closes the client afterwards. Whatever goes wrong with OpenSearch becomes a `Failure`. */
  static async use<Result>(settings: Settings, work: (indices: Indices) => Promise<Result>): Promise<Result> {
    const indices = new Indices(settings);
    try {
      return await work(indices);
    } catch (error) {
      if (error instanceof Failure) throw error;
      // Not as the cause: the client's errors hold the request, with its credentials.
      throw new Failure('store-unavailable', `OpenSearch at ${indices.#url} failed: ${messageOf(error)}.`);
    } finally {
      await indices.client.close();
    }
  }

  aliasesOf(bucket: string): Target {
    return targetOf((kind) => `${this.#prefix}-${kind}-${bucket.toLowerCase()}`);
  }

  /** Gives the aliases, with an index behind each. */
  async ensure(bucket: string): Promise<Target> {
    const aliases = this.aliasesOf(bucket);
    for (const kind of INDEX_KINDS) {
      const alias = aliases[kind];
      const found = Object.entries(await this.#behind(alias));
      if (found.some(([, { mappings }]) => mappings._meta?.schema_version !== MAPPING_VERSION)) {
        const message = `The OpenSearch index ${alias} has a mapping of another version. Run "docai rebuild opensearch --recreate".`;
        throw new Failure('store-unavailable', message, { retryable: false });
      }
      // Racing pods choose the same name, and one of them wins.
      if (found.length === 0) await this.#create(`${alias}_v${MAPPING_VERSION}`, kind, { [alias]: {} });
    }
    return aliases;
  }

  /** Has `fill` write to new indices, and only then moves the aliases and removes the old ones, in one step. */
  async recreate(bucket: string, fill: (target: Target) => Promise<void>): Promise<void> {
    const aliases = this.aliasesOf(bucket);
    const stamp = Date.now();
    const fresh = targetOf((kind) => `${aliases[kind]}_v${MAPPING_VERSION}_${stamp}`);
    try {
      for (const kind of INDEX_KINDS) await this.#create(fresh[kind], kind, {});
      await fill(fresh);
      await this.refresh(fresh);
    } catch (error) {
      await this.client.indices.delete({ index: Object.values(fresh), ignore_unavailable: true }).catch(() => {});
      throw error;
    }
    const old = Object.keys(await this.#behind(Object.values(aliases).join()));
    const actions = [
      ...old.map((index) => ({ remove_index: { index } })),
      ...INDEX_KINDS.map((kind) => ({ add: { index: fresh[kind], alias: aliases[kind] } })),
    ];
    await this.client.indices.updateAliases({ body: { actions } });
  }

  async write(writes: Write[]): Promise<void> {
    for (const some of chunksOf(writes, DOCUMENTS_PER_BULK)) {
      const { body } = await this.client.bulk({
        body: some.flatMap(({ index, id, source }) => [{ index: { _index: index, _id: id } }, source]),
      });
      // A bulk request succeeds even when all of its items fail.
      const refused = body.items.find((item) => item.index?.error)?.index?.error;
      if (refused) throw new Error(`${refused.type}: ${refused.reason}`);
    }
  }

  async refresh(target: Target): Promise<void> {
    await this.client.indices.refresh({ index: Object.values(target), ignore_unavailable: true });
  }

  async remove(index: string[], query: object): Promise<void> {
    const { body } = await this.client.deleteByQuery({ index, conflicts: 'proceed', body: { query } });
    if ('failures' in body && body.failures?.length) throw new Error('some stale entries could not be removed');
  }

  async #behind(alias: string): Promise<z.infer<typeof mappings>> {
    return mappings.parse((await this.client.indices.getMapping({ index: alias, ignore_unavailable: true })).body);
  }

  async #create(index: string, kind: IndexKind, aliases: Record<string, object>, hasKnn = true): Promise<void> {
    try {
      await this.client.indices.create({ index, body: { ...definitionOf(kind, hasKnn), aliases } });
    } catch (error) {
      if (hasKnn && messageOf(error).includes('unknown setting [index.knn]'))
        return this.#create(index, kind, aliases, false);
      if (!messageOf(error).includes('resource_already_exists_exception')) throw error;
    }
  }
}

function targetOf(nameOf: (kind: IndexKind) => string): Target {
  return Object.fromEntries(INDEX_KINDS.map((kind) => [kind, nameOf(kind)])) as Target;
}
