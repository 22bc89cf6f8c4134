import { extname } from 'node:path';
import { Refusal } from '../core/errors.ts';
import type { FileType } from '../core/extraction.ts';
import { refusalOfOle, typeOfZip } from './container-type.ts';
import { unknownType } from './unsupported.ts';

/* eslint-disable no-control-regex */
const SIGNATURES: [RegExp, FileType][] = [
  [/^(?:\xef\xbb\xbf)?\s*%PDF-/, 'PDF'],
  [/^\xff\xd8\xff/, 'JPEG'],
  [/^\x89PNG/, 'PNG'],
  [/^(?:II[*+]\0|MM\0[*+])/, 'TIFF'],
  // Text may start with "BM" too, so the length of the second header is checked.
  [/^BM[^]{12}[\x0c\x10\x28\x34\x38\x40\x6c\x7c]\0\0\0/, 'BMP'],
];
const ZIP = /^PK(?:\x03\x04|\x05\x06)/;
const OLE = /^\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1/;
/* eslint-enable no-control-regex */

/** Viewers accept this many bytes before a PDF's header. */
const HEAD_LENGTH = 1024;
const TEXT_SAMPLE_LENGTH = 16 * 1024;

const TEXT_EXTENSIONS: Partial<Record<string, FileType>> = {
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

/** Text that is mostly markup or encoded data: read as plain text, it would pass for a result. */
const UNSUPPORTED_TEXT: [RegExp, string, string][] = [
  [/^\{\\rtf/, 'a Rich Text (RTF) document', 'Save it as .docx or PDF.'],
  [/^%!PS/, 'a PostScript file', 'Convert it to PDF.'],
];
const WEB_PAGE = /^(?:<!--[^>]*>\s*)*<(?:!doctype html|html|head|body|table)[\s>]/i;
const MAIL = /^(?=[\w-]+: )(?:[^\n]+\n)*?MIME-Version: /i;

/** The bytes decide; the extension only tells the text formats apart. Throws a `Refusal` for any other type. */
export async function detectFileType(bytes: Buffer, fileName: string): Promise<FileType> {
  if (bytes.length === 0) throw new Refusal('empty', 'The file is empty (0 bytes). Upload it again.');
  const extension = extname(fileName).toLowerCase();
  const head = bytes.toString('latin1', 0, HEAD_LENGTH);

  const signed = SIGNATURES.find(([signature]) => signature.test(head));
  if (signed) return signed[1];
  if (ZIP.test(head)) return typeOfZip(bytes, extension);
  if (OLE.test(head)) throw refusalOfOle(bytes, extension);
  if (head.includes('%PDF-') && (extension === '.pdf' || bytes.includes('%%EOF', -HEAD_LENGTH))) return 'PDF';

  const { decodeBytes } = await import('./text/decode.ts');
  return typeOfText(decodeBytes(bytes.subarray(0, TEXT_SAMPLE_LENGTH)).text.trimStart(), extension);
}

function typeOfText(start: string, extension: string): FileType {
  const [, seemsToBe, advice] = UNSUPPORTED_TEXT.find(([pattern]) => pattern.test(start)) ?? [];
  if (seemsToBe && advice) throw unknownType(seemsToBe, advice);
  const named = TEXT_EXTENSIONS[extension];
  // Prose may quote any markup, but one kind of data does not start like another.
  if (named === 'TXT' || named === 'MD' || named === 'ADOC') return named;
  if (/^\.x?html?$/.test(extension) || (named !== 'XML' && WEB_PAGE.test(start))) {
    throw unknownType('a web page (HTML)', 'Save it as PDF or .docx.');
  }
  if (/^<(?:\?xml|[\w:.-]+\s+xmlns)/.test(start)) return 'XML';
  if (/^[[\s]*\{\s*"/.test(start)) return 'JSON';
  if (named) return named;

  if (MAIL.test(start)) throw unknownType('an e-mail (MIME)', 'Save it as PDF, and its attachments as files.');
  // Many programs export separated values under Excel's extensions.
  return /^\.xlsx?$/.test(extension) ? 'CSV' : 'TXT';
}
