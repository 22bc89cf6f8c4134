import { posix } from 'node:path';
import type { Settings } from '../core/settings.ts';
import { NEEDS_TEXT, type StepName } from '../core/step-state.ts';
import { inheritCorrections } from '../store/corrections.ts';
import type { DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';
import { isOutdated } from './plan.ts';

/** By bucket and hash: the document that this process works on first. The others wait for its results. */
const underWayIn = new WeakMap<Store, Map<string, Promise<void>>>();

const extensionOf = ({ path }: DocumentState): string => posix.extname(path).toLowerCase();

/** The other files of a document's bucket that have its bytes, and whose results it can take. */
export class Twins {
  readonly #document: DocumentState;
  readonly #store: Store;
  readonly #settings: Settings;
  #twins: DocumentState[] | undefined;
  #release: (() => void) | undefined;

  constructor(document: DocumentState, { store, settings }: { store: Store; settings: Settings }) {
    this.#document = document;
    this.#store = store;
    this.#settings = settings;
  }

  /** `textDigest` is that of the document's own text, for a step that works on it. */
  async withResult(
    step: StepName,
    version: string,
    sha256: string,
    textDigest: string | undefined,
  ): Promise<DocumentState | undefined> {
    return (await this.find(sha256)).find(
      (other) =>
        other.outcomes[step]?.state === 'Succeeded' &&
        !isOutdated(other, step, version, this.#settings) &&
        (!NEEDS_TEXT.includes(step) || other.outcomes['text-extraction']?.digest === textDigest),
    );
  }

  /** Waits for a twin that this process is working on. */
  async find(sha256: string): Promise<DocumentState[]> {
    if (this.#twins) return this.#twins;
    const { id, bucket } = this.#document;
    if (!this.#release) await this.#takeTurn(`${bucket}/${sha256}`);
    const others = (await this.#store.rowsWith({ bucket, sha256 })).filter((row) => row.id !== id);
    await inheritCorrections(this.#store, this.#document, others);
    // The extension tells the text formats apart, so the same bytes may be read in another way.
    this.#twins = others.filter((row) => extensionOf(row) === extensionOf(this.#document));
    return this.#twins;
  }

  /** Call when the document's results are stored, or will not come. */
  release(): void {
    this.#release?.();
  }

  async #takeTurn(key: string): Promise<void> {
    const underWay = underWayIn.get(this.#store) ?? new Map<string, Promise<void>>();
    underWayIn.set(this.#store, underWay);
    if (underWay.has(key)) return underWay.get(key);
    const released = new Promise<void>((resolve) => (this.#release = resolve));
    underWay.set(
      key,
      released.then(() => void underWay.delete(key)),
    );
  }
}
