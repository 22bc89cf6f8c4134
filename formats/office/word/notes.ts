import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { labelled, withRole } from '../blocks.ts';
import { formatCount } from '../counters.ts';
import type { NoteType } from './mammoth.ts';

/** Word's defaults, which also keep the labels of the two apart. */
const COUNT_STYLES = { footnote: 'decimal', endnote: 'lowerRoman' };

/** The footnotes, endnotes and comments of a document, by id, and which of them have been referred to. */
export class Notes {
  readonly texts = { footnote: new Map<string, FoundBlock[]>(), endnote: new Map<string, FoundBlock[]>() };
  readonly comments = new Map<string, FoundBlock[]>();
  readonly #marks = { footnote: new Map<string, string>(), endnote: new Map<string, string>() };

  /** Markdown's mark for a note. Notes are counted in the order of their first reference. */
  mark(type: NoteType, id: string): string {
    const marks = this.#marks[type];
    if (!marks.has(id)) marks.set(id, `[^${formatCount(marks.size + 1, COUNT_STYLES[type])}]`);
    return marks.get(id)!;
  }

  takeComment(id: string): FoundBlock[] {
    const blocks = this.comments.get(id) ?? [];
    this.comments.delete(id);
    return blocks;
  }

  /** All notes, and the comments that nothing referred to. */
  rest(): FoundBlock[] {
    const notes = (['footnote', 'endnote'] as const).flatMap((type) => {
      for (const [id, blocks] of this.texts[type]) if (blocks.length > 0) this.mark(type, id);
      return [...this.#marks[type]].flatMap(([id, mark]) => labelled(`${mark}:`, this.texts[type].get(id) ?? []));
    });
    return [...withRole('footnote', notes), ...[...this.comments.values()].flat()];
  }
}
