import { setImmediate } from 'node:timers/promises';
import type { PageDraft } from '../core/extraction.ts';
import { isPicked, type PageRanges } from '../core/page-ranges.ts';

export interface PartRequest {
  /** Pages that were read before. They are not read again. */
  drafts: readonly PageDraft[];
  /** Reads just these pages and assembles nothing, so that several processes can share one long scan. */
  only?: readonly number[];
  /** Makes the document of these pages alone. A format that is read whole still reads the others, and then drops them. */
  pick?: PageRanges;
  /** When false, the pages that need OCR are listed and not read. */
  mayOcr: boolean;
  /** Gets each page as soon as it is read. A file that is read whole is drafted only under `only`, since its result follows at once. */
  onDraft?: (draft: PageDraft) => void | Promise<void>;
}

interface Drafted<Draft> {
  page: Draft;
  usedOcr: boolean;
}

/** Decides which of a file's pages are read in this call, so that no reader has to know why. */
export class PageSchedule {
  readonly awaitingOcr: number[] = [];
  /** Whether OCR ran on any page, even where the file's own text then proved the better. */
  usedOcr = false;
  readonly #request: PartRequest;
  readonly #progress: () => void;
  #wasOcrAskedFor = false;

  constructor(request: PartRequest, progress: () => void) {
    this.#request = request;
    this.#progress = progress;
  }

  /** Ask before any work on OCR. After a no, the page is listed as waiting, and what the reader gives for it is not used. */
  askForOcr(): boolean {
    this.#wasOcrAskedFor = true;
    return this.#request.mayOcr;
  }

  /** Gives the document's pages by their numbers, or nothing while some are missing. What `read` gives must survive JSON. */
  readEach<Draft>(count: number, read: (number: number) => Promise<Draft>): Promise<Map<number, Draft> | undefined> {
    const { pick, onDraft } = this.#request;
    const numbers = Array.from({ length: count }, (_, index) => index + 1).filter((number) => isPicked(number, pick));
    return this.#read(numbers, read, onDraft);
  }

  async readWhole<Draft>(read: () => Promise<Draft>): Promise<Draft | undefined> {
    const { only, onDraft } = this.#request;
    return (await this.#read([1], read, only && onDraft))?.get(1);
  }

  async #read<Draft>(
    numbers: number[],
    read: (number: number) => Promise<Draft>,
    onDraft: PartRequest['onDraft'],
  ): Promise<Map<number, Draft> | undefined> {
    const { drafts, only, mayOcr } = this.#request;
    // A draft is JSON text, because assembling a document changes its pages in place.
    const stored = new Map(drafts.map(({ number, data }) => [number, data as string]));
    const fresh = new Map<number, Drafted<Draft>>();
    for (const number of numbers) {
      if (stored.has(number) || (only && !only.includes(number))) continue;
      this.#wasOcrAskedFor = false;
      const drafted: Drafted<Draft> = { page: await read(number), usedOcr: this.#wasOcrAskedFor };
      if (drafted.usedOcr && !mayOcr) {
        this.awaitingOcr.push(number);
      } else {
        if (!only) fresh.set(number, drafted);
        await onDraft?.({ number, data: JSON.stringify(drafted) });
      }
      this.#progress();
      // A reader may never wait, and then its reports of progress would not leave the process.
      await setImmediate();
    }
    if (only || this.awaitingOcr.length > 0) return undefined;
    const all = numbers.map((number) => fresh.get(number) ?? (JSON.parse(stored.get(number)!) as Drafted<Draft>));
    this.usedOcr = all.some(({ usedOcr }) => usedOcr);
    return new Map(all.map(({ page }, index) => [numbers[index]!, page]));
  }
}
