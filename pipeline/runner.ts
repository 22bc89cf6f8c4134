import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Failure, FileChanged, messageOf, OcrDeferred, Refusal, UsageError } from '../core/errors.ts';
import type { ExtractedText } from '../core/extraction.ts';
import { PASSING_FAILURES, type Issue } from '../core/issues.ts';
import type { Log } from '../core/log.ts';
import { retrying } from '../core/retrying.ts';
import type { Settings } from '../core/settings.ts';
import { limitVersion, NEEDS_TEXT, type Outcome, type StepName } from '../core/step-state.ts';
import type { Source } from '../sources/source.ts';
import type { ContentStep, StepInput } from '../steps/step.ts';
import type { CanWait } from '../store/grouped-inserts.ts';
import { stampOf } from '../store/partial-rows.ts';
import { resultToCopy } from '../store/results/read-results.ts';
import type { DocumentState, StoredOutcome } from '../store/states.ts';
import type { Completion, Store } from '../store/store.ts';
import { loadStep } from './content-steps.ts';
import type { ParserPool } from './parser-pool.ts';
import { limitFor } from './plan.ts';
import { Twins } from './twins.ts';

const DIGEST_LENGTH = 12;

type Try = Pick<Outcome, 'attempts' | 'startedAt' | 'workflow'>;

export interface RunnerDependencies {
  settings: Settings;
  store: Store;
  source: Source;
  pool: ParserPool;
  log: Log;
  signal: AbortSignal;
  /**
   * In a pod, Argo does the retrying: a fault that may pass is thrown, and the controller records it. The pod of a
   * batch throws only for an outage, since other faults cost just one of its files.
   */
  pod?: { workflow: string | undefined; attempt: number; isBatch?: boolean };
}

export interface RunOptions {
  deferOcr?: boolean;
  /** Holds the steps back until a parser is free. What they need is read first, so that many files share a query. */
  inTurn?: (work: () => Promise<void>) => Promise<void>;
  canWait?: CanWait;
}

export interface StepReport extends Partial<Pick<Outcome, 'version' | 'changed' | 'figures'>> {
  step: StepName;
  state: 'Succeeded' | 'Refused' | 'Failed';
  /** Why it was refused or failed. */
  issue?: Issue;
}

/**
 * Runs steps on one document, for every lane: it times them, retries, maps errors and writes. It returns when the
 * work is done; the reports follow once it is stored, so that the writes of many documents can share an insert.
 * `FileChanged` and `OcrDeferred` are the caller's to handle, and nothing is written for that step.
 */
export async function runSteps(
  document: DocumentState,
  steps: StepName[],
  dependencies: RunnerDependencies,
  options: RunOptions = {},
): Promise<{ reports: Promise<StepReport[]> }> {
  const twins = new Twins(document, dependencies);
  const run = new DocumentRun(document, dependencies, twins, options);
  const reports: Promise<StepReport>[] = [];
  async function runAll(): Promise<void> {
    let textIsMissing = false;
    for (const step of steps) {
      if (textIsMissing && NEEDS_TEXT.includes(step)) continue;
      const { succeeded, report } = await run.step(step);
      if (step === 'text-extraction') textIsMissing = !succeeded;
      // A write may fail before anyone waits for it, which must not end the process.
      report.catch(() => {});
      reports.push(report);
    }
  }
  try {
    if (options.inTurn) {
      await run.readAhead(steps);
      await options.inTurn(runAll);
    } else await runAll();
    return { reports: Promise.all(reports) };
  } finally {
    void Promise.allSettled(reports).then(() => twins.release());
  }
}

function digestOf(essence: string[]): string {
  return essence
    .reduce((hash, part) => hash.update(part).update('\0'), createHash('sha256'))
    .digest('hex')
    .slice(0, DIGEST_LENGTH);
}

