import { runSearch } from '../../pipeline/run-search.ts';
import { piecesOf } from '../../search/passage.ts';
import type { Hit, SearchFilter } from '../../core/search-results.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { counted, displayName, emphasised, printable } from '../terminal.ts';

type Options = SearchFilter & { json?: boolean; unsigned?: boolean };

export const run: Run<Options> = async (words, { json, unsigned, ...filter }, settings) => {
  const signed = unsigned ? false : filter.signed;
  const { hits, warnings, total, next, noWordMatches } = await runSearch(
    words.join(' '),
    { ...filter, signed },
    settings,
    '--',
  );
  for (const warning of warnings) console.error(printable(warning));
  if (noWordMatches) console.error('No word matches. These are the nearest in meaning.');
  const showsDate = Boolean(filter.from ?? filter.to);
  if (json) console.log(JSON.stringify(hits));
  else if (hits.length > 0) console.log(hits.map((hit) => describe(hit, showsDate)).join('\n\n'));
  else console.error(total === 0 ? 'Nothing was found.' : `The search has only ${counted(total, 'result')}.`);
  const first = Number(filter.offset ?? 0) + 1;
  if (hits.length > 0 && hits.length < total) {
    const onward = next === null ? '' : ` Add --offset ${next} for the next ones.`;
    console.error(`\n${first} to ${first + hits.length - 1} of ${counted(total, 'result')}.${onward}`);
  }
  return EXIT.done;
};

function describe(hit: Hit, showsDate: boolean): string {
  const { bucket, file_path: path, page, last_page: last, headings, kind, status, date } = hit;
  const pages = page === null ? [] : [page === last ? `page ${page}` : `pages ${page}-${last}`];
  const where = [
    displayName({ bucket, path }),
    showsDate && date,
    ...pages,
    kind === 'name' && `${status}, found by its name`,
    printable(headings.join(' > ')),
  ].filter(Boolean);
  const pieces = piecesOf(hit).map(({ text, isMatch }) => (isMatch ? emphasised(printable(text)) : printable(text)));
  return `${where.join('  ')}\n  ${pieces.join('')}`;
}
