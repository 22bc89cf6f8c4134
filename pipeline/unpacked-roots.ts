// A child's bytes are read through its root. A process keeps what it has unpacked for a while, so that it unpacks a root once.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import PQueue from 'p-queue';
import { sum } from '../core/collections.ts';
import type { DocumentKey } from '../core/document.ts';
import { Failure, Refusal } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import type { Origin, Tree } from '../core/tree.ts';
import type { ParserPool } from './parser-pool.ts';

import { Spool } from './spool.ts';
import type { UnpackNews } from './unpack-task.ts';

const KEPT = { roots: 256, bytes: 512 * 2 ** 20, idleMs: 120_000 };
/** Many children wait for their bytes at once, and each of their roots is in memory while it is unpacked. */
const ROOTS_AT_ONCE = 2;
/** Each costs another try, and perhaps the parser's whole time limit. */
const MOST_UNOPENED = 5;

interface Dependencies {
  settings: Pick<Settings, 'maxFileSize' | 'extraction'>;
  pool: ParserPool;
}

class Shelf {
  readonly fetches = new PQueue({ concurrency: ROOTS_AT_ONCE });
  readonly coming = new Map<string, Promise<unknown>>();
  /** The one that was used longest ago comes first. */
  readonly #kept = new Map<string, { spool: Spool; expiry: NodeJS.Timeout }>();

  get(id: string): Spool | undefined {
    const kept = this.#kept.get(id);
    if (!kept) return undefined;
    this.#kept.delete(id);
    this.#kept.set(id, kept);
    kept.expiry.refresh();
    return kept.spool;
  }

  /** The latest roots always stay, whatever their size, or their children would push each other's out. */
  put(id: string, spool: Spool): void {
    this.#remove(id);
    this.#kept.set(id, { spool, expiry: setTimeout(() => this.#remove(id), KEPT.idleMs).unref() });
    for (const oldest of [...this.#kept.keys()].slice(0, -ROOTS_AT_ONCE - 1)) {
      const bytes = sum([...this.#kept.values()], ({ spool }) => spool.size);
      if (this.#kept.size <= KEPT.roots && bytes <= KEPT.bytes) break;
      this.#remove(oldest);
    }
  }

  #remove(id: string): void {
    const kept = this.#kept.get(id);
    clearTimeout(kept?.expiry);
    this.#kept.delete(id);
    kept?.spool.close().catch(() => {});
  }
}

const shelves = new WeakMap<ParserPool, Shelf>();
const shelfOf = (pool: ParserPool): Shelf => shelves.get(pool) ?? shelves.set(pool, new Shelf()).get(pool)!;

/**
 * Unpacks a root in a parser process, and keeps the bytes of its children. Throws a `Refusal` past the limits. A member
 * that kills the process is left unopened in the next try, so that it fails by itself, in its own steps.
 */
export async function unpack(
  root: DocumentKey,
  bytes: Buffer,
  dependencies: Dependencies,
  unopened: string[] = [],
): Promise<Tree> {
  const { settings, pool } = dependencies;
  const limits = { maxFileSize: settings.maxFileSize, maxUnpackedBytes: settings.extraction.maxUnpackedBytes };
  const spool = await Spool.open();
  let suspect: string | undefined;
  async function answer(news: UnpackNews): Promise<void> {
    if ('opening' in news) suspect = news.opening;
    else await spool.add(news.files);
  }
  try {
    const request = { bytes, fileName: posix.basename(root.path), limits, unopened };
    const tree = await pool.run('unpack', request, { answer: (news) => answer(news as UnpackNews) });
    shelfOf(pool).put(root.id, spool);
    return unopened.length > 0 ? { ...tree, unopened } : tree;
  } catch (error) {
    await spool.close();
    if (!(error instanceof Failure) || !suspect || unopened.length === MOST_UNOPENED) throw error;
    return unpack(root, bytes, dependencies, [...unopened, suspect]);
  }
}

/** Throws the `Refusal` of a child that could not be taken out, and whatever `readRoot` throws. */
export async function readChild(
  { path, hash }: DocumentKey,
  { root, refusal, unopened }: Origin,
  readRoot: () => Promise<Buffer>,
  dependencies: Dependencies,
): Promise<Buffer> {
  if (refusal) throw new Refusal(refusal.code, refusal.message);
  const shelf = shelfOf(dependencies.pool);
  const fetchRoot = (): Promise<unknown> =>
    shelf.fetches
      .add(async () => unpack(root, await readRoot(), dependencies, unopened))
      .finally(() => shelf.coming.delete(root.id));
  let spool: Spool | undefined;
  while (!(spool = shelf.get(root.id)))
    await (shelf.coming.get(root.id) ?? shelf.coming.set(root.id, fetchRoot()).get(root.id));

  const bytes = await spool.read(path.slice(root.path.length));
  if (bytes && createHash('md5').update(bytes).digest('hex') === hash) return bytes;
  const message =
    'Its outermost file no longer unpacks to it, as after a change of the limits. Have that one read again, with "docai backfill --force".';
  throw new Failure('internal-error', message, { retryable: false });
}