class DocumentRun {
  readonly #document: DocumentState;
  readonly #dependencies: RunnerDependencies;
  readonly #twins: Twins;
  readonly #canWait: CanWait | undefined;
  readonly #input: StepInput;
  #bytes: Buffer | undefined;
  #sha256: string | undefined;
  #text: ExtractedText | undefined;
  #textOutcome: Pick<StoredOutcome, 'stamp' | 'digest' | 'copied'> | undefined;
  /** The text is read back when it was copied, and so must be stored first. */
  #textStored: Promise<unknown> | undefined;
  /** It counts as the first attempt's. */
  #faultOfReadingAhead: { error: unknown } | undefined;

  constructor(
    document: DocumentState,
    dependencies: RunnerDependencies,
    twins: Twins,
    { deferOcr, canWait }: RunOptions,
  ) {
    const { pool, settings, store } = dependencies;
    this.#document = document;
    this.#dependencies = dependencies;
    this.#twins = twins;
    this.#canWait = canWait;
    this.#textOutcome = document.outcomes['text-extraction'];
    this.#input = {
      settings,
      store,
      document,
      bucket: document.bucket,
      fileName: posix.basename(document.path),
      bytes: () => this.#loadBytes(),
      extracted: () => this.#loadText(),
      parsers: {
        extract: async (bytes, fileName) => {
          const extraction = await pool.run('extract', { bytes, fileName, settings: settings.extraction, deferOcr });
          this.#text = { pages: extraction.pages, properties: extraction.properties };
          return extraction;
        },
        recogniseSignatures: (bytes, fileName) =>
          pool.run('signatures', { bytes, fileName, settings: settings.extraction, signatures: settings.signatures }),
        index: (request) => pool.run('index', request),
      },
    };
  }

  async readAhead(steps: StepName[]): Promise<void> {
    try {
      if (steps.some((step) => !NEEDS_TEXT.includes(step))) await this.#loadBytes();
      if (steps.some((step) => this.#mayCopy(step))) await this.#twins.find(this.#sha256 ?? this.#document.sha256);
      else if (steps.every((step) => NEEDS_TEXT.includes(step))) await this.#loadText();
    } catch (error) {
      this.#faultOfReadingAhead = { error };
    }
  }

  async step(name: StepName): Promise<{ succeeded: boolean; report: Promise<StepReport> }> {
    const { store, signal, pod, settings } = this.#dependencies;
    const step = await loadStep(name);
    const argoRetries = pod && !pod.isBatch;
    let latest: Try = { attempts: 0, startedAt: new Date(), workflow: pod?.workflow };
    const attempt = (count: number): Promise<Completion> => {
      latest = { ...latest, attempts: argoRetries ? pod.attempt : count, startedAt: new Date() };
      return this.#complete(name, step, latest);
    };
    try {
      const completion = await retrying(attempt, { retries: argoRetries ? 0 : settings.retries, signal });
      const { state, issues, version, changed, figures } = completion.outcome;
      // The next step reads a copied text back.
      const canWait = completion.outcome.copied ? undefined : this.#canWait;
      const report = store.writeCompletion(this.#document, completion, canWait).then(
        () => ({ step: name, state, version, changed, figures, issue: state === 'Refused' ? issues[0] : undefined }),
        (error) => this.#giveUp(name, latest, error),
      );
      if (name === 'text-extraction') {
        this.#textOutcome = {
          ...completion.outcome,
          stamp: stampOf(completion.outcome.startedAt, completion.replaces),
        };
        this.#textStored = report;
      }
      return { succeeded: state === 'Succeeded', report };
    } catch (error) {
      return { succeeded: false, report: Promise.resolve(await this.#giveUp(name, latest, error)) };
    }
  }

  /** Records a failure of this document's, and throws on anything else. */
  async #giveUp(step: StepName, latest: Try, error: unknown): Promise<StepReport> {
    const { store, log, signal, pod } = this.#dependencies;
    signal.throwIfAborted();
    if (!(error instanceof Failure)) throw error;
    if (pod && error.retryable && (!pod.isBatch || PASSING_FAILURES.includes(error.code))) throw error;
    log.debug({ id: this.#document.id, step, err: error }, 'step failed');
    const issue = { code: error.code, message: error.message };
    const attempt = { ...latest, state: 'Failed' as const, finishedAt: new Date(), error: issue };
    await store.writeAttempt(this.#document, step, attempt, this.#document.attempts[step]?.stamp);
    return { step, state: 'Failed', issue };
  }

  async #complete(name: StepName, step: ContentStep, attempt: Try): Promise<Completion> {
    const version = await step.version(this.#input);
    const earlier = this.#document.outcomes[name];
    const ended = (outcome: Pick<Outcome, 'state' | 'issues' | 'digest'> & Partial<Outcome>): Completion => ({
      step: name,
      storage: step.storage,
      outcome: {
        ...outcome,
        ...attempt,
        finishedAt: new Date(),
        version: outcome.version ?? version,
        changed: earlier && earlier.digest !== outcome.digest,
      },
      sha256: this.#sha256,
      // A result that is older than its text counts as outdated.
      replaces: Math.max(earlier?.stamp ?? 0, (NEEDS_TEXT.includes(name) && this.#textOutcome?.stamp) || 0),
    });
    try {
      const fault = this.#faultOfReadingAhead;
      this.#faultOfReadingAhead = undefined;
      if (fault) throw fault.error;
      const twin = this.#mayCopy(name) ? await this.#twinFor(name, version) : undefined;
      const copy =
        twin && !step.adaptsCopies ? await resultToCopy(this.#dependencies.store, twin, name, step.storage) : undefined;
      if (copy) {
        const { digest, figures } = twin!.outcomes[name]!;
        return {
          ...ended({ state: 'Succeeded', issues: copy.issues, digest, figures, copied: true }),
          result: copy.result,
        };
      }
      const { result, issues, essence, figures } = await step.run({ ...this.#input, twin });
      const copied = twin && step.adaptsCopies;
      return { ...ended({ state: 'Succeeded', issues, digest: digestOf(essence), figures, copied }), result };
    } catch (error) {
      if (error instanceof Refusal) {
        const { code, message, fileType } = error;
        const limit = limitFor(code, this.#dependencies.settings);
        const refusal = {
          issues: [{ code, message }],
          digest: digestOf([code]),
          version: limit ? limitVersion(limit) : version,
        };
        return { ...ended({ state: 'Refused', ...refusal }), fileType };
      }
      if ([Failure, FileChanged, OcrDeferred, UsageError].some((known) => error instanceof known)) throw error;
      throw new Failure('internal-error', messageOf(error), { cause: error, retryable: false });
    }
  }

  #mayCopy(step: StepName): boolean {
    // A text that was not copied had no twin, and asking again would cost more than the step.
    return !this.#document.outcomes[step] && (!NEEDS_TEXT.includes(step) || Boolean(this.#textOutcome?.copied));
  }

  async #twinFor(step: StepName, version: string): Promise<DocumentState | undefined> {
    if (!NEEDS_TEXT.includes(step)) await this.#loadBytes();
    return this.#twins.withResult(step, version, this.#sha256 ?? this.#document.sha256, this.#textOutcome?.digest);
  }

  async #loadBytes(): Promise<Buffer> {
    this.#bytes ??= await this.#dependencies.source.read(this.#document);
    this.#sha256 ??= createHash('sha256').update(this.#bytes).digest('hex');
    return this.#bytes;
  }

  async #loadText(): Promise<ExtractedText> {
    if (this.#text !== undefined) return this.#text;
    await this.#textStored;
    this.#text = await this.#dependencies.store.extractedText(this.#document);
    if (this.#text === undefined)
      throw new Failure('store-unavailable', 'The extracted text is not in ClickHouse yet.');
    return this.#text;
  }
}
