import type { Random } from '../../classifier/random.ts';

const LOOK_ALIKES: Record<string, string[]> = {
  a: ['e', 'o', 's'],
  b: ['h', '6'],
  c: ['e', 'o'],
  d: ['cl', 'a'],
  e: ['c', 'o', 'a'],
  f: ['t', 'r'],
  g: ['q', '9'],
  h: ['b', 'n', 'li'],
  i: ['l', '1', 't'],
  l: ['1', 'i', '!'],
  m: ['rn', 'n', 'in'],
  n: ['m', 'u', 'r'],
  o: ['0', 'c', 'e'],
  r: ['t', 'n', 'x'],
  s: ['5', 'a', '$'],
  t: ['f', 'l', 'c'],
  u: ['n', 'v', 'ii'],
  y: ['v'],
  ':': [';', '.', ''],
  ',': ['.', ''],
  '.': [',', ''],
  ' ': ['', '  '],
  '0': ['O'],
  '1': ['l'],
  '5': ['S'],
};
const SPECK_CHARACTERS = 'aaeeeeiiillnnoorrssttcdfghmpuwy0127.,:;"!';

/** Text as OCR reads it from a worn scan. `rate` is the share of characters misread. */
export function withScanNoise(text: string, rate: number, random: Random): string {
  const misread = text.replace(/./g, (character) => {
    const lookAlikes = random() < rate ? LOOK_ALIKES[character.toLowerCase()] : undefined;
    return lookAlikes ? pick(lookAlikes, random) : character;
  });
  const speckled = misread.replace(/\S+/g, (word) => {
    if (random() < rate) return '';
    return random() < rate * 2 ? `${word} ${specks(1, random)}` : word;
  });
  // Logos, stamps and punched holes sit above the text.
  return `${specks(Math.floor(random() * random() * rate * 400), random)} ${speckled}`;
}

/** What OCR makes of dirt, pictures and handwriting. */
export function specks(count: number, random: Random): string {
  const speck = () => Array.from({ length: 1 + random() * 4 }, () => pick(SPECK_CHARACTERS, random)).join('');
  return Array.from({ length: count }, speck).join(' ');
}

export function pick<T>(items: ArrayLike<T>, random: Random): T {
  return items[Math.floor(random() * items.length)]!;
}
