import type { DocumentProperties, FileType } from '../core/extraction.ts';
import type { Page } from '../core/page-model.ts';
import { cleanText, oneLine } from './clean-text.ts';
import { fingerprintOf } from './fingerprint.ts';
import { detectLanguage } from './language.ts';
import type { ReadDocument } from './reader.ts';
import { isJunkTitle, titleFromContent } from './title.ts';
import { readDate } from './values/dates.ts';

/** Programs write the zero of their calendar (year 1, 1601, 1899) for a date that was never set. */
const EARLIEST_DATE = '1900-01-02';

/** The reader's properties, cleaned, with what the content adds. A property that is not known is left out. */
export async function completeProperties(
  document: ReadDocument,
  pages: readonly Page[],
  fileType: FileType,
): Promise<DocumentProperties> {
  const own = document.properties;
  const properties: DocumentProperties = {
    ...own,
    ...titleOf(document, fileType),
    author: tidy(own.author),
    createdAt: isoDate(own.createdAt),
    modifiedAt: isoDate(own.modifiedAt),
    pages: own.pages ?? (pages.filter((page) => page.number !== null).length || undefined),
    language: await detectLanguage(pages),
    fingerprint: fingerprintOf(pages),
  };
  return Object.fromEntries(Object.entries(properties).filter(([, value]) => value !== undefined));
}

function titleOf(
  { properties, pages }: ReadDocument,
  fileType: FileType,
): Pick<DocumentProperties, 'title' | 'titleSource'> {
  const own = tidy(properties.title);
  if (own && !isJunkTitle(own)) return { title: own, titleSource: 'file' };
  // The first line of a tree of data is only its first key.
  const title = fileType === 'JSON' || fileType === 'XML' ? undefined : titleFromContent(pages);
  return { title, titleSource: title === undefined ? undefined : 'content' };
}

function tidy(text = ''): string | undefined {
  return oneLine(cleanText(text)) || undefined;
}

function isoDate(text: string | undefined): string | undefined {
  const date = readDate(tidy(text) ?? '')?.value;
  return typeof date === 'string' && date >= EARLIEST_DATE ? date : undefined;
}
