import { PDFArray, PDFDict, PDFRawStream, type PDFName, type PDFObject } from '@cantoo/pdf-lib';
import { bytesOf, entry, itemsOf, nameOf, numberOf } from './objects.ts';

/** In an annotation, a field or a structure element, they lead out to the rest of the document. */
const LINKS_OUT = new Set(['Parent', 'P']);
const UNSEEN_NUMBERS = new Set(['Length', 'StructParent', 'StructParents']);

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
      .filter((key) => mayShow(key, before) || mayShow(key, after))
      .map((key) => [before.lookup(key), after.lookup(key)]);
  }
  if (before === undefined && after instanceof PDFDict && after.keys().length === 0) return [];
  // pdf-lib keeps one object for each name and truth value.
  const text = bytesOf(after);
  return before === after || numberOf(before) === numberOf(after) || (text && bytesOf(before)?.equals(text))
    ? []
    : undefined;
}

/** The key alone does not tell: a font or a picture can have any name, and `P` also says when a layer is shown. */
function mayShow(key: PDFName, dict: PDFDict): boolean {
  const value = dict.lookup(key);
  if (UNSEEN_NUMBERS.has(key.decodeText())) return value !== undefined && Number.isNaN(numberOf(value));
  const hasParent = entry(dict, 'Rect') instanceof PDFArray || bytesOf(entry(dict, 'T')) || nameOf(entry(dict, 'S'));
  return !(hasParent && LINKS_OUT.has(key.decodeText()));
}

function isPage(dict: PDFDict): boolean {
  return nameOf(entry(dict, 'Type')) === 'Page';
}
