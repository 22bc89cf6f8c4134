import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { Refusal } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import type { Block, ReadDocument } from '../reader.ts';
import { unknownBinary, unknownType } from '../unsupported.ts';

export interface DecodedText {
  /** Without a byte-order mark; every line ends in `\n`. */
  text: string;
  encoding: string;
  issues: Degradation[];
}

const VISIBLE = /[^\s\p{Cc}\p{Cf}]/u;

/** Throws a `Refusal` for bytes that are not text. */
export function decodeBytes(bytes: Buffer): Pick<DecodedText, 'text' | 'encoding'> {
  // The detector takes a text that starts with "BMW" or "OTTO" for a bitmap or a font, unless something precedes it.
  const evidence = /^\w\w/.test(bytes.toString('latin1', 0, 2)) ? Buffer.concat([Buffer.from('\n'), bytes]) : bytes;
  const { encoding } = chardet.detect(evidence, { maxBytes: evidence.length, preferSuperset: true });
  if (!encoding) throw unknownBinary(chardet.detect(bytes).mimeType);
  const name = encoding.toLowerCase().replace(/-sig$/, '');
  if (!iconv.encodingExists(name)) throw unknownType(`text in the encoding ${encoding}`, 'Save it as UTF-8.');
  return { text: iconv.decode(bytes, name).replace(/\r\n?/g, '\n'), encoding: name };
}

/** Also refuses a file that is blank. */
export function decodeText(bytes: Buffer): DecodedText {
  const { text, encoding } = decodeBytes(bytes);
  if (!VISIBLE.test(text)) throw new Refusal('empty', 'The file holds nothing but white space. Upload it again.');
  const damaged: Degradation = {
    code: 'uncertain-encoding',
    message: `Read as ${encoding}, the text has characters that are lost, shown as \ufffd. Export it again as UTF-8.`,
  };
  return { text, encoding, issues: text.includes('\ufffd') ? [damaged] : [] };
}

/** A text format has no pages, so all of it is on one without a number. */
export function textDocument(
  source: DecodedText,
  blocks: Block[],
  { properties, issues = [] }: Partial<Pick<ReadDocument, 'properties' | 'issues'>> = {},
): ReadDocument {
  return {
    pages: [{ number: null, method: 'text', blocks }],
    properties: { ...properties, encoding: source.encoding },
    issues: source.issues.concat(issues),
  };
}
