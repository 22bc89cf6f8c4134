// One page of the Documents list, with the ways to its neighbours.
import type { Location } from '../core/document.ts';
import { countDocuments, type ListedDocument } from '../store/browse.ts';
import { documentsIn, isSlowToCount, type Group } from '../store/census.ts';
import type { DocumentFilter } from '../store/document-filter.ts';
import type { Survey } from '../store/pending.ts';
import type { Store } from '../store/store.ts';
import { cursorOf, locationOf, pageOfDocuments } from './documents.ts';

const PER_PAGE = 50;

export interface Listing {
  documents: ListedDocument[];
  /** Cursors, for `before` and for `after`. */
  previous: string | null;
  next: string | null;
  /** How many pass the filter, and how many of them are on earlier pages. A large store cannot always tell in time. */
  total?: number;
  earlier?: number;
}

type Start = { after?: Location; before?: Location };

const PASSES: { [Name in keyof DocumentFilter]: (group: Group, filter: DocumentFilter) => boolean } = {
  bucket: (group, { bucket }) => group.bucket === bucket,
  status: (group, { status }) => group.status === status,
  cause: (group, { cause }) => group.cause === cause,
  language: (group, { language }) => group.language === language,
  review: (group, { review }) => group.isDoubtful === review,
  class: (group, filter) => group.classes.some((name) => name.toLowerCase() === filter.class!.toLowerCase()),
};

/** Undefined if the filter asks what a census does not note. */
function totalByCensus(groups: Group[], filter: DocumentFilter): number | undefined {
  const names = (Object.keys(filter) as (keyof DocumentFilter)[]).filter((name) => filter[name] !== undefined);
  if (!names.every((name) => PASSES[name])) return undefined;
  return documentsIn(groups.filter((group) => names.every((name) => PASSES[name]!(group, filter))));
}

export async function listingOf(store: Store, survey: Survey, filter: DocumentFilter, start: Start): Promise<Listing> {
  const { after, before } = start;
  const page = await pageOfDocuments(store, { ...filter, ...start, limit: PER_PAGE }, survey);
  // Documents come and go between two looks, so either end of the list may have moved.
  if (before ? !page.next : after && page.documents.length === 0) return listingOf(store, survey, filter, {});
  const documents = before ? page.documents.toReversed() : page.documents;
  const previous = (before ?? after) ? cursorOf(documents[0]!) : null;
  const next = before ? cursorOf(documents.at(-1)!) : page.next;
  const counts =
    !previous && !next
      ? { total: documents.length, earlier: 0 }
      : isSlowToCount(survey.groups)
        ? { total: totalByCensus(survey.groups, filter) }
        : await countDocuments(store, filter, locationOf(documents[0]!));
  return { documents, previous, next, ...counts };
}
