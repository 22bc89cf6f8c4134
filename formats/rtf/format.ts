import { asOnePage, type Format } from '../format.ts';

export const rtf: Format<'RTF'> = {
  type: 'RTF',
  version: 1,
  sniff: ({ head }) => /^(?:\xef\xbb\xbf)?\s*\{\\rtf/.test(head),
  read: asOnePage(async () => (await import('./read-rtf.ts')).readRtf),
};
