import { groupsNamed, isGroup, isWord, rawTextOf, valueOf, type Group, type Word } from './groups.ts';

export interface Font {
  name: string;
  codePage?: number;
}

/** What the start of a file declares for all of its text. */
export interface Header {
  codePage: number;
  defaultFont: number;
  fonts: ReadonlyMap<number, Font>;
  /** By the number of their style. */
  headingLevels: ReadonlyMap<number, number>;
}

/** By the number of a font's character set. */
const CODE_PAGES: Partial<Record<number, number>> = {
  0: 1252,
  77: 10000,
  78: 932,
  79: 949,
  80: 936,
  81: 950,
  85: 10006,
  86: 10081,
  88: 10029,
  89: 10007,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
  254: 437,
  255: 850,
};
const PLATFORMS = { mac: 10000, pc: 437, pca: 850 };

export function readHeader(root: Group): Header {
  const platform = Object.entries(PLATFORMS).find(([word]) => valueOf(root, word))?.[1];
  const codePage = (platform === PLATFORMS.mac ? platform : valueOf(root, 'ansicpg')) || platform || 1252;
  const styles = groupsNamed(root, 'stylesheet').flatMap(({ items }) => items.filter(isGroup));
  const headingLevels = new Map<number, number>();
  for (const style of styles) {
    const [isHeading, level = '1'] = /^\s*(?:heading (\d)|title)\s*[;,]/i.exec(rawTextOf(style)) ?? [];
    const number = valueOf(style, 's');
    if (isHeading && number) headingLevels.set(number, Number(level));
  }
  return { codePage, defaultFont: valueOf(root, 'deff') ?? 0, fonts: fontsOf(root, codePage), headingLevels };
}

/** Fonts follow each other in groups of their own, or with only a semicolon between them. */
function fontsOf(root: Group, codePage: number): Map<number, Font> {
  const fonts = new Map<number, Font>();
  let font: Font = { name: '' };
  const declare = ({ word, value = 0 }: Word): void => {
    if (word === 'f') fonts.set(value, (font = { name: '' }));
    // Programs that write another code page often leave their fonts marked as Western.
    else if (word === 'fcharset')
      font.codePage = value === 0 && codePage > 1200 && codePage < 1260 ? codePage : CODE_PAGES[value];
    else if (word === 'cpg') font.codePage ??= value > 42 ? value : undefined;
  };
  const visit = ({ items }: Group): void => {
    for (const item of items) {
      if (typeof item === 'string') font.name += item.replace(/;.*/, '').trim();
      else if (isWord(item)) declare(item);
      else if (isGroup(item) && !item.isOptional) visit(item);
    }
  };
  groupsNamed(root, 'fonttbl').forEach(visit);
  return fonts;
}
