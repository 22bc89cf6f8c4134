import { UsageError } from './errors.ts';

/** Each range holds both of its ends. One without a last page goes on to the end of the file. */
export type PageRanges = { first: number; last?: number }[];

const RANGE = /^(\d+)(?:\s*(-)\s*(\d+)?)?$/;

/** Reads a list as a print dialog takes it, such as `1-3,7,10-`. */
export function parsePageRanges(text: string): PageRanges {
  return text.split(',').map((part) => {
    const [, from, dash, to = dash ? undefined : from] = RANGE.exec(part.trim()) ?? [];
    const [first, last] = [Number(from), to === undefined ? undefined : Number(to)];
    if (first >= 1 && (last ?? first) >= first) return { first, last };
    throw new UsageError(`"${part}" is not a range of pages. Pages count from 1, and are written like 1-3,7,10-.`);
  });
}

/** Without ranges, every page is picked. A file that has no pages counts as page 1. */
export function isPicked(number: number | null, ranges: PageRanges | undefined): boolean {
  const page = number ?? 1;
  return !ranges || ranges.some(({ first, last = Infinity }) => page >= first && page <= last);
}
