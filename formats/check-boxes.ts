export const [TICKED, EMPTY] = ['☒', '☐'];

const WITH_CROSS = /[☒⌧⊠⮽🗵🗷]/gu;
const WITH_TICK = /[☑🗹]/gu;
/** On a page without a ticked box, these are more often bullets. */
const SQUARE = /[□◻❏❐❑❒⬜🞎🞏🞐]/gu;
const ANY_TICKED = /[☒⌧⊠⮽🗵🗷☑🗹]/u;

/** The boxes of Wingdings and Wingdings 2, by their codes. Those that also serve as bullets are plain squares. */
const WINGDINGS: Partial<Record<number, string>> = {
  0x6f: EMPTY,
  0xa8: EMPTY,
  0x70: '□',
  0x71: '❑',
  0x72: '❒',
  0x78: TICKED,
  0xfd: TICKED,
  0xfe: '☑',
};
const WINGDINGS_2: Partial<Record<number, string>> = {
  0x2a: EMPTY,
  0xa3: EMPTY,
  0x51: TICKED,
  0x52: '☑',
  0x53: TICKED,
  0x54: TICKED,
};

/** The check box that a symbol font shows for a character, if it shows one. */
export function checkBoxInFont(character: string, font: string): string | undefined {
  const code = character.charCodeAt(0);
  if (character.length !== 1 || (code > 0xff && code >> 8 !== 0xf0) || !/^wingdings(?![ -]?3)/i.test(font))
    return undefined;
  return (/^wingdings[ -]?2/i.test(font) ? WINGDINGS_2 : WINGDINGS)[code & 0xff];
}

/**
 * Gives the function that writes the check boxes of a page as `☒` and `☐`, if it has any. A page that has both ticks and
 * crosses means yes by one and no by the other, and keeps its ticks.
 */
export function checkBoxSpelling(textOfPage: string): ((text: string) => string) | undefined {
  if (!ANY_TICKED.test(textOfPage)) return undefined;
  const tick = textOfPage.search(WITH_CROSS) < 0 ? TICKED : '☑';
  return (text) => text.replace(WITH_CROSS, TICKED).replace(WITH_TICK, tick).replace(SQUARE, EMPTY);
}
