import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { Refusal } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import { unknownBinary, unknownType } from '../unsupported.ts';

export interface DecodedText {
  /** Without a byte-order mark; every line ends in `\n`. */
  text: string;
  encoding: string;
  issues: Degradation[];
}

/** Below this confidence the detector had only a few letters outside ASCII to go by, and is often wrong. */
const CONFIDENT = 0.1;
const VISIBLE = /[^\s\p{Cc}\p{Cf}]/u;

/** Throws a `Refusal` for bytes that are not text. */
export function decodeBytes(bytes: Buffer): DecodedText {
  const detected = chardet.detect(bytes, { maxBytes: bytes.length, preferSuperset: true });
  if (!detected.encoding) throw unknownBinary(detected.mimeType);
  const encoding = detected.encoding.toLowerCase().replace(/-sig$/, '');
  if (!iconv.encodingExists(encoding)) throw unknownType(`text in ${detected.encoding}`, 'Save it as UTF-8.');

  const text = iconv.decode(bytes, encoding).replace(/\r\n?/g, '\n');
  const doubt = text.includes('\ufffd')
    ? `Read as ${encoding}, the text has characters that are lost, shown as \ufffd.`
    : detected.confidence < CONFIDENT &&
      `The file does not state its encoding. It was read as ${encoding}, so letters outside ASCII may be wrong.`;
  const issues: Degradation[] = doubt ? [{ code: 'uncertain-encoding', message: `${doubt} Export it as UTF-8.` }] : [];
  return { text, encoding, issues };
}

/** Also refuses a file that is blank. */
export function decodeText(bytes: Buffer): DecodedText {
  const decoded = decodeBytes(bytes);
  if (!VISIBLE.test(decoded.text))
    throw new Refusal('empty', 'The file holds nothing but white space. Upload it again.');
  return decoded;
}
