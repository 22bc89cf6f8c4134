import { runSearch } from '../../pipeline/run-search.ts';
import { piecesOf } from '../../search/passage.ts';
import type { Hit, SearchFilter } from '../../core/search-results.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { displayName, emphasised, printable } from '../terminal.ts';

type Options = SearchFilter & { json?: boolean; unsigned?: boolean };

export const run: Run<Options> = async (words, { json, unsigned, ...filter }, settings) => {
  const signed = unsigned ? false : filter.signed;
  const { hits, warnings } = await runSearch(words.join(' '), { ...filter, signed }, settings, '--');
  for (const warning of warnings) console.error(printable(warning));
  if (json) console.log(JSON.stringify(hits));
  else if (hits.length === 0) console.error('Nothing was found.');
  else console.log(hits.map(describe).join('\n\n'));
  return EXIT.done;
};

function describe({ bucket, file_path: path, page, last_page: last, headings, ...passage }: Hit): string {
  const pages = page === null ? [] : [page === last ? `page ${page}` : `pages ${page}-${last}`];
  const where = [displayName({ bucket, path }), ...pages, printable(headings.join(' > '))].filter(Boolean);
  const pieces = piecesOf(passage).map(({ text, isMatch }) =>
    isMatch ? emphasised(printable(text)) : printable(text),
  );
  return `${where.join('  ')}\n  ${pieces.join('')}`;
}
