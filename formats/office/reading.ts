import type { HiddenKind } from '../../core/extraction.ts';
import type { Degradation, DegradationCode } from '../../core/issues.ts';
import type { OfficeType } from '../container-type.ts';
import { isEmptyFigure } from '../figure-place.ts';
import { hiddenText, type FoundHidden } from '../hidden.ts';
import type { ReaderContext, ReadDocument, ReadPage } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { Damage, type OfficePackage } from './package.ts';

type EmbeddedReader = (type: OfficeType, bytes: Buffer) => Promise<ReadDocument>;

/** One pass over one file, and what could not be read so far. */
export class Reading {
  readonly context: ReaderContext;
  readonly #issues = new Map<string, Degradation>();
  readonly #pictures = new Set<string>();
  #hidden: FoundHidden[] = [];
  #pageNumber: number | null = null;
  #scans: (number | 'unread')[] = [];

  constructor(context: ReaderContext) {
    this.context = context;
  }

  get issues(): Degradation[] {
    return [...this.#issues.values()];
  }

  report(code: DegradationCode, message: string): void {
    const page = this.#pageNumber;
    this.#issues.set(`${page} ${message}`, { code, message, ...(page !== null && { page }) });
  }

  /** True only the first time that it is asked about a picture. */
  isNewPicture(key: string): boolean {
    return this.#pictures.size < this.#pictures.add(key).size;
  }

  /** Records text that this page holds and does not show. */
  hide(kind: HiddenKind, text: string): void {
    this.noteHidden([hiddenText(kind, text, this.context.settings)]);
  }

  noteHidden(found: readonly FoundHidden[] = []): void {
    for (const each of found) this.#hidden.push(each);
  }

  /** Records a picture of text on this page, by the confidence of its OCR. */
  noteScan(confidence: number | 'unread'): void {
    this.#scans.push(confidence);
  }

  /** Damage in what `read` opens costs only that piece, which is named. `what` starts the sentence. */
  async attempt<Result>(what: string, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Damage)) throw error;
      this.report('unread-part', `${what} could not be read (${error.detail}). ${Damage.ADVICE}`);
      return undefined;
    }
  }

  async page(number: number | null, read: () => Promise<FoundBlock[]>): Promise<ReadPage> {
    this.#pageNumber = number;
    this.#scans = [];
    try {
      const blocks = await read();
      const page = { number, blocks, hidden: this.#hidden };
      this.#hidden = [];
      const confidences = this.#scans.filter((scan) => scan !== 'unread');
      if (confidences.length > 0) {
        const confidence = confidences.reduce((lowest, each) => Math.min(lowest, each));
        return { ...page, method: 'ocr', reason: 'pasted-scan', confidence };
      }
      if (this.#scans.length > 0 && blocks.every(isEmptyFigure))
        return { ...page, method: 'unread', reason: 'needs-ocr' };
      return { ...page, method: 'text' };
    } finally {
      this.#pageNumber = null;
      this.context.progress();
    }
  }

  /** A damaged slide or sheet is named and left empty. A file with no other is refused. */
  async pages<Source>(
    sources: readonly Source[],
    unit: 'Slide' | 'Sheet',
    read: (source: Source) => Promise<FoundBlock[]>,
  ): Promise<ReadPage[]> {
    const pages: ReadPage[] = [];
    let damaged = 0;
    for (const source of sources) {
      const number = pages.length + 1;
      try {
        pages.push(await this.page(number, () => read(source)));
      } catch (error) {
        if (!(error instanceof Damage) || ++damaged === sources.length) throw error;
        const message = `${unit} ${number} could not be read (${error.detail}). ${Damage.ADVICE}`;
        this.#issues.set(message, { code: 'unread-page', message, page: number });
        pages.push({ number, blocks: [], method: 'unread', reason: 'corrupt' });
      }
    }
    return pages;
  }
}

export class OfficeReading extends Reading {
  readonly office: OfficePackage;
  /** How many files this one is embedded in. */
  readonly depth: number;
  readonly readEmbedded: EmbeddedReader;

  constructor(office: OfficePackage, context: ReaderContext, depth: number, readEmbedded: EmbeddedReader) {
    super(context);
    this.office = office;
    this.depth = depth;
    this.readEmbedded = readEmbedded;
  }
}
