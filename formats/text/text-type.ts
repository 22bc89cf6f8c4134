import { isContainer } from '../container-type.ts';
import type { UnknownFile } from '../format.ts';
import { unknownType } from '../unsupported.ts';

export type TextType = 'TXT' | 'MD' | 'ADOC' | 'CSV' | 'XML' | 'JSON' | 'HTML';

const TEXT_SAMPLE_LENGTH = 16 * 1024;

const TEXT_EXTENSIONS: Partial<Record<string, TextType>> = {
  '.txt': 'TXT',
  '.text': 'TXT',
  '.log': 'TXT',
  '.md': 'MD',
  '.markdown': 'MD',
  '.csv': 'CSV',
  '.tsv': 'CSV',
  '.tab': 'CSV',
  '.psv': 'CSV',
  '.adoc': 'ADOC',
  '.asciidoc': 'ADOC',
  '.xml': 'XML',
  '.json': 'JSON',
  '.jsonl': 'JSON',
  '.ndjson': 'JSON',
};

const WEB_PAGE =
  /^(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|table|meta|title|div|style|h1|p)[\s>]/i;

/** Every text format asks about the same file, which is decoded only once. */
const starts = new WeakMap<UnknownFile, string>();

/** Tells the text formats apart. Throws a `Refusal` for binary data, and for text of a kind that is not supported. */
export async function textTypeOf(file: UnknownFile): Promise<TextType | undefined> {
  if (isContainer(file.head)) return undefined;
  const { decodeBytes } = await import('./decode.ts');
  const start = starts.get(file) ?? decodeBytes(file.bytes.subarray(0, TEXT_SAMPLE_LENGTH)).text.trimStart();
  starts.set(file, start);
  return typeOfText(start, file.extension);
}

function typeOfText(start: string, extension: string): TextType {
  // Read as plain text, its program would pass for a result.
  if (start.startsWith('%!PS')) throw unknownType('a PostScript file', 'Convert it to PDF.');
  const named = TEXT_EXTENSIONS[extension];
  // Prose may quote any markup, but one kind of data does not start like another.
  if (named === 'TXT' || named === 'MD' || named === 'ADOC') return named;
  if (/^\.x?html?$/.test(extension) || (named !== 'XML' && WEB_PAGE.test(start))) return 'HTML';
  if (/^<(?:\?xml|[\w:.-]+\s+xmlns)/.test(start)) return 'XML';
  if (/^[[\s]*\{\s*"/.test(start)) return 'JSON';
  if (named) return named;

  // Many programs export separated values under Excel's extensions.
  return /^\.xlsx?$/.test(extension) ? 'CSV' : 'TXT';
}
