import iconv from 'iconv-lite';

const NAMES: Partial<Record<number, string>> = {
  1200: 'utf16le',
  20127: 'cp1252',
  20866: 'koi8-r',
  21866: 'koi8-u',
  51932: 'euc-jp',
  51949: 'euc-kr',
  54936: 'gb18030',
  65001: 'utf8',
};
const ISO_8859 = 28590;

/** Windows' code page for each language that is not Western, by the last ten bits of a locale's id. */
const LANGUAGES: Record<number, number[]> = {
  874: [0x1e],
  932: [0x11],
  949: [0x12],
  1250: [0x05, 0x0e, 0x15, 0x18, 0x1a, 0x1b, 0x1c, 0x24],
  1251: [0x02, 0x19, 0x22, 0x23, 0x2f, 0x3f],
  1253: [0x08],
  1254: [0x1f],
  1255: [0x0d],
  1256: [0x01, 0x20, 0x29],
  1257: [0x25, 0x26, 0x27],
  1258: [0x2a],
};
const CHINESE = { language: 0x04, simplified: [0x0804, 0x1004] };

/** iconv-lite's name for the number that Windows gives a code page. */
export function encodingOf(codePage: number | undefined): string | undefined {
  if (!codePage) return undefined;
  const part = codePage - ISO_8859;
  const name = NAMES[codePage] ?? (part > 0 && part <= 16 ? `iso-8859-${part}` : `cp${codePage}`);
  return iconv.encodingExists(name) ? name : undefined;
}

export function codePageOfLocale(locale: number): number {
  const language = locale & 0x3ff;
  if (language === CHINESE.language) return CHINESE.simplified.includes(locale) ? 936 : 950;
  return Number(Object.entries(LANGUAGES).find(([, languages]) => languages.includes(language))?.[0] ?? 1252);
}
