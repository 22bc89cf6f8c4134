import { isAscii, isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { decodeText, type DecodedText } from '../text/decode.ts';

const DECLARATION_SEARCHED = 16 * 1024;
const DECLARATION = /<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,200}?encoding)\s*=\s*["']?\s*([\w:.-]+)/i;
/** Browsers read each of these as the wider encoding that Windows writes under its name. */
const WIDER: [RegExp, string][] = [
  [/^(?:iso.?8859.?1|latin1|(?:us-)?ascii)$/, 'windows-1252'],
  [/^iso.?8859.?9$/, 'windows-1254'],
];

/**
 * The encoding that a page or its container names counts, unless the bytes contradict it: a page that was saved again
 * in another encoding keeps its old declaration.
 */
export function decodePage(bytes: Buffer, stated?: string): DecodedText {
  const start = bytes.toString('latin1', 0, DECLARATION_SEARCHED);
  const label = (stated ?? DECLARATION.exec(start)?.[1] ?? '').toLowerCase();
  const named = WIDER.find(([pattern]) => pattern.test(label))?.[1] ?? label;
  const isWide = start.slice(0, 4).includes('\0') || /^(?:\xff\xfe|\xfe\xff)/.test(start);
  const isLegacy = !isWide && !/^(?:utf|ucs|unicode)/.test(named) && iconv.encodingExists(named);
  const encoding = !isWide && !isAscii(bytes) && isUtf8(bytes) ? 'utf-8' : isLegacy && named;
  if (!encoding) return decodeText(bytes);
  const text = iconv.decode(bytes, encoding).replace(/\r\n?/g, '\n');
  return encoding === 'utf-8' || !text.includes('\ufffd') ? { text, encoding, issues: [] } : decodeText(bytes);
}
