import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanText } from '../../formats/clean-text.ts';

test.each([
  ['ligatures', 'oﬃce ﬂoor ĳs', 'office floor ijs'],
  ['full-width and half-width forms', 'ＡＢＣ１２３ ｶﾞ', 'ABC123 ガ'],
  ['Arabic positional forms', '\ufeb3\ufefc\ufee1', 'سلام'],
  ['odd spaces', 'a\u00a0b\u2009c\u202fd\u3000e', 'a b c d e'],
  ['soft hyphens and zero-width spaces', 'con\u00adtract\u200b\ufeff\u2060s', 'contracts'],
  ['separate accents', 'cafe\u0301', 'caf\u00e9'],
  ['controls and terminal colours', '\x1b[1;31mred\x1b[0m\0', 'red'],
  ['line ends', 'a\r\nb\rc\u2028d', 'a\nb\nc\nd'],
  ['half a surrogate pair', 'a\ud83d', 'a\ufffd'],
])('normalises %s', (_, text, cleaned) => {
  expect(cleanText(text)).toBe(cleaned);
});

test.each(['10⁶', 'm²', '½', 'H₂O', '™ № ㎡ ① …', 'می\u200cخواهم', '👩\u200d💻', '❤\ufe0f'])('leaves %s', (text) => {
  expect(cleanText(text)).toBe(text);
});

test('a long text is cleaned like its lines', () => {
  expect(cleanText('ﬁne cafe\u0301\r\n'.repeat(20_000)) === 'fine caf\u00e9\n'.repeat(20_000)).toBe(true);
});

test('clean text stays as it is', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => cleanText(cleanText(text)) === cleanText(text)),
    { seed: 4, numRuns: 2000 },
  );
});
