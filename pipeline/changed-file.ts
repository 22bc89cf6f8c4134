// The one place that deals with a file that is no longer the one that its row is about.
import { Failure, FileChanged } from '../core/errors.ts';
import { tooLarge } from '../core/sizes.ts';
import type { Origin } from '../core/tree.ts';
import { createOrFindRow } from '../steps/create-or-find-row.ts';
import type { DocumentState } from '../store/states.ts';
import { dueJobs, type Job } from './plan.ts';
import type { RunnerDependencies } from './runner.ts';
import { readChild } from './unpacked-roots.ts';

const MOST_READS = 3;

/** Ends a step whose file was overwritten or deleted. The rows already say so. */
export class Superseded extends Error {
  override name = 'Superseded';
  /** The work that is due on what is there now, if any. */
  readonly successors: Job[];

  constructor(successors: Job[]) {
    super('The file was overwritten or deleted.');
    this.successors = successors;
  }
}

/** The bytes of this very version. If its location holds another, or none, that is recorded and `Superseded` is thrown. */
export function readVersion(document: DocumentState, dependencies: RunnerDependencies): Promise<Buffer> {
  const { origin } = document;
  return origin
    ? readChild(document, origin, () => readRoot(origin.root, dependencies), dependencies)
    : readRoot(document, dependencies);
}

async function readRoot(document: Origin['root'], dependencies: RunnerDependencies): Promise<Buffer> {
  const { source, settings, pod } = dependencies;
  if (document.size > settings.maxFileSize) throw tooLarge(document.size, settings.maxFileSize);
  for (let reads = 0; reads < MOST_READS; reads++) {
    try {
      return await source.read(document);
    } catch (error) {
      if (!(error instanceof FileChanged)) throw error;
    }
    const current = await createOrFindRow(document, { ...dependencies, workflow: pod?.workflow });
    // With the same id the file has changed back, and can be read after all.
    if (current?.id !== document.id) throw new Superseded(dueJobs(current ? [current] : [], settings));
  }
  // It must not pass for an outage, which would end a batch's pod. The sweep takes the file up again.
  throw new Failure('source-unavailable', 'The file keeps changing while it is read.', { retryable: false });
}
