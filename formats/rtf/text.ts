import type { FoundBlock } from '../../layout/found-blocks.ts';
import { EMPTY, TICKED } from '../check-boxes.ts';
import { inCodePage } from '../flow/code-pages.ts';
import { addressOf, isPageNumber } from '../flow/fields.ts';
import { Line, markerOf, type Look } from '../flow/line.ts';
import type { FlowReading } from '../flow/reading.ts';
import { Story, type RowShape } from '../flow/story.ts';
import { append, plainText } from '../office/blocks.ts';
import { inFont } from '../office/characters.ts';
import { groupsNamed, isGroup, isWord, rawTextOf, valueOf, type Group, type Word } from './groups.ts';
import type { Header } from './header.ts';

/** What the texts of one file share. */
export interface RtfFile {
  header: Header;
  reading: FlowReading;
  pictureCount: number;
  trackedChanges?: true;
}

/** A group starts with the state of the one around it, and its changes end with it. */
interface State extends Look {
  font: number;
  /** How many characters follow a Unicode one, for readers that do not know it. */
  substitutes: number;
  isHidden?: boolean;
  isDeleted?: boolean;
  tableDepth: number;
  level?: number;
  listDepth?: number;
}

const CHARACTERS = new Map(
  Object.entries({
    tab: '\t',
    line: '\n',
    emdash: '—',
    endash: '–',
    emspace: ' ',
    enspace: ' ',
    qmspace: ' ',
    bullet: '•',
    lquote: '‘',
    rquote: '’',
    ldblquote: '“',
    rdblquote: '”',
    zwj: '\u200d',
    zwnj: '\u200c',
    '~': ' ',
    _: '-',
  }),
);
/** Groups that hold no text of the page, although they lack the mark that says so. */
const SKIPPED =
  /^(?:fonttbl|colortbl|stylesheet|info|listtable|listoverridetable|revtbl|filetbl|nonshppict|nonesttables|shprslt|sp|xe|tc|pn|pntxt[ab]|a?ftn(?:sepc?|cn)|template|fldinst|objdata)$/;
const READ_ALTHOUGH_OPTIONAL = /^(?:shpinst|shppict|nesttableprops|do|ud|mmath|moMath(?:Para)?)$/;
const SQUARE_TWIPS_PER_INCH = 1440 ** 2;
/** A form field's result that stands for its default. */
const UNSET = 25;

/** One flow of text: the body, a header, a note or a text box. */
export class RtfText {
  readonly #file: RtfFile;
  readonly #isMargin: boolean;
  readonly #story = new Story();
  readonly #line = new Line();
  /** Text boxes and pictures follow the paragraph that they are anchored in. */
  #anchored: FoundBlock[] = [];
  #listLabel: string | undefined;
  #commenter: string | undefined;
  #toSkip = 0;
  /** By the depth of their table. A row that states none has that of the row before it. */
  readonly #shapes: RowShape[] = [];
  #shapeDepth = 1;
  #nextCell: Omit<RowShape['cells'][number], 'right'> = {};

  constructor(file: RtfFile, isMargin = false) {
    this.#file = file;
    this.#isMargin = isMargin;
  }

