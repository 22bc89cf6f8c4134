import { posix } from 'node:path';
import { KeyedLock } from '../core/keyed-lock.ts';
import type { Step, StepContext } from '../steps/step.ts';
import { inheritCorrections } from '../store/corrections.ts';
import type { DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import type { DocumentInputs } from './document-inputs.ts';
import { isOutdated } from './plan.ts';
import { Prefetched } from './prefetched.ts';

/** Of the files with the same bytes, the first that this process takes up holds a lock, and the others wait for its results. */
const locks = new WeakMap<Store, KeyedLock>();

const extensionOf = ({ path }: DocumentState): string => posix.extname(path).toLowerCase();

/** The other files of a document's bucket that have its bytes, and whose results it can take. */
export class Twins {
  readonly #context: StepContext;
  readonly #inputs: DocumentInputs;
  readonly #twins = new Prefetched(() => this.#find());
  #release: (() => void) | undefined;

  constructor(context: StepContext, inputs: DocumentInputs) {
    this.#context = context;
    this.#inputs = inputs;
  }

  /** A step that has an outcome runs again because someone has asked for that, so it never copies. */
  canServe({ name, needs, duplicates }: Step): boolean {
    const { outcomes } = this.#context.document;
    // Where a needed result was not copied there was no twin, and asking again would cost more than the step.
    return duplicates !== 'ignore' && !outcomes[name] && needs.every((need) => outcomes[need]?.copied);
  }

  prefetch(): Promise<boolean> {
    return this.#twins.prefetch();
  }

  /** A twin whose result of this step is current, and was made from the same earlier results as the document's own. */
  async withResult(step: Step): Promise<DocumentState | undefined> {
    if (!this.canServe(step)) return undefined;
    if (step.readsFile) await this.#inputs.bytes.get();
    const { settings, document } = this.#context;
    for (const twin of await this.#twins.get()) {
      const hasSameInputs = settings.graph
        .predecessorsOf(step.name)
        .every((name) => twin.outcomes[name]?.digest === document.outcomes[name]?.digest);
      if (twin.outcomes[step.name]?.state !== 'Succeeded' || !hasSameInputs) continue;
      const version = await step.version({ ...this.#context, document: twin });
      if (!isOutdated(twin, step.name, version, settings)) return twin;
    }
    return undefined;
  }

  /** Call it when the document's results are stored, or will not come. */
  release(): void {
    this.#release?.();
  }

  async #find(): Promise<DocumentState[]> {
    const { store, document } = this.#context;
    const { id, bucket } = document;
    const sha256 = this.#inputs.sha256 ?? document.sha256;
    if (!sha256) return [];
    if (!this.#release) await this.#takeTurn(`${bucket}/${sha256}`);
    const others = (await store.rowsWith({ bucket, sha256 })).filter((row) => row.id !== id);
    document.correctedAt = await inheritCorrections(store, document, others);
    // The extension tells the text formats apart, so the same bytes may be read in another way.
    return others.filter((row) => extensionOf(row) === extensionOf(document));
  }

  async #takeTurn(key: string): Promise<void> {
    const lock = locks.get(this.#context.store) ?? new KeyedLock();
    locks.set(this.#context.store, lock);
    // The later files only wait for the first, and then copy side by side.
    if (lock.isHeld(key)) return lock.holding(key, () => Promise.resolve());
    const released = new Promise<void>((resolve) => (this.#release = resolve));
    void lock.holding(key, () => released);
  }
}
