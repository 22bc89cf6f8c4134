import type { Degradation } from '../../core/issues.ts';

/** In characters: the length of ten novels. Markup parsers take a hundred times as much memory. */
export const LONGEST_MARKUP = 5_000_000;

export const MARKUP_TOO_LONG: Degradation = {
  code: 'unread-part',
  message:
    `All the text was read, but tables are sought only in files of up to ${LONGEST_MARKUP.toLocaleString('en')} ` +
    'characters. Split the file to query its cells.',
};
