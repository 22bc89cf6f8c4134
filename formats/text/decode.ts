import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { chardet } from 'jschardet';
import { Refusal } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import { TERMINAL_CODES } from '../clean-text.ts';
import { unknownBinary, unknownType } from '../unsupported.ts';

export interface DecodedText {
  /** Without a byte-order mark; every line ends in `\n`. */
  text: string;
  encoding: string;
  issues: Degradation[];
}

/** Below this confidence the detector had only a few letters outside ASCII to go by, and is often wrong. */
const CONFIDENT = 0.1;
/**
 * The detector weighs all candidates alike, so a rare one wins whenever a file has few letters to go by. These are the
 * encodings of the web and of Windows, the common ISO ones, and those that Excel offers as Macintosh and MS-DOS.
 */
const CANDIDATES = {
  includeEncodings:
    `ascii utf-8 utf-8-sig utf-16 utf-16-be utf-16-le utf-32 utf-32-be utf-32-le big5hkscs cp932 cp949 euc_kr
    gb18030 euc_jis_2004 shift_jis_2004 iso2022_jp_2 cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 koi8-r koi8-u
    iso8859-1 iso8859-2 iso8859-5 iso8859-7 iso8859-9 iso8859-15 mac-roman cp850 cp866`.split(/\s+/),
};
const ESCAPE = 0x1b;
const VISIBLE = /[^\s\p{Cc}\p{Cf}]/u;

/** Throws a `Refusal` for bytes that are not text. */
export function decodeBytes(bytes: Buffer): DecodedText {
  const sample = withoutTerminalCodes(bytes);
  const detected = chardet.detect(sample, { ...CANDIDATES, maxBytes: sample.length, preferSuperset: true });
  if (!detected.encoding) throw unknownBinary(detected.mimeType, isUtf8(bytes) && !bytes.includes(0));
  const encoding = detected.encoding.toLowerCase().replace(/-sig$/, '');
  if (!iconv.encodingExists(encoding)) throw unknownType(`text in ${detected.encoding}`, 'Save it as UTF-8.');

  // iconv-lite's table for the Mac is older than the euro sign.
  const decoded = encoding === 'macroman' ? new TextDecoder('macintosh').decode(bytes) : iconv.decode(bytes, encoding);
  const text = decoded.replace(/\r\n?/g, '\n');
  const doubt = text.includes('\ufffd')
    ? `Read as ${encoding}, the text has characters that are lost, shown as \ufffd.`
    : detected.confidence < CONFIDENT &&
      `The file does not state its encoding. It was read as ${encoding}, so letters outside ASCII may be wrong.`;
  const issues: Degradation[] = doubt ? [{ code: 'uncertain-encoding', message: `${doubt} Export it as UTF-8.` }] : [];
  return { text, encoding, issues };
}

/** The detector would take the control characters of a coloured log for binary data. */
function withoutTerminalCodes(bytes: Buffer): Buffer {
  return bytes.includes(ESCAPE) ? Buffer.from(bytes.toString('latin1').replace(TERMINAL_CODES, ''), 'latin1') : bytes;
}

/** Also refuses a file that is blank. */
export function decodeText(bytes: Buffer): DecodedText {
  const decoded = decodeBytes(bytes);
  if (!VISIBLE.test(decoded.text))
    throw new Refusal('empty', 'The file holds nothing but white space. Upload it again.');
  return decoded;
}
