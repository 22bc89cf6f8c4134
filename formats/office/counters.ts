const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});
/** Letters and Roman numerals grow with the count. */
const LARGEST_SPELLED = 3999;

const UNITS =
  'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const IRREGULAR_ORDINALS: Partial<Record<string, string>> = {
  one: 'first',
  two: 'second',
  three: 'third',
  five: 'fifth',
  eight: 'eighth',
  nine: 'ninth',
  twelve: 'twelfth',
};

type Style = (count: number) => string | undefined;

/** After z come aa, bb, cc. */
const repeating =
  (letters: string): Style =>
  (count) =>
    letters[(count - 1) % letters.length]?.repeat(Math.ceil(count / letters.length));
const listed =
  (signs: string): Style =>
  (count) =>
    signs[count - 1];
const capital =
  (style: Style): Style =>
  (count) =>
    style(count)?.toUpperCase();
const capitalised =
  (style: Style): Style =>
  (count) =>
    style(count)?.replace(/^./, (first) => first.toUpperCase());

const latin = repeating('abcdefghijklmnopqrstuvwxyz');
const russian = repeating('абвгдежзиклмнопрстуфхцчшщыэюя');
const circled = listed('①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳');

const roman: Style = (count) => {
  let text = '';
  for (const [sign, worth] of ROMAN) for (; count >= worth; count -= worth) text += sign;
  return text;
};

const cardinal: Style = (count) => {
  const tens = TENS[Math.floor(count / 10) - 2];
  return UNITS[count - 1] ?? (tens && count % 10 > 0 ? `${tens}-${UNITS[(count % 10) - 1]}` : tens);
};

const ordinalWord: Style = (count) =>
  cardinal(count)?.replace(/[a-z]+$/, (last) => IRREGULAR_ORDINALS[last] ?? `${last.replace(/y$/, 'ie')}th`);

const ordinal: Style = (count) =>
  `${count}${(Math.floor(count / 10) % 10 !== 1 && ['', 'st', 'nd', 'rd'][count % 10]) || 'th'}`;

const ideographic: Style = (count) => {
  const digit = (value: number): string => '一二三四五六七八九'[value - 1] ?? '';
  const tens = Math.floor(count / 10);
  return tens > 9 ? undefined : `${tens > 1 ? digit(tens) : ''}${tens > 0 ? '十' : ''}${digit(count % 10)}`;
};

/** By their names in WordprocessingML (ST_NumberFormat). */
const STYLES = new Map<string, Style>(
  Object.entries({
    decimalZero: (count: number) => String(count).padStart(2, '0'),
    lowerLetter: latin,
    upperLetter: capital(latin),
    lowerRoman: roman,
    upperRoman: capital(roman),
    ordinal,
    cardinalText: capitalised(cardinal),
    ordinalText: capitalised(ordinalWord),
    russianLower: russian,
    russianUpper: capital(russian),
    chicago: repeating('*†‡§'),
    decimalEnclosedCircle: circled,
    decimalEnclosedCircleChinese: circled,
    chineseCounting: ideographic,
    chineseCountingThousand: ideographic,
    japaneseCounting: ideographic,
    taiwaneseCountingThousand: ideographic,
    ideographTraditional: listed('甲乙丙丁戊己庚辛壬癸'),
    aiueoFullWidth: listed(
      'アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン',
    ),
    ganada: listed('가나다라마바사아자차카타파하'),
    arabicAlpha: listed('أبتثجحخدذرزسشصضطظعغفقكلمنهوي'),
    hebrew2: listed('אבגדהוזחטיכלמנסעפצקרשת'),
  }),
);

/** A list's count as it is displayed. Any other style, and a count past a style's end, is in digits. */
export function formatCount(count: number, style: string): string {
  if (style === 'none') return '';
  return (count >= 1 && count <= LARGEST_SPELLED ? STYLES.get(style)?.(count) : undefined) ?? String(count);
}
