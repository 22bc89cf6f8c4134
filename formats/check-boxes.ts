export const [TICKED, EMPTY] = ['☒', '☐'];

const WITH_CROSS = /[☒⌧⊠⮽🗵🗷]/gu;
const WITH_TICK = /[☑🗹]/gu;
/** On a page without a ticked box, these are more often bullets. */
const SQUARE = /[□◻❏❐❑❒⬜🞎🞏🞐]/gu;
export const ANY_TICKED = /[☒⌧⊠⮽🗵🗷☑🗹]/u;

/**
 * Gives the function that writes the check boxes of a page as `☒` and `☐`, if it has any. A page that has both ticks and
 * crosses means yes by one and no by the other, and keeps its ticks.
 */
export function checkBoxSpelling(textOfPage: string): ((text: string) => string) | undefined {
  if (!ANY_TICKED.test(textOfPage)) return undefined;
  const tick = textOfPage.search(WITH_CROSS) < 0 ? TICKED : '☑';
  return (text) => text.replace(WITH_CROSS, TICKED).replace(WITH_TICK, tick).replace(SQUARE, EMPTY);
}
