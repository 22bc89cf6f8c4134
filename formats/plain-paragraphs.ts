/** A text of more paragraphs gets several in a block, since millions of small objects would not fit in memory. */
const MOST_BLOCKS = 100_000;
/** In characters. A log has no blank lines, and is cut at the first end of a line after this length. */
const LONG_BLOCK = 16_000;

/** Cuts clean text at its blank lines. Every line stays as it is written, with its indentation. */
export function paragraphsOfText(text: string): string[] {
  const shortest = Math.floor(text.length / MOST_BLOCKS);
  const paragraphs: string[] = [];
  let start = 0;
  let isAfterBlank = false;
  for (let at = 0, end; at < text.length; at = end + 1) {
    end = text.indexOf('\n', at);
    if (end < 0) end = text.length;
    const isBlank = text.slice(at, end).trim() === '';
    if (!isBlank && at - start > (isAfterBlank ? shortest : LONG_BLOCK)) {
      paragraphs.push(text.slice(start, at).trimEnd());
      start = at;
    }
    isAfterBlank = isBlank;
  }
  paragraphs.push(text.slice(start));
  return paragraphs;
}
