import type { HttpBindings } from '@hono/node-server';
import type { ParserPool } from '../pipeline/parser-pool.ts';
import type { RunnerDependencies } from '../pipeline/runner.ts';
import type { Worker } from '../pipeline/worker.ts';
import type { Sources } from '../sources/sources.ts';
import type { Group } from '../store/census.ts';
import type { Survey } from '../store/pending.ts';
import type { Store } from '../store/store.ts';

/** What the routes work with. */
export interface Services extends RunnerDependencies {
  source: Sources;
  worker: Worker;
  /** Apart from `pool`, so that a page is drawn while OCR keeps every parser busy. */
  painters: ParserPool;
  /** For readings of every row. The embedded engine runs a session's queries one after another. */
  background: Store;
  survey: () => Promise<Survey>;
  census: () => Promise<Group[]>;
}

export interface Env {
  Bindings: HttpBindings;
  Variables: { mayWrite: boolean; isSignedIn: boolean };
}
