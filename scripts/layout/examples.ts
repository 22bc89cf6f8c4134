import { shareOf } from '../../core/collections.ts';
import { flowOf } from '../../layout/flow.ts';
import { headingCandidatesOf } from '../../layout/headings.ts';
import { oddsOf, type Model } from '../../layout/models/logistic.ts';
import type { PlacedPage } from '../../layout/placed-words.ts';
import { findTables } from '../../layout/tables/find-tables.ts';
import { tableSignsOf } from '../../layout/tables/table-signs.ts';
import type { Example } from './regression.ts';

export interface LabelledPage {
  page: PlacedPage;
  headings: string[];
  /** The texts of the cells of all its tables. */
  cells: string[];
  /** What each of its examples counts for. */
  weight: number;
}

const squeezed = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '');

/** A region that is partly a table teaches nothing, and is left out. */
export function tableExamplesOf({ page, cells, weight }: LabelledPage): Example[] {
  const texts = new Set(cells.map(squeezed));
  const all = cells.map(squeezed).join('');
  const examples: Example[] = [];
  findTables(page, {
    judge(candidate) {
      const found = candidate.cells.map(({ text }) => squeezed(text)).filter(Boolean);
      const isYes = shareOf(found, (text) => texts.has(text)) >= 0.6;
      const isNo = shareOf(found, (text) => text.length > 2 && all.includes(text)) < 0.3;
      if (isYes || isNo) examples.push({ signs: tableSignsOf(candidate), isYes, weight });
      return isYes;
    },
  });
  return examples;
}

/** A part of a heading is left out. */
export function headingExamplesOf({ page, headings, weight }: LabelledPage, tables: Model): Example[] {
  const texts = headings.map(squeezed);
  const { paragraphs, body } = flowOf(page, (candidate) => oddsOf(tables, tableSignsOf(candidate)) > 0);
  return headingCandidatesOf(paragraphs, body, page).flatMap(({ paragraph, signs }) => {
    const own = squeezed(paragraph.text);
    const isYes = texts.includes(own);
    const isPart = texts.some((text) => text.includes(own) || (own.includes(text) && text.length > own.length / 2));
    return isYes || !isPart ? { signs, isYes, weight } : [];
  });
}
