import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append } from '../blocks.ts';
import { readFigures } from '../drawing/figures.ts';
import { takeLinks } from '../links.ts';
import { continuesMerge } from '../merges.ts';
import { addMissedText, storedTexts, type StoredText } from '../missed-text.ts';
import type { OfficeReading } from '../reading.ts';
import { descendants, type XmlElement } from '../xml.ts';
import { makeAsDisplayed, type Findings } from './as-displayed.ts';
import type { Background } from './backgrounds.ts';
import { finishTables } from './finish-tables.ts';
import { readWithMammoth } from './mammoth.ts';
import type { Notes } from './notes.ts';
import { ListCounter, type Lists } from './numbering.ts';
import { Simplifier, type ParagraphRole } from './simplify.ts';
import type { Styles } from './styles.ts';
import { toBlocks, withCodeJoined } from './to-blocks.ts';

/** What the stories of one document share. */
export interface WordDocument {
  reading: OfficeReading;
  styles: Styles;
  lists: Lists;
  notes: Notes;
  findings: Findings;
  /** That of the pages. */
  background: Background;
}

/** mammoth needs some hundred times the size of its XML in memory, so it gets a story in batches. */
interface Batch {
  xml: string;
  storedTexts: StoredText[];
  /** How many anchors the story has up to the batch's end. */
  anchorCount: number;
  /** It starts with more rows of the table that the one before ends with. */
  continuesTable: boolean;
}

const BATCH_LENGTH = 50_000;
const ROWS_PER_BATCH = 200;

/** A flow of paragraphs and tables: the body, a header, a note or a comment. */
export class Story {
  readonly #document: WordDocument;
  readonly #part: string;
  readonly #simplifier: Simplifier;
  readonly #batches: Batch[] = [];
  #longTable: XmlElement | undefined;

  constructor(document: WordDocument, part: string) {
    this.#document = document;
    this.#part = part;
    this.#simplifier = new Simplifier(document.styles, new ListCounter(document.lists));
  }

  static read(document: WordDocument, part: string, container: XmlElement): Promise<FoundBlock[]> {
    const story = new Story(document, part);
    for (const element of container.children) story.add(element);
    return story.blocks();
  }

  /** Takes the next paragraph, table or other block. */
  add(element: XmlElement): void {
    const holder: XmlElement = { name: '', attributes: {}, children: [element], text: '' };
    makeAsDisplayed(holder, this.#document);
    const continuesTable = element === this.#longTable;
    let batch = this.#batches.at(-1);
    if (!batch || continuesTable || (batch.xml.length > BATCH_LENGTH && !this.#simplifier.runsOn)) {
      this.#batches.push((batch = { xml: '', storedTexts: [], anchorCount: 0, continuesTable }));
    }
    batch.xml += this.#simplifier.simplify(holder);
    batch.anchorCount = this.#simplifier.anchors.length;
    append(batch.storedTexts, storedTexts(holder));
  }

  /** Takes the rows that a table has so far, if they are many and no merge joins them to the next. */
  addRowsBefore(next: XmlElement, table: XmlElement): void {
    if (table.children.length < ROWS_PER_BATCH) return;
    if (descendants(next, 'w:tc').some((cell) => continuesMerge(cell, 'w:vMerge'))) return;
    this.add(table);
    this.#longTable = table;
    table.children = [];
  }

  async blocks(): Promise<FoundBlock[]> {
    const { reading, notes } = this.#document;
    const drafts: FoundBlock[] = [];
    let anchorCount = 0;
    for (let batch = this.#batches.shift(); batch; batch = this.#batches.shift()) {
      const anchors = await this.#resolveAnchors(anchorCount, batch.anchorCount);
      anchorCount = batch.anchorCount;
      const { nodes, warnings } = await readWithMammoth(
        batch.xml + (this.#batches.length ? '' : this.#simplifier.close()),
      );
      for (const warning of warnings) reading.report('unread-part', `${this.#part}: ${warning}.`);
      const read = takeLinks(toBlocks(nodes, { anchors, notes }), await reading.office.relationships(this.#part));
      const blocks = addMissedText(read, batch.storedTexts, this.#part, reading);
      if (batch.continuesTable) joinRows(drafts, blocks);
      append(drafts, blocks);
      reading.context.progress();
    }
    return finishTables(withCodeJoined(drafts));
  }

  async #resolveAnchors(from: number, to: number): Promise<Map<string, ParagraphRole | FoundBlock[]>> {
    const resolved = new Map<string, ParagraphRole | FoundBlock[]>();
    for (let index = from; index < to; index++) {
      const anchor = this.#simplifier.anchors[index]!;
      const value =
        'role' in anchor ? anchor.role : await readFigures([anchor.figure], this.#part, this.#document.reading);
      resolved.set(String(index), value);
    }
    return resolved;
  }
}

/** Moves the table that `later` starts with onto the last one of `earlier`. */
function joinRows(earlier: readonly FoundBlock[], later: FoundBlock[]): void {
  const [start, rest] = [earlier.findLast(({ kind }) => kind === 'table'), later[0]];
  if (start?.kind !== 'table' || rest?.kind !== 'table') return;
  later.shift();
  const { cells } = start.table;
  const rowCount = cells.slice(-ROWS_PER_BATCH).reduce((count, cell) => Math.max(count, cell.row + cell.rowSpan), 0);
  for (const cell of rest.table.cells) cells.push({ ...cell, row: cell.row + rowCount });
  append((start.links ??= []), rest.links);
  append((start.nested ??= []), rest.nested);
}
