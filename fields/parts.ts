// Which fields a part of a file is read for.
import type { ShownClasses } from '../core/classification.ts';
import type { DocumentProperties, FileType } from '../core/extraction.ts';
import { TRADE_KINDS, type PartKind } from '../core/fields.ts';
import type { Page } from '../core/page-model.ts';

/** One document of a file. Without page numbers it is the whole file. */
export interface Part {
  part: number;
  firstPage?: number | null;
  lastPage?: number | null;
  /** Empty when the classifier was unsure. */
  classes: string[];
  /** How sure its class is. A person's has 1. */
  score?: number;
  /** The words that a language model has quoted from it, by field. */
  quotes?: Record<string, string>;
}

const CONTRACTS = ['contract', 'lease', 'amendment'];

export const pagesOf = <Each extends Pick<Page, 'number'>>(
  { firstPage, lastPage }: Part,
  pages: readonly Each[],
): Each[] =>
  pages.filter(({ number }) => number === null || (number >= (firstPage ?? 0) && number <= (lastPage ?? Infinity)));

export function kindOfClasses(classes: readonly string[]): PartKind {
  return (
    TRADE_KINDS.findLast((kind) => classes.includes(kind)) ??
    (classes.some((name) => CONTRACTS.includes(name)) ? 'contract' : 'other')
  );
}

/** A file has no classes if the classification is switched off. */
export function partsOf({ classes, score, parts }: ShownClasses = { classes: [], score: 0, parts: [] }): Part[] {
  if (parts.length <= 1) return [{ part: 1, classes, score }];
  return parts.map(({ part, firstPage, lastPage, class: name, score }) => ({
    part,
    score,
    firstPage,
    lastPage,
    classes: name ? [name] : [],
  }));
}

/** Only then are the file's bytes needed. */
export const mayHoldExactData = (fileType: FileType, { form, members }: DocumentProperties): boolean =>
  fileType === 'XML' || (fileType === 'PDF' && Boolean(form || members));
