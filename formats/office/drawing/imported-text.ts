import type { ReaderContext, ReadDocument } from '../../reader.ts';

const HEAD_LENGTH = 2048;

/**
 * Reads the part that an `altChunk` names, which Word converts when it opens the file. Programs that make reports put
 * all of their text there, as HTML, a web archive, RTF or plain text.
 */
export async function readImportedText(bytes: Buffer, name: string, context: ReaderContext): Promise<ReadDocument> {
  const head = bytes.toString('latin1', 0, HEAD_LENGTH);
  if (/^\s*\{\\rtf/.test(head)) return (await import('../../rtf/read-rtf.ts')).readRtf(bytes, context);
  if (/^MIME-Version:/im.test(head)) return (await import('../../html/read-mht.ts')).readMht(bytes, context);
  if (/\.(?:x?html?|xht)$/i.test(name) || (!/\.txt$/i.test(name) && /<[a-z!]/i.test(head)))
    return (await import('../../html/read-html.ts')).readHtml(bytes, context);
  return (await import('../../text/plain.ts')).readPlainText(bytes);
}
