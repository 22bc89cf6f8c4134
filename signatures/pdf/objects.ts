// pdf-lib's typed look-ups throw on a wrong type. Here a wrong type counts as absent, so one bad entry loses no more.
import {
  decodePDFRawStream,
  PDFArray,
  PDFDict,
  PDFHexString,
  PDFName,
  PDFNumber,
  PDFRawStream,
  PDFString,
  type PDFObject,
} from '@cantoo/pdf-lib';

const MAX_TREE_DEPTH = 64;
/** Enough for a certificate. */
const MAX_STREAM_BYTES = 64 * 1024;

export function entry(dict: PDFObject | undefined, key: string): PDFObject | undefined {
  return dict instanceof PDFDict ? dict.lookup(PDFName.of(key)) : undefined;
}

/** The node, then its parents. */
export function lineage(node: PDFDict): PDFDict[] {
  const nodes: PDFDict[] = [];
  for (let at: unknown = node; at instanceof PDFDict && nodes.length < MAX_TREE_DEPTH; at = entry(at, 'Parent')) {
    nodes.push(at);
  }
  return nodes;
}

export function inherited(node: PDFDict, key: string): PDFObject | undefined {
  return lineage(node)
    .map((ancestor) => entry(ancestor, key))
    .find(Boolean);
}

/** The nodes of a tree of `Kids` in document order, each once even if the tree has a cycle. */
export function treeNodes(roots: PDFDict[]): PDFDict[] {
  const seen = new Set<PDFDict>();
  const stack = roots.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (seen.has(node)) continue;
    seen.add(node);
    for (const kid of dictsOf(entry(node, 'Kids')).reverse()) stack.push(kid);
  }
  return [...seen];
}

export function itemsOf(array: PDFObject | undefined): (PDFObject | undefined)[] {
  return array instanceof PDFArray ? array.asArray().map((_, index) => array.lookup(index)) : [];
}

export function dictsOf(array: PDFObject | undefined): PDFDict[] {
  return itemsOf(array).filter((item) => item instanceof PDFDict);
}

export function numberOf(object: PDFObject | undefined): number {
  return object instanceof PDFNumber ? object.asNumber() : NaN;
}

export function nameOf(object: PDFObject | undefined): string | undefined {
  return object instanceof PDFName ? object.decodeText() : undefined;
}

export function textOf(object: PDFObject | undefined): string | undefined {
  return isString(object) ? object.decodeText() : undefined;
}

export function bytesOf(object: PDFObject | undefined): Buffer | undefined {
  return isString(object) ? Buffer.from(object.asBytes()) : undefined;
}

/** Nothing for a stream that is long or cannot be decoded. */
export function streamBytes(object: PDFObject | undefined, limit = MAX_STREAM_BYTES): Buffer | undefined {
  if (!(object instanceof PDFRawStream)) return undefined;
  try {
    const bytes = decodePDFRawStream(object).getBytes(limit);
    return bytes.length < limit ? Buffer.from(bytes) : undefined;
  } catch {
    return undefined;
  }
}

function isString(object: PDFObject | undefined): object is PDFString | PDFHexString {
  return object instanceof PDFString || object instanceof PDFHexString;
}
