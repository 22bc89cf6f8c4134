import { markerOf, type Outline } from '../../flow/line.ts';
import { formatCount } from '../../office/counters.ts';
import { countedText, type WordFile } from './file.ts';

interface Level {
  start: number;
  style: string;
  /** Its outer levels are shown in digits, whatever their own style. */
  isLegal: boolean;
  /** The characters 0 to 8 stand for the counts of the levels. */
  pattern: string;
}

interface List {
  levels: Level[];
  /** All uses of one list share them. */
  counts: number[];
  /** The levels that this use starts anew with its first item. */
  restarts: Map<number, number>;
}

const STYLES = [
  'decimal',
  'upperRoman',
  'lowerRoman',
  'upperLetter',
  'lowerLetter',
  'ordinal',
  'cardinalText',
  'ordinalText',
];
const OTHER_STYLES: Partial<Record<number, string>> = { 22: 'decimalZero', 23: 'bullet', 255: 'none' };
const [LIST_LENGTH, LEVEL_LENGTH, USE_LENGTH] = [28, 28, 16];
const OVERRIDE = { start: 0x10, level: 0x20 };

/** Counts the items of a file's lists, whose numbers are not stored in its text. */
export class WordLists {
  readonly #uses: List[] = [];

  constructor(file: WordFile) {
    const [lists, uses] = [file.table('lists', true), file.table('listUses')];
    if (lists.length === 0 || uses.length === 0) return;
    const byId = new Map<number, Omit<List, 'restarts'>>();
    const listCount = lists.readUInt16LE(0);
    for (let index = 0, at = 2 + listCount * LIST_LENGTH; index < listCount; index++) {
      const list = lists.subarray(2 + index * LIST_LENGTH);
      const levels: Level[] = [];
      while (levels.length < (list.readUInt8(26) & 1 ? 1 : 9)) at = addLevel(lists, at, levels, levels.length);
      byId.set(list.readInt32LE(0), { levels, counts: [] });
    }

    const useCount = uses.readUInt32LE(0);
    for (let index = 0, at = 4 + useCount * USE_LENGTH; index < useCount; index++) {
      const use = uses.subarray(4 + index * USE_LENGTH);
      const { levels = [], counts = [] } = byId.get(use.readInt32LE(0)) ?? {};
      const own: List = { levels: [...levels], counts, restarts: new Map() };
      at += 4;
      for (let left = use.readUInt8(12); left > 0 && at + 8 <= uses.length; left--) {
        const [start, flags] = [uses.readInt32LE(at), uses.readUInt8(at + 4)];
        const depth = flags & 0xf;
        at = flags & OVERRIDE.level ? addLevel(uses, at + 8, own.levels, depth) : at + 8;
        if (flags & OVERRIDE.start) own.restarts.set(depth, flags & OVERRIDE.level ? own.levels[depth]!.start : start);
      }
      this.#uses.push(own);
    }
  }

  /** `use` counts from 1. Gives nothing for a paragraph that is in no list. */
  next(use: number, depth: number): Outline | undefined {
    const list = this.#uses[use - 1];
    const level = list?.levels[depth];
    if (!list || !level) return undefined;
    const { levels, counts, restarts } = list;
    const last = counts[depth];
    counts.length = depth;
    for (let outer = 0; outer < depth; outer++) counts[outer] ??= levels[outer]?.start ?? 1;
    counts[depth] = restarts.get(depth) ?? (last === undefined ? level.start : last + 1);
    restarts.delete(depth);
    if (level.style === 'bullet') return { depth };
    const shown = (at: number): string =>
      formatCount(counts[at] ?? 1, level.isLegal ? 'decimal' : (levels[at]?.style ?? ''));
    const label = [...level.pattern].map((each) => (each < '\t' ? shown(each.charCodeAt(0)) : each)).join('');
    return label.trim() ? { depth, marker: markerOf(label) } : undefined;
  }
}

/** Gives the offset after the level. */
function addLevel(table: Buffer, at: number, levels: Level[], depth: number): number {
  const { text, end } = countedText(table, at + LEVEL_LENGTH + table.readUInt8(at + 24) + table.readUInt8(at + 25));
  const number = table.readUInt8(at + 4);
  const style = STYLES[number] ?? OTHER_STYLES[number] ?? 'decimal';
  levels[depth] = { start: table.readInt32LE(at), style, isLegal: (table.readUInt8(at + 5) & 4) > 0, pattern: text };
  return end;
}