  read(group: Group, outer?: State): FoundBlock[] {
    const { font = this.#file.header.defaultFont, substitutes = 1 } = outer ?? {};
    const state: State = { font, substitutes, tableDepth: 0 };
    this.#readItems(group, state);
    this.#endParagraph(state);
    return this.#story.finish();
  }

  #readItems({ items }: Group, state: State): void {
    for (const item of items) {
      if (typeof item === 'string') {
        const skipped = Math.min(this.#toSkip, item.length);
        this.#toSkip -= skipped;
        this.#write(this.#decoded(item.slice(skipped), state), state);
      } else if (isWord(item)) {
        if (this.#toSkip > 0 && CHARACTERS.has(item.word)) this.#toSkip--;
        else this.#obey(item, state);
      } else if (isGroup(item)) {
        this.#toSkip = 0;
        this.#readGroup(item, { ...state });
        this.#toSkip = 0;
      }
    }
  }

  #readGroup(group: Group, state: State): void {
    const { name = '' } = group;
    const { reading } = this.#file;
    const isShown = !state.isHidden && !state.isDeleted;
    const apart = (isMargin = this.#isMargin): FoundBlock[] => new RtfText(this.#file, isMargin).read(group, state);
    if (/^(?:head|foot)er[lrf]?$/.test(name)) {
      reading.addMargin(name.startsWith('h') ? 'header' : 'footer', apart(true));
    } else if (name === 'footnote') {
      if (isShown) this.#line.add(reading.addNote(apart()));
    } else if (name === 'atnauthor') {
      this.#commenter = plainText(apart());
    } else if (name === 'annotation') {
      reading.addComment(this.#commenter, apart());
    } else if (name === 'listtext' || name === 'pntext') {
      this.#listLabel = plainText(apart());
    } else if (name === 'shptxt' || name === 'dptxbxtext') {
      if (isShown) append(this.#anchored, apart());
    } else if (name === 'pict') {
      if (isShown) this.#addPicture(group);
    } else if (name === 'sp' && rawTextOf(groupsNamed(group, 'sn')[0]) === 'pib') {
      if (isShown) for (const picture of groupsNamed(group, 'pict')) this.#addPicture(picture);
    } else if (name === 'field') {
      this.#readField(group, state);
    } else if (name === 'upr') {
      for (const unicode of groupsNamed(group, 'ud')) this.#readItems(unicode, state);
    } else if (group.isOptional ? READ_ALTHOUGH_OPTIONAL.test(name) : !SKIPPED.test(name)) {
      this.#readItems(group, state);
    }
  }

  #readField(field: Group, state: State): void {
    const instruction = groupsNamed(field, 'fldinst').slice(0, 1).map(instructionOf).join('');
    if (this.#isMargin && isPageNumber(instruction)) return;
    const [form] = groupsNamed(field, 'formfield');
    const settings = form && {
      ...form,
      items: form.items.flatMap((item) => (isGroup(item) ? [item, ...item.items] : item)),
    };
    const stated = valueOf(settings, 'ffres') ?? UNSET;
    const choice = stated === UNSET ? (valueOf(settings, 'ffdefres') ?? 0) : stated;
    if (/^\s*FORMCHECKBOX/.test(instruction)) return this.#write(choice ? TICKED : EMPTY, state);
    const entry = /^\s*FORMDROPDOWN/.test(instruction) && groupsNamed(form, 'ffl')[choice];
    if (entry) return this.#readItems(entry, state);
    const [, code, font] = /^\s*SYMBOL (\d{1,3}) .*?\\f "([^"]+)"/.exec(instruction) ?? [];
    if (code) return this.#write(inFont(String.fromCharCode(Number(code)), font), state);
    this.#readItems(field, { ...state, link: addressOf(instruction) ?? state.link });
  }

  #addPicture(picture: Group): void {
    const size = (goal: string, scale: string): number =>
      ((valueOf(picture, goal) ?? 0) * (valueOf(picture, scale) ?? 100)) / 100;
    const hasPixels = valueOf(picture, 'pngblip') ?? valueOf(picture, 'jpegblip');
    const bytes = (): Buffer =>
      picture.items.find((item) => Buffer.isBuffer(item)) ?? Buffer.from(rawTextOf(picture).replace(/\s/g, ''), 'hex');
    const area = (size('picwgoal', 'picscalex') * size('pichgoal', 'picscaley')) / SQUARE_TWIPS_PER_INCH;
    const name = String(++this.#file.pictureCount);
    append(this.#anchored, this.#file.reading.addPicture({ name, area, bytes: hasPixels ? bytes : undefined }));
  }

  #obey({ word, value }: Word, state: State): void {
    const character = CHARACTERS.get(word);
    if (character) return this.#write(character, state);
    const isOn = value !== 0;
    switch (word) {
      case 'u':
        this.#write(inFont(String.fromCharCode(value ?? 0), this.#fontOf(state)?.name, true), state);
        this.#toSkip = state.substitutes;
        return;
      case 'uc':
        state.substitutes = value ?? 1;
        return;
      case 'f':
        state.font = value ?? 0;
        return;
      case 'plain':
        state.font = this.#file.header.defaultFont;
        state.isHidden = state.isDeleted = state.struck = state.raised = false;
        return;
      case 'v':
        state.isHidden = isOn;
        return;
      case 'deleted':
      case 'revised':
        if (word === 'deleted') state.isDeleted = isOn;
        if (isOn) this.#file.trackedChanges = true;
        return;
      case 'strike':
      case 'striked':
        state.struck = isOn;
        return;
      case 'super':
      case 'sub':
      case 'nosupersub':
        state.raised = word === 'super' && isOn;
        return;
      case 'pard':
        state.tableDepth = 0;
        state.level = state.listDepth = undefined;
        return;
      case 's':
        state.level = this.#file.header.headingLevels.get(value ?? 0);
        return;
      case 'outlinelevel':
        state.level = (value ?? 0) < 9 ? Math.max(value ?? 0, 0) + 1 : undefined;
        return;
      case 'ilvl':
        state.listDepth = Math.min(Math.max(value ?? 0, 0), 8);
        return;
      case 'par':
      case 'sect':
      case 'page':
        if (!state.isDeleted && !state.isHidden) this.#endParagraph(state);
        return;
      default:
        this.#obeyInTable(word, value ?? 0, state);
    }
  }

  #obeyInTable(word: string, value: number, state: State): void {
    const nestedDepth = Math.max(state.tableDepth, 2);
    const shapeAt = (depth: number): RowShape => (this.#shapes[depth] ??= { cells: [], isHeader: false });
    switch (word) {
      case 'intbl':
        state.tableDepth ||= 1;
        return;
      case 'itap':
        state.tableDepth = value;
        return;
      case 'nesttableprops':
        this.#shapeDepth = 2;
        return;
      case 'trowd':
        this.#shapes[this.#shapeDepth] = { cells: [], isHeader: false };
        return;
      case 'trhdr':
        shapeAt(this.#shapeDepth).isHeader = true;
        return;
      case 'clmrg':
      case 'clvmrg':
        this.#nextCell[word === 'clmrg' ? 'joinsLeft' : 'joinsAbove'] = true;
        return;
      case 'cellx':
        shapeAt(this.#shapeDepth).cells.push({ ...this.#nextCell, right: value });
        this.#nextCell = {};
        return;
      case 'cell':
      case 'nestcell': {
        const tableDepth = word === 'cell' ? 1 : nestedDepth;
        this.#endParagraph({ ...state, tableDepth });
        return this.#story.endCell(tableDepth);
      }
      case 'row':
        return this.#story.endRow(1, shapeAt(1));
      case 'nestrow':
        this.#shapeDepth = 1;
        return this.#story.endRow(nestedDepth, shapeAt(2));
    }
  }

  #write(text: string, state: State): void {
    if (state.isDeleted) return;
    if (state.isHidden) this.#file.reading.hideText(text);
    else this.#line.add(text, state);
  }

  #decoded(raw: string, state: State): string {
    const font = this.#fontOf(state);
    const symbols = inFont(raw, font?.name);
    if (symbols !== raw || !/[\x80-\xff]/.test(raw)) return symbols;
    return inCodePage(Buffer.from(raw, 'latin1'), font?.codePage ?? this.#file.header.codePage);
  }

  #fontOf({ font }: State): ReturnType<Header['fonts']['get']> {
    return this.#file.header.fonts.get(font);
  }

  #endParagraph({ level, listDepth = 0, tableDepth }: State): void {
    const label = this.#listLabel;
    const blocks = this.#line.take({
      level,
      ...(label !== undefined && { depth: listDepth, marker: markerOf(label) }),
    });
    this.#story.add(blocks.concat(this.#anchored), tableDepth);
    this.#anchored = [];
    this.#listLabel = undefined;
  }
}

function instructionOf({ items }: Group): string {
  return items
    .map((item) => (typeof item === 'string' ? item : isGroup(item) && !item.isOptional ? instructionOf(item) : ''))
    .join('');
}
