import { PDFArray, PDFDict, PDFRawStream, type PDFObject } from '@cantoo/pdf-lib';
import type { LaterChanges } from '../../core/signature-report.ts';
import { isSignatureField } from './fields.ts';
import { bytesOf, entry, inherited, itemsOf, nameOf, numberOf, streamBytes } from './objects.ts';
import { annotationsOf, type Revision } from './revision.ts';

const MAX_WRAPPER_BYTES = 32;
const PAGE_LOOK = ['Resources', 'MediaBox', 'CropBox', 'Rotate', 'UserUnit'];
/** Links that lead out of an object to the rest of the document, and entries that show nothing. */
const IGNORED_KEYS = new Set(['Parent', 'P', 'Length', 'StructParent', 'StructParents']);

type Pair = [before: PDFObject | undefined, after: PDFObject | undefined];

/** Compares what a viewer shows of a signed revision with what it shows now. */
export function laterChanges(signed: Revision, current: Revision): LaterChanges {
  if (!allEqual(pageLooks(signed), pageLooks(current))) return 'pages';
  return allEqual(annotationLooks(signed), annotationLooks(current)) ? 'signatures' : 'annotations';
}

function pageLooks({ catalog, pages }: Revision): (PDFObject | undefined)[] {
  // Optional content decides which layers of a page are shown.
  return [
    entry(catalog, 'OCProperties'),
    ...pages.flatMap((page) => [page, ...drawnContent(page), ...PAGE_LOOK.map((key) => inherited(page, key))]),
  ];
}

/** Signing tools often put a page's content between a save and a restore of the graphics state, which shows nothing. */
function drawnContent(page: PDFDict): (PDFObject | undefined)[] {
  const contents = entry(page, 'Contents');
  const streams = contents instanceof PDFArray ? itemsOf(contents) : [contents];
  let wraps = 0;
  while (holdsOnly(streams[wraps], 'q') && holdsOnly(streams.at(-1 - wraps), 'Q')) wraps++;
  return streams.slice(wraps, streams.length - wraps);
}

function holdsOnly(stream: PDFObject | undefined, operator: string): boolean {
  const isShort = stream instanceof PDFRawStream && stream.contents.length <= MAX_WRAPPER_BYTES;
  return isShort && streamBytes(stream)?.toString('latin1').trim() === operator;
}

function annotationLooks({ pages }: Revision): (PDFObject | undefined)[] {
  return pages.flatMap((page) => [
    page,
    ...annotationsOf(page)
      .filter((annotation) => !isSignatureField(annotation))
      .flatMap((annotation) => [annotation, inherited(annotation, 'V')]),
  ]);
}

function allEqual(before: (PDFObject | undefined)[], after: (PDFObject | undefined)[]): boolean {
  if (before.length !== after.length) return false;
  const pending = before.map((object, index): Pair => [object, after[index]]);
  const compared = new Map<PDFObject | undefined, Set<PDFObject | undefined>>();
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const partners = compared.get(pair[0]) ?? new Set();
    if (partners.has(pair[1])) continue;
    compared.set(pair[0], partners.add(pair[1]));

    const children = childrenIfAlike(pair);
    if (!children) return false;
    for (const child of children) pending.push(child);
  }
  return true;
}

/** What is left to compare, or nothing if the two objects differ in themselves. */
function childrenIfAlike([before, after]: Pair): Pair[] | undefined {
  if (before instanceof PDFRawStream && after instanceof PDFRawStream) {
    return Buffer.compare(before.contents, after.contents) === 0 ? [[before.dict, after.dict]] : undefined;
  }
  if (before instanceof PDFArray && after instanceof PDFArray) {
    if (before.size() !== after.size()) return undefined;
    return itemsOf(before).map((item, index) => [item, after.lookup(index)]);
  }
  if (before instanceof PDFDict && after instanceof PDFDict) {
    // Pages are compared by their looks, not as the targets of links.
    if (isPage(before) && isPage(after)) return [];
    return [...new Set([...before.keys(), ...after.keys()])]
      .filter((key) => !IGNORED_KEYS.has(key.decodeText()))
      .map((key) => [before.lookup(key), after.lookup(key)]);
  }
  if (before === undefined && after instanceof PDFDict && after.keys().length === 0) return [];
  // pdf-lib keeps one object for each name and truth value.
  const text = bytesOf(after);
  return before === after || numberOf(before) === numberOf(after) || (text && bytesOf(before)?.equals(text))
    ? []
    : undefined;
}

function isPage(dict: PDFDict): boolean {
  return nameOf(entry(dict, 'Type')) === 'Page';
}
