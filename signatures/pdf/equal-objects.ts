import { PDFArray, PDFDict, PDFRawStream, type PDFObject } from '@cantoo/pdf-lib';
import { bytesOf, entry, itemsOf, nameOf, numberOf } from './objects.ts';

/** Links that lead out of an object to the rest of the document, and entries that show nothing. */
const IGNORED_KEYS = new Set(['Parent', 'P', 'Length', 'StructParent', 'StructParents']);

type Pair = [before: PDFObject | undefined, after: PDFObject | undefined];

/** Whether the objects of two revisions are alike, with all that they refer to. */
export function allEqual(before: (PDFObject | undefined)[], after: (PDFObject | undefined)[]): boolean {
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
