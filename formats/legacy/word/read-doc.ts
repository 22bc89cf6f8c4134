import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { addressOf, isPageNumber } from '../../flow/fields.ts';
import { Line } from '../../flow/line.ts';
import { FlowReading } from '../../flow/reading.ts';
import { Story } from '../../flow/story.ts';
import { append } from '../../office/blocks.ts';
import { inFont } from '../../office/characters.ts';
import type { ReaderContext, ReadDocument } from '../../reader.ts';
import { withCompoundFile } from '../compound-file.ts';
import { readSummary } from '../summary.ts';
import { countedText, WordFile, type StoryName, type TableName } from './file.ts';
import { WordFormatting, type Run } from './formatting.ts';
import { WordLists } from './lists.ts';
import { WordObjects } from './objects.ts';

interface Stretch {
  start: number;
  end: number;
}

/** One flow of text while it is read. */
interface Flow {
  name: StoryName;
  line: Line;
  anchored: FoundBlock[];
  /** The fields that the text is in, outermost first. */
  fields: { instruction: string; hasResult: boolean }[];
}

const MARK = {
  picture: '\x01',
  cell: '\x07',
  shape: '\x08',
  fieldStart: '\x13',
  fieldResult: '\x14',
  fieldEnd: '\x15',
};
const SHOWN_AS: Partial<Record<string, string>> = { '\t': '\t', '\x0b': '\n', '\x0c': '\n', '\x0e': '\n', '\x1e': '-' };
/* eslint-disable no-control-regex */
const MARK_OR_TEXT = /[\0-\x1f]|[^\0-\x1f]+/g;
const PARAGRAPH = /[^\r\x07]*[\r\x07]|[^\r\x07]+/g;
/* eslint-enable no-control-regex */
const NOTES = [
  ['footnoteMarks', 'footnotes'],
  ['endnoteMarks', 'endnotes'],
] as const;
/** The margins start with the lines that set notes off. Each section then has these six. */
const MARGINS = ['header', 'header', 'footer', 'footer', 'header', 'footer'] as const;
const DEEPEST_FIELD = 100;

/** Tracked changes are read as accepted. */
export function readDoc(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  return withCompoundFile(bytes, async (file) => {
    const reading = new FlowReading(context);
    const text = new WordText(new WordFile(file), reading);
    const page = await reading.finishPage(null, () => text.readAll());
    const properties = { ...readSummary(file), trackedChanges: text.hasTrackedChanges || undefined };
    return { pages: [page], properties, issues: reading.issues };
  });
}

class WordText {
  hasTrackedChanges = false;
  readonly #file: WordFile;
  readonly #reading: FlowReading;
  readonly #formatting: WordFormatting;
  readonly #lists: WordLists;
  readonly #objects: WordObjects;
  /** By the position of their mark in the body. */
  readonly #notes = new Map<number, () => string>();
  readonly #unreadTextBoxes: Map<number, Stretch>;

