import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Failure } from '../core/errors.ts';
import type { StepName } from '../core/step-state.ts';
import { stepIn } from '../steps/index.ts';
import type { PluginRequest } from '../steps/plugins/run-plugin.ts';
import type { ResultView, Step, StepInput } from '../steps/step.ts';
import type { CanWait } from '../store/grouped-inserts.ts';
import { jsonResult } from '../store/results/json-result.ts';
import { shownResult } from '../store/results/read-results.ts';
import type { DocumentState } from '../store/states.ts';
import { readVersion } from './changed-file.ts';
import { Prefetched } from './prefetched.ts';
import type { RunnerDependencies, RunOptions } from './runner.ts';
import { StepDrafts } from './step-drafts.ts';

const notStoredYet = (step: StepName): Failure =>
  new Failure('store-unavailable', `The result of ${step} is not in ClickHouse yet.`);

/** What the steps of one run on one document read: its bytes, earlier results and drafts. Each is fetched once. */
export class DocumentInputs {
  /** It is known once the bytes have been read. */
  sha256: string | undefined;
  readonly bytes = new Prefetched(async () => {
    const bytes = await readVersion(this.#document, this.#dependencies);
    this.sha256 = createHash('sha256').update(bytes).digest('hex');
    return bytes;
  });
  /** A result's write may wait for those of other documents, unless a later step is waiting to read it back. */
  readonly canWait: CanWait = () => this.#stepsWaitingForWrites === 0 && Boolean(this.#options.canWait?.());

  readonly #document: DocumentState;
  readonly #steps: Step[];
  readonly #dependencies: RunnerDependencies;
  readonly #options: RunOptions;
  readonly #views = new Map<ResultView, Prefetched<unknown>>();
  readonly #drafts: Map<Step, StepDrafts>;
  readonly #writes: Promise<void>[] = [];
  #stepsWaitingForWrites = 0;

  constructor(document: DocumentState, steps: Step[], dependencies: RunnerDependencies, options: RunOptions) {
    this.#document = document;
    this.#steps = steps;
    this.#dependencies = dependencies;
    this.#options = options;
    this.#drafts = new Map(
      steps.map((step) => [step, new StepDrafts(step, { ...dependencies, document }, this.canWait)]),
    );
  }

  of(step: Step): StepInput {
    const { settings, store, pool } = this.#dependencies;
    return {
      settings,
      store,
      document: this.#document,
      fileName: posix.basename(this.#document.path),
      mayOcr: this.#options.mayOcr ?? true,
      drafts: this.#drafts.get(step)!,
      bytes: () => this.bytes.get(),
      read: <Value>(view: ResultView<Value>) => this.#view(view).get() as Promise<Value>,
      resultOf: (name) => this.#resultOf(name),
      untilStored: () => this.#untilStored(),
      inParser: (request, options) =>
        step.plugin
          ? pool.run('plugin', request as PluginRequest, { ...options, plugin: step.name })
          : pool.run('step', { name: step.name, request }, options),
    };
  }

  /** Fetches what the steps will read from ClickHouse, leaving out the results that this run is yet to make. */
  async prefetchStored(): Promise<void> {
    const views = this.#viewsRead().filter(
      ({ step }) => this.#document.outcomes[step] && !this.#steps.some(({ name }) => name === step),
    );
    await Promise.all([
      ...views.map((view) => this.#view(view).prefetch()),
      ...[...this.#drafts.values()].map((drafts) => drafts.prefetch()),
    ]);
  }

  /** Keeps only what later steps read of a new result, since the whole of it can be far larger. */
  handOver(step: StepName, result: unknown, write: Promise<void>): void {
    this.#writes.push(write);
    const { correction } = stepIn(this.#dependencies.settings.graph, step);
    // A person's correction wins over the result, and only the row has it.
    if (result === undefined || (correction && this.#document.correctedAt[correction] > 0)) return;
    for (const view of this.#viewsRead().filter((view) => view.step === step))
      this.#views.set(view, Prefetched.of(view.ofResult(result as never)));
  }

  async draftsWritten(): Promise<void> {
    for (const drafts of this.#drafts.values()) await drafts.written();
  }

  #viewsRead(): ResultView[] {
    return this.#steps.flatMap(({ reads = [] }) => reads);
  }

  #view(view: ResultView): Prefetched<unknown> {
    const load = async (): Promise<unknown> => {
      await this.#untilStored();
      const value = await view.load(this.#dependencies.store, this.#document);
      if (value === undefined) throw notStoredYet(view.step);
      return value;
    };
    if (!this.#views.has(view)) this.#views.set(view, new Prefetched(load));
    return this.#views.get(view)!;
  }

  async #resultOf(name: StepName): Promise<unknown> {
    const { store, settings } = this.#dependencies;
    if (this.#document.outcomes[name]?.state !== 'Succeeded') return null;
    await this.#untilStored();
    const result = await shownResult(store, this.#document, name, stepIn(settings.graph, name).storage ?? jsonResult);
    if (result === undefined) throw notStoredYet(name);
    return result;
  }

  async #untilStored(): Promise<void> {
    this.#stepsWaitingForWrites++;
    await Promise.all(this.#writes).finally(() => this.#stepsWaitingForWrites--);
  }
}
