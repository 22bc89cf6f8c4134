import { isUtf8 } from 'node:buffer';
import { count } from '../../core/collections.ts';

/** The code pages in which Windows and DOS write names into archives. */
const LEGACY_ENCODINGS = ['cp850', 'cp852', 'cp866', 'cp1251', 'cp1252', 'cp932', 'cp949', 'gb18030', 'big5hkscs'];
/** What a wrong code page makes of a name: signs that nobody types, a capital inside a word, or two alphabets in one. */
const GARBLED =
  /[^\p{L}\p{M} -~°§№€–—‘’“”«»・（）【】、，\u3000]|[µⁿ\uff61-\uff9f]|\p{Ll}(?![A-Z])\p{Lu}|\p{sc=Cyrillic}\p{sc=Latin}|\p{sc=Latin}\p{sc=Cyrillic}/u;

/** An archive need not say how its names are encoded. One name is too short to tell, so all are judged together. */
export async function decodeNames(names: Buffer[]): Promise<string[]> {
  const legacy = names.filter((name) => !isUtf8(name));
  if (legacy.length === 0) return names.map(String);
  const [{ default: iconv }, { chardet }] = await Promise.all([import('iconv-lite'), import('jschardet')]);
  // The extension is in no language, and would only blur the verdict.
  const words = legacy.map((name) => name.toString('latin1').replace(/\.\w+$/, '')).join(' ');
  const sample = Buffer.from(`${words} `.repeat(Math.ceil(200 / (words.length + 1))), 'latin1');
  const garbled = LEGACY_ENCODINGS.map((encoding) =>
    count(legacy, (name) => GARBLED.test(iconv.decode(name, encoding))),
  );
  const likely = LEGACY_ENCODINGS.filter((_, at) => garbled[at] === Math.min(...garbled));
  const { encoding } = chardet.detect(sample, { includeEncodings: likely, noMatchEncoding: likely[0] });
  const used = encoding && iconv.encodingExists(encoding) ? encoding : likely[0]!;
  return names.map((name) => (isUtf8(name) ? String(name) : iconv.decode(name, used)));
}
