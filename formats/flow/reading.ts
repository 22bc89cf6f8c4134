import { Refusal } from '../../core/errors.ts';
import type { HiddenKind } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { append, comment, labelled, plainText, withRole } from '../office/blocks.ts';
import { LARGEST_LOGO, recognise } from '../office/drawing/picture.ts';
import { Reading } from '../office/reading.ts';
import type { ReadPage } from '../reader.ts';

export interface Picture {
  name: string;
  /** Absent for a vector drawing. */
  bytes?: () => Buffer | Promise<Buffer>;
  /** In square inches as displayed, where the format says so. */
  area?: number;
}

/** What is left of `Page 3 of 7` without its fields. */
const ONLY_PAGE_WORDS = /^[^\p{L}\d]*(?:(?:page|seite|página|pagina|of|von|de|sur|di|van)[^\p{L}\d]*)*$/iu;

/** One pass over a file, which also gathers what belongs to the current page but not to the flow of its text. */
export class FlowReading extends Reading {
  #hidden = new Map<HiddenKind, string>();
  #margins = { header: new Map<string, FoundBlock>(), footer: new Map<string, FoundBlock>() };
  #notes: FoundBlock[] = [];
  #noteCount = 0;
  #pictures = new Map<FoundBlock, Picture>();

  /** For text that comes in many small pieces, which are given as one. */
  hideText(text: string, kind: HiddenKind = 'hidden-run'): void {
    this.#hidden.set(kind, (this.#hidden.get(kind) ?? '') + text);
  }

  /** Sections often repeat a header, which is kept once. */
  addMargin(role: 'header' | 'footer', blocks: readonly FoundBlock[]): void {
    for (const block of withRole(role, blocks)) {
      const text = plainText([block]).trim();
      if (!ONLY_PAGE_WORDS.test(text)) this.#margins[role].set(text, block);
    }
  }

  /** Gives the mark that stands for the note in the text. */
  addNote(blocks: readonly FoundBlock[]): string {
    const mark = `[^${++this.#noteCount}]`;
    append(this.#notes, withRole('footnote', labelled(`${mark}:`, blocks)));
    return mark;
  }

  addComment(author: string | undefined, blocks: readonly FoundBlock[], cell?: string): void {
    append(this.#notes, comment(author, blocks, cell));
  }

  /** Gives a block that keeps the picture's place until the page is finished. Each picture is read once. */
  addPicture(picture: Picture): FoundBlock[] {
    if (!this.isNewPicture(picture.name)) return [];
    const place: FoundBlock = { kind: 'paragraph', text: '' };
    this.#pictures.set(place, picture);
    return [place];
  }

  /** A page with all that was gathered since the one before it. */
  async finishPage(number: number | null, read: () => FoundBlock[] | Promise<FoundBlock[]>): Promise<ReadPage> {
    const page = await this.page(number, async () => {
      const body = await this.#withPictures(await read());
      for (const [kind, text] of this.#hidden) this.hide(kind, text);
      return [...this.#margins.header.values(), ...body, ...this.#notes, ...this.#margins.footer.values()];
    });
    this.#hidden = new Map();
    this.#notes = [];
    this.#margins = { header: new Map(), footer: new Map() };
    return page;
  }

  /** The text of a picture in a cell, a note or a header follows the page's own. */
  async #withPictures(blocks: readonly FoundBlock[]): Promise<FoundBlock[]> {
    const texts = new Map<FoundBlock, FoundBlock[]>();
    for (const [place, picture] of this.#pictures) texts.set(place, await this.#read(picture));
    this.#pictures = new Map();
    const inPlace = blocks.flatMap((block) => {
      const text = texts.get(block);
      texts.delete(block);
      return text ?? block;
    });
    return inPlace.concat([...texts.values()].flat());
  }

  async #read({ name, bytes, area = LARGEST_LOGO }: Picture): Promise<FoundBlock[]> {
    const leaveUnread = (why: string): FoundBlock[] => {
      if (area >= LARGEST_LOGO)
        this.report('unread-image', `The picture ${name} was not read, and may show text. ${why}`);
      return [];
    };
    if (!bytes) return leaveUnread('It is a vector drawing: export the file as PDF to read it.');
    try {
      return (await recognise(await bytes(), [0, 0, 1, 1], name, this)) ?? [];
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return leaveUnread(error.message);
    }
  }
}
