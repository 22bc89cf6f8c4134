import iconv from 'iconv-lite';
import { unknownType } from '../unsupported.ts';

const NAMES: Partial<Record<number, string>> = {
  0: 'cp1252',
  367: 'cp1252',
  1200: 'utf16le',
  10000: 'macintosh',
  10006: 'macgreek',
  10007: 'maccyrillic',
  10029: 'maccenteuro',
  10081: 'macturkish',
  32768: 'macintosh',
  32769: 'cp1252',
  65001: 'utf8',
};

/** `codePage` is Windows' number for an encoding. */
export function inCodePage(bytes: Buffer, codePage: number): string {
  const name = NAMES[codePage] ?? `cp${codePage}`;
  if (!iconv.encodingExists(name)) throw unknownType(`text in code page ${codePage}`, 'Save it as PDF.');
  return iconv.decode(bytes, name);
}
