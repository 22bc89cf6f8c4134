import { messageOf } from '../core/errors.ts';
import type { PageDraft } from '../core/extraction.ts';
import type { Log } from '../core/log.ts';
import type { Drafts, Step, StepContext } from '../steps/step.ts';
import { saveDrafts } from '../store/drafts.ts';
import type { CanWait } from '../store/grouped-inserts.ts';
import { stampOf } from '../store/partial-rows.ts';
import { Prefetched } from './prefetched.ts';

/** The drafts of one step for one document. */
export class StepDrafts implements Drafts {
  readonly #step: Step;
  readonly #context: StepContext & { log: Log };
  readonly #canWait: CanWait;
  /** The stamp of the outcome that the step is to replace, or 0. */
  readonly #replaces: number;
  /** Taken before the step starts, so that its result is no older than its drafts, and they are collected. */
  readonly #startedAt = new Date();
  readonly #writes: Promise<void>[] = [];
  readonly #stored = new Prefetched(async () => {
    await this.written();
    return this.#context.store.drafts({ key: this.#context.document, version: await this.#version() });
  });

  constructor(step: Step, context: StepContext & { log: Log }, canWait: CanWait) {
    this.#step = step;
    this.#context = context;
    this.#canWait = canWait;
    this.#replaces = context.document.outcomes[step.name]?.stamp ?? 0;
  }

  async prefetch(): Promise<void> {
    if (this.#step.draftVersion) await this.#stored.prefetch();
  }

  /** Each try reads them again, so that it goes on from those that the try before has saved. */
  stored(): Promise<PageDraft[]> {
    return this.#stored.get().finally(() => this.#stored.forget());
  }

  save(drafts: PageDraft[]): void {
    if (drafts.length === 0) return;
    const { store, document, log } = this.#context;
    const stamp = stampOf(this.#startedAt, this.#replaces);
    this.#writes.push(
      this.#version()
        .then((version) => saveDrafts(store, document, { version, stamp }, drafts, this.#canWait))
        .catch((error: unknown) => log.debug({ id: document.id, cause: messageOf(error) }, 'drafts were not saved')),
    );
  }

  async written(): Promise<void> {
    await Promise.all(this.#writes);
  }

  /** It names the outcome that is being replaced, so that a forced run does not take the drafts that led to that outcome. */
  async #version(): Promise<string> {
    return `${this.#step.name} ${this.#replaces} ${await this.#step.draftVersion?.(this.#context)}`;
  }
}
