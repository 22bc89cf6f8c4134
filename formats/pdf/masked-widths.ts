/** In bytes. A picture's dictionary is shorter, even with a table of colours in it. */
const LONGEST_DICTIONARY = 8192;
const DIRECT_WIDTH = /\/Width\s+(\d+)\s*[/>]/;

/**
 * Gives a test of whether a picture of some width may have a mask, which PDFium does not tell. A picture names its
 * mask in the dictionary of its stream, which is never compressed or encrypted.
 */
export function maskFinderOf(bytes: Buffer): (width: number) => boolean {
  const widths = new Set<number>();
  for (let at = bytes.indexOf('Mask'); at >= 0; at = bytes.indexOf('Mask', at + 1)) {
    if (!/\/S?$/.test(bytes.toString('latin1', Math.max(0, at - 2), at))) continue;
    const after = bytes.toString('latin1', at, at + LONGEST_DICTIONARY);
    const end = /stream|endobj/.exec(after);
    if (!end) return () => true;
    if (end[0] === 'stream') {
      const before = bytes.toString('latin1', Math.max(0, at - LONGEST_DICTIONARY), at);
      const dictionary = before.slice(before.lastIndexOf('obj') + 1) + after.slice(0, end.index);
      const width = DIRECT_WIDTH.exec(dictionary)?.[1];
      if (width) widths.add(Number(width));
      // The others are forms, which name masks among their resources.
      else if (!/\/Subtype\s*\/Form/.test(dictionary)) return () => true;
    }
    at += end.index;
  }
  return (width) => widths.has(width);
}
