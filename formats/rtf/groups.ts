import { Refusal } from '../../core/errors.ts';

export interface Word {
  word: string;
  value?: number;
}

export interface Group {
  /** Its first control word, which says what it is for. */
  name?: string;
  /** It starts with `\*`: a reader that does not know its name skips it. */
  isOptional: boolean;
  /** A string has one character for each byte, since its code page depends on the font. A buffer is binary data. */
  items: (string | Buffer | Word | Group)[];
}

const DEEPEST_NESTING = 500;
const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|[^\\{}]+/y;
const SYMBOLS: Partial<Record<string, string>> = { '\n': 'par', '\r': 'par', '\t': 'tab' };

/** The file's outermost group. `isWhole` is false if the file ends inside it. */
export function parseGroups(bytes: Buffer): { root: Group; isWhole: boolean } {
  const source = bytes.toString('latin1');
  const root: Group = { name: 'rtf', isOptional: false, items: [] };
  const open = [root];
  let hasEnded = false;
  const addText = (text: string): void => {
    const { items } = open.at(-1)!;
    const last = items.at(-1);
    if (typeof last === 'string') items[items.length - 1] = last + text;
    else if (text !== '') items.push(text);
  };

  TOKEN.lastIndex = source.indexOf('{') + 1;
  for (let token = TOKEN.exec(source); token; token = TOKEN.exec(source)) {
    const [text, word, digits, hex, symbol, brace] = token;
    const group = open.at(-1)!;
    if (brace === '{') {
      const inner: Group = { isOptional: false, items: [] };
      group.items.push(inner);
      if (open.push(inner) > DEEPEST_NESTING) throw nestedTooDeep();
    } else if (brace) {
      if (open.length > 1) open.pop();
      // Some programs close the outermost group too early, and the text goes on after it.
      else hasEnded = true;
      if (hasEnded && open.length === 1 && !source.includes('\\par', TOKEN.lastIndex)) break;
    } else if (word === 'bin') {
      const end = Math.min(TOKEN.lastIndex + Math.max(Number(digits ?? 0), 0), source.length);
      group.items.push(bytes.subarray(TOKEN.lastIndex, end));
      TOKEN.lastIndex = end;
    } else if (word) {
      if (group.items.length === 0) group.name = word;
      group.items.push(digits ? { word, value: Number(digits) } : { word });
    } else if (hex) {
      addText(String.fromCharCode(Number.parseInt(hex, 16)));
    } else if (symbol === '*') {
      group.isOptional ||= group.items.length === 0;
    } else if (symbol) {
      if ('\\{}'.includes(symbol)) addText(symbol);
      else group.items.push({ word: SYMBOLS[symbol] ?? symbol });
    } else {
      addText(text.replace(/[\r\n\0]+/g, ''));
    }
  }
  return { root, isWhole: hasEnded };
}

export function isGroup(item: Group['items'][number]): item is Group {
  return typeof item === 'object' && 'items' in item;
}

export function isWord(item: Group['items'][number]): item is Word {
  return typeof item === 'object' && 'word' in item;
}

/** The groups of a name at any depth. A match is not searched further. */
export function groupsNamed(group: Group | undefined, name: string): Group[] {
  return (group?.items ?? [])
    .filter(isGroup)
    .flatMap((inner) => (inner.name === name ? inner : groupsNamed(inner, name)));
}

/** The number of a control word in the group itself. A word without a number has 1. */
export function valueOf(group: Group | undefined, name: string): number | undefined {
  const found = group?.items.find((item): item is Word => isWord(item) && item.word === name);
  return found && (found.value ?? 1);
}

/** The text in the group itself, not decoded. */
export function rawTextOf(group: Group | undefined): string {
  return group?.items.filter((item) => typeof item === 'string').join('') ?? '';
}

function nestedTooDeep(): Refusal {
  return new Refusal(
    'nested-too-deep',
    `The RTF file is nested more than ${DEEPEST_NESTING} levels deep. Save it as .docx or PDF.`,
  );
}