  constructor(file: WordFile, reading: FlowReading) {
    this.#file = file;
    this.#reading = reading;
    this.#formatting = new WordFormatting(file);
    this.#lists = new WordLists(file);
    this.#objects = new WordObjects(file, reading);
    this.#unreadTextBoxes = new Map(this.#textBoxes('textBoxes').map((stretch, index) => [index + 1, stretch]));
    for (const [marks, name] of NOTES) {
      const { positions } = file.positions(marks, 2);
      this.#stretches(name, 0).forEach((stretch, index) => {
        if (index < positions.length - 1)
          this.#notes.set(positions[index]!, () => reading.addNote(this.#read(name, stretch)));
      });
    }
  }

  readAll(): FoundBlock[] {
    const body = this.#read('body', this.#file.story('body'));
    for (const stretch of this.#unreadTextBoxes.values()) append(body, this.#read('textBoxes', stretch));
    this.#stretches('margins', 0).forEach((stretch, index) => {
      if (index >= MARGINS.length)
        this.#reading.addMargin(MARGINS[index % MARGINS.length]!, this.#read('margins', stretch));
    });
    for (const stretch of this.#textBoxes('marginTextBoxes'))
      this.#reading.addMargin('header', this.#read('margins', stretch));
    this.#addComments();
    return body;
  }

  #addComments(): void {
    const names = this.#file.table('commenters');
    const authors: string[] = [];
    for (let at = 0; at + 2 <= names.length; at = countedText(names, at).end) authors.push(countedText(names, at).text);
    const stretches = this.#stretches('comments', 0);
    this.#file.positions('commentMarks', 30).items.forEach((mark, index) => {
      const stretch = stretches[index];
      if (stretch) this.#reading.addComment(authors[mark.readUInt16LE(20)], this.#read('comments', stretch));
    });
  }

  /** The last entry only closes the list. */
  #textBoxes(name: 'textBoxes' | 'marginTextBoxes'): Stretch[] {
    return this.#stretches(name, 22).slice(0, -1);
  }

  /** The notes, headers or text boxes of a story. They cannot overlap, even in a damaged file. */
  #stretches(name: StoryName & TableName, itemLength: number): Stretch[] {
    const story = this.#file.story(name);
    let start = story.start;
    return this.#file
      .positions(name, itemLength)
      .positions.slice(1)
      .map((end) => ({ start, end: (start = Math.min(Math.max(story.start + end, start), story.end)) }));
  }

  #read(name: StoryName, { start, end }: Stretch): FoundBlock[] {
    const story = new Story();
    const flow: Flow = { name, line: new Line(), anchored: [], fields: [] };
    for (const { 0: text, index } of this.#file.text.slice(start, end).matchAll(PARAGRAPH)) {
      const last = start + index + text.length - 1;
      const paragraph = this.#formatting.paragraphAt(last);
      let run: Run & { end: number } = { end: start + index };
      for (let at = run.end; at <= last; at = run.end) {
        run = this.#formatting.runAt(at, paragraph.style);
        this.#addRun(at, Math.min(run.end, last + 1), run, flow);
      }
      const endsCell = text.endsWith(MARK.cell) || paragraph.endsCell;
      // A paragraph whose mark is deleted or hidden runs on into the next.
      if ((run.isDeleted || run.isHidden) && !endsCell && last < end - 1) continue;
      const depth = endsCell ? Math.max(paragraph.tableDepth, 1) : paragraph.tableDepth;
      if (paragraph.endsRow && endsCell) {
        story.endRow(depth, paragraph.row);
        continue;
      }
      const blocks = flow.line.take({
        ...this.#lists.next(paragraph.list, paragraph.listDepth),
        level: paragraph.level,
      });
      story.add(blocks.concat(flow.anchored.splice(0)), depth);
      if (endsCell) story.endCell(depth);
    }
    return story.finish();
  }

  #addRun(start: number, end: number, run: Run, flow: Flow): void {
    this.hasTrackedChanges ||= !!(run.isDeleted || run.isInserted);
    const { fields } = flow;
    for (const { 0: text, index } of this.#file.text.slice(start, end).matchAll(MARK_OR_TEXT)) {
      const position = start + index;
      const field = fields.at(-1);
      if (text === MARK.fieldStart) {
        if (fields.length < DEEPEST_FIELD) fields.push({ instruction: '', hasResult: false });
      } else if (text === MARK.fieldEnd) {
        fields.pop();
      } else if (text === MARK.fieldResult) {
        if (field) field.hasResult = true;
      } else if (text === MARK.picture && run.isFormField) {
        // A link keeps data in the same way.
        const isChoice = /^\s*FORM(?:CHECKBOX|DROPDOWN)/.test(field?.instruction ?? '');
        if (isChoice && !run.isDeleted && !run.isHidden) flow.line.add(this.#objects.formFieldAt(run.dataAt ?? 0));
      } else if (fields.some(({ hasResult }) => !hasResult)) {
        if (field && !field.hasResult) field.instruction += text;
      } else if (run.isDeleted || run.isHidden) {
        if (text === MARK.shape)
          this.#objects.shapeAt(position, (number) => (this.#unreadTextBoxes.delete(number), []));
        if (!run.isDeleted && text >= ' ') this.#reading.hideText(text);
      } else if (flow.name !== 'margins' || !isPageNumber(field?.instruction ?? '')) {
        this.#addShown(
          text,
          position,
          { ...run, link: fields.flatMap((each) => addressOf(each.instruction) ?? [])[0] },
          flow,
        );
      }
    }
  }

  #addShown(text: string, position: number, run: Run, { name, line, anchored }: Flow): void {
    const note = name === 'body' && this.#notes.get(position);
    if (note) {
      line.add(note());
    } else if (text === MARK.picture && run.dataAt !== undefined) {
      append(anchored, this.#objects.pictureAt(run.dataAt));
    } else if (text === MARK.shape && name === 'body') {
      append(
        anchored,
        this.#objects.shapeAt(position, (number) => {
          const stretch = this.#unreadTextBoxes.get(number);
          this.#unreadTextBoxes.delete(number);
          return stretch ? this.#read('textBoxes', stretch) : [];
        }),
      );
    } else if (text < ' ') {
      line.add(SHOWN_AS[text] ?? '', run);
    } else {
      line.add(run.symbol?.repeat(text.length) ?? inFont(text, run.font, true), run);
    }
  }
}
