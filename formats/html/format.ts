import { isContainer } from '../container-type.ts';
import { asOnePage, type Format, type UnknownFile } from '../format.ts';
import { textTypeOf } from '../text/text-type.ts';

const HEADER_SEARCHED = 8 * 1024;
/** Browsers and Word mark a saved page in one of these ways. */
const SAVED_PAGE = /^(?:From: +"?<?(?:Saved by|=\?)[^@\n]*$|Snapshot-Content-Location:|X-Document-Type:)/im;

export const html: Format<'HTML'> = {
  type: 'HTML',
  version: 1,
  sniff: async (file) => (await textTypeOf(file)) === 'HTML',
  read: asOnePage(async () => (await import('./read-html.ts')).readHtml),
  cannotBeSigned: true,
};

export const mht: Format<'MHT'> = {
  type: 'MHT',
  version: 1,
  sniff: isSavedPage,
  read: asOnePage(async () => (await import('./read-mht.ts')).readMht),
  cannotBeSigned: true,
};

/** A saved page is written like a mail, but has no recipient. */
function isSavedPage({ bytes, head, extension }: UnknownFile): boolean {
  if (isContainer(head) || !/^(?:\xef\xbb\xbf)?\s*[\w-]+: /.test(head)) return false;
  const [header = ''] = bytes
    .toString('latin1', 0, HEADER_SEARCHED)
    .trimStart()
    .split(/\r?\n\r?\n/, 1);
  if (!/^Content-Type:\s*(?:multipart\/related|text\/html)/im.test(header) || /^(?:To|Cc):/im.test(header))
    return false;
  return /^\.mht(?:ml)?$/.test(extension) || SAVED_PAGE.test(header) || !/^(?:From|Subject):/im.test(header);
}
