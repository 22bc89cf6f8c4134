// One try at one step: from its result, a twin's result or its refusal to what is written.
import { createHash } from 'node:crypto';
import { Failure, messageOf, Refusal, UsageError } from '../core/errors.ts';
import { limitVersion, type Outcome } from '../core/step-state.ts';
import type { Tree } from '../core/tree.ts';
import type { Postponed, Step, StepInput } from '../steps/step.ts';
import { jsonResult } from '../store/results/json-result.ts';
import { resultToCopy } from '../store/results/read-results.ts';
import type { Completion } from '../store/store.ts';
import { Superseded } from './changed-file.ts';
import { EMPTY_TREE, lookInside } from './children.ts';
import { latestInputOf, limitFor } from './plan.ts';
import type { DocumentRun } from './run-step.ts';
import type { Twins } from './twins.ts';

const DIGEST_LENGTH = 12;

export type Try = Pick<Outcome, 'attempts' | 'startedAt' | 'workflow'>;

type Ending = Omit<Outcome, keyof Try | 'finishedAt' | 'changed'> & Pick<Completion, 'result' | 'fileType'> & Inside;

/** The files inside a root, which must have their rows before the outcome is written. */
interface Inside {
  tree?: Tree;
}

export type Tried = Completion & Inside;

/** Throws a `Failure` when the system is at fault. A `Refusal` is an outcome, and is returned. */
export async function tryStep(step: Step, attempt: Try, run: DocumentRun): Promise<Tried | Postponed> {
  const { inputs, twins } = run;
  const input = inputs.of(step);
  const ending = await copyOrRun(step, input, twins)
    .then(async (ending) => ('awaitsOcr' in ending ? ending : await withInside(ending, step, run)))
    .catch((error: unknown) => {
      if (error instanceof Refusal) return refused(error, step, input);
      if ([Failure, Superseded, UsageError].some((known) => error instanceof known)) throw error;
      throw new Failure('internal-error', messageOf(error), { cause: error, retryable: false });
    });
  if ('awaitsOcr' in ending) return ending;

  const earlier = input.document.outcomes[step.name];
  const { result, fileType, tree, ...outcome } = ending;
  return {
    step: step.name,
    storage: step.storage ?? jsonResult,
    outcome: { ...outcome, ...attempt, finishedAt: new Date(), changed: earlier && earlier.digest !== outcome.digest },
    result,
    fileType,
    tree,
    sha256: inputs.sha256,
    // A result that is older than what it was made from counts as outdated, so it must be stamped later than that too.
    replaces: Math.max(earlier?.stamp ?? 0, latestInputOf(input.document, step.name, input.settings.graph)),
  };
}

async function copyOrRun(step: Step, input: StepInput, twins: Twins): Promise<Ending | Postponed> {
  const version = await step.version(input);
  const twin = await twins.withResult(step);
  const adapts = step.duplicates === 'adapt';
  const copy = twin && !adapts && (await resultToCopy(input.store, twin, step.name, step.storage ?? jsonResult));
  if (copy) {
    const { digest, figures, version } = twin.outcomes[step.name]!;
    return { state: 'Succeeded', ...copy, version, digest, figures, copied: true };
  }
  const output = await step.run({ ...input, twin });
  if ('awaitsOcr' in output) return output;
  const { essence, ...rest } = output;
  const copied = twin && adapts ? true : undefined;
  return { state: 'Succeeded', ...rest, version: output.version ?? version, digest: digestOf(essence), copied };
}

async function withInside(ending: Ending, step: Step, run: DocumentRun): Promise<Ending> {
  if (!step.holdsFiles) return ending;
  const { issues, ...inside } = await lookInside(step.holdsFiles(ending.result), run);
  // A twin's issues name its members too, which may have other names here.
  const own = ending.issues.filter(({ code }) => code !== 'unread-member');
  return { ...ending, ...inside, issues: [...own, ...issues] };
}

async function refused({ code, message, fileType }: Refusal, step: Step, input: StepInput): Promise<Ending> {
  const limit = limitFor(code, input.settings);
  // The version is asked for as `backfill` will ask for it, which is with the type that the refusal stores.
  const document = { ...input.document, fileType: fileType ?? '' };
  const version = limit ? limitVersion(limit) : await step.version({ ...input, document });
  // A file that is refused when it is read again loses its children with its text.
  const tree = step.holdsFiles && EMPTY_TREE;
  return { state: 'Refused', issues: [{ code, message }], digest: digestOf([code]), version, fileType, tree };
}

function digestOf(essence: string[]): string {
  return essence
    .reduce((hash, part) => hash.update(part).update('\0'), createHash('sha256'))
    .digest('hex')
    .slice(0, DIGEST_LENGTH);
}
