import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { Line } from '../../flow/line.ts';
import { append } from '../../office/blocks.ts';
import type { DrawingRecord } from '../drawing.ts';

export const TEXT = { start: 0xf9f, wide: 0xfa0, narrow: 0xfa8, styles: 0xfa1 };
/** Slide numbers, dates, headers and footers. Each leaves an asterisk in the text. */
const FIELDS = new Set([0xfd8, 0xff7, 0xff8, 0xff9, 0xffa, 0x1015]);
const TITLES = new Set([0, 6]);
/** The kinds of text that have bullets unless they say otherwise. */
const BODIES = new Set([1, 7, 8]);
/** The masks of a paragraph's optional fields of two bytes, after its bullet flags and before its tab stops. */
const BEFORE_TABS = [0x80, 0x10, 0x40, 0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000];
const AFTER_TABS = [0x10000, 0xe0000, 0x200000];
const PARAGRAPH_MASK = { hasBullet: 1, bulletFlags: 0xf, bulletColour: 0x20, tabs: 0x100000 };
const BEFORE_COLOUR = [0xffff, 0x10000, 0x200000, 0x400000, 0x800000, 0x20000];
const RUN_MASK = { colour: 0x40000, position: 0x80000 };

interface Styles {
  /** Each ends before its `end`. */
  paragraphs: { end: number; depth: number; hasBullet?: boolean }[];
  raised: { start: number; end: number }[];
}

/** `records` are those of one text, from its start. */
export function readText(records: readonly DrawingRecord[]): { isTitle: boolean; blocks: FoundBlock[] } {
  const dataOf = (type: number): Buffer | undefined => records.find((record) => record.type === type)?.data;
  const kind = dataOf(TEXT.start)?.[0] ?? -1;
  const text = dataOf(TEXT.wide)?.toString('utf16le') ?? dataOf(TEXT.narrow)?.toString('latin1') ?? '';
  const fields = new Set(records.filter(({ type }) => FIELDS.has(type)).map(({ data }) => data.readUInt32LE(0)));
  const { paragraphs, raised } = stylesIn(dataOf(TEXT.styles) ?? Buffer.alloc(0), text.length);

  const blocks: FoundBlock[] = [];
  const line = new Line();
  for (let at = 0, paragraph = 0, run = 0; at <= text.length; at++) {
    while ((paragraphs[paragraph]?.end ?? Infinity) <= at) paragraph++;
    while ((raised[run]?.end ?? Infinity) <= at) run++;
    const character = text[at] ?? '\r';
    if (character === '\r') {
      const { depth = 0, hasBullet = BODIES.has(kind) } = paragraphs[paragraph] ?? {};
      append(blocks, line.take(hasBullet ? { depth } : {}));
    } else if (!fields.has(at)) {
      line.add(character === '\v' ? '\n' : character, { raised: (raised[run]?.start ?? Infinity) <= at });
    }
  }
  return { isTitle: TITLES.has(kind), blocks };
}

function stylesIn(data: Buffer, length: number): Styles {
  const styles: Styles = { paragraphs: [], raised: [] };
  const sizeOf = (fields: readonly number[], mask: number): number => 2 * fields.filter((field) => mask & field).length;
  const shortAt = (offset: number): number => (offset + 2 <= data.length ? data.readInt16LE(offset) : 0);
  let at = 0;
  for (let end = 0; end <= length && at + 10 <= data.length;) {
    end += data.readUInt32LE(at);
    const [depth, mask] = [Math.min(data.readUInt16LE(at + 4), 8), data.readUInt32LE(at + 6)];
    at += 10;
    styles.paragraphs.push({
      end,
      depth,
      hasBullet: mask & PARAGRAPH_MASK.hasBullet ? (shortAt(at) & 1) > 0 : undefined,
    });
    at += sizeOf([PARAGRAPH_MASK.bulletFlags, ...BEFORE_TABS], mask) + (mask & PARAGRAPH_MASK.bulletColour ? 4 : 0);
    if (mask & PARAGRAPH_MASK.tabs) at += 2 + 4 * Math.abs(shortAt(at));
    at += sizeOf(AFTER_TABS, mask);
  }
  for (let start = 0; start <= length && at + 8 <= data.length;) {
    const [end, mask] = [start + data.readUInt32LE(at), data.readUInt32LE(at + 4)];
    at += 8 + sizeOf(BEFORE_COLOUR, mask) + (mask & RUN_MASK.colour ? 4 : 0);
    if (mask & RUN_MASK.position && shortAt(at) > 0) styles.raised.push({ start, end });
    at += sizeOf([RUN_MASK.position], mask);
    start = end;
  }
  return styles;
}
