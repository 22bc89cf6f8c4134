// The candidates for the names of supplier and customer, and for a shop's address.
import { count, median } from '../../core/collections.ts';
import { heightOf } from '../../core/geometry.ts';
import { conceptsOf, means, squeezed } from '../page/concepts.ts';
import {
  legibilityOf,
  textOf,
  whole,
  widelySpaced,
  type Phrase,
  type Row,
  type Stretch,
  type Token,
} from '../page/sheet.ts';
import { binOf, meaningFeatures, neighbourOf, wordFeatures } from '../page/surroundings.ts';
import type { Candidate } from '../ranker.ts';
import type { Printed } from './printed.ts';

const LONGEST_NAME = 9;
const ROWS_OF_A_LETTERHEAD = 16;
const LONGEST_ADDRESS = 5;
const POSTCODE =
  /(?<![\d.,-])\b(?:\d{4,5}(?:-\d{3,4})?,? ?\p{Lu}|[A-Z]{2},? \d{5}\b|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|[A-Z]\d[A-Z] \d[A-Z]\d)|\b[A-Z]{1,2}-\d{4,5} /u;
const SEPARATOR = / [-–—−|•·*/] |[|•·]|, (?!(?:inc|llc|ltd|lda|unipessoal|s\.? ?[al])\b)| ?\((?=[^)]*\d{3})/gi;
const LEGAL_END =
  /^.{2,}?\b(?:GmbH(?: & Co\.?(?: KG)?)?|AG|Ltd\.?|Limited|LLC|Inc\.?|SARL|SAS|S\.[AL]\.|S\.r\.l\.|S\.p\.A\.|B\.V\.|BV|Lda\.?|BHD\.?|S\/B)(?=[ ,(\d])/i;

/** What a line of an address block holds. */
function roleOf(text: string | undefined): string {
  if (text === undefined) return 'none';
  const concepts = conceptsOf(text);
  const named = (
    [
      'addressee',
      'customer',
      'supplier',
      'delivery',
      'salutation',
      'taxId',
      'phone',
      'web',
      'bank',
      'register',
      'country',
    ] as const
  ).find((concept) => concepts.includes(concept));
  if (named && !concepts.includes('legal')) return named;
  if (POSTCODE.test(text)) return 'town';
  if (concepts.includes('street') || /^\d{1,5},? \p{L}{2}|\p{L}{4}\.?,? \d{1,3} ?[a-z]?$/u.test(text)) return 'street';
  if (concepts.includes('legal')) return 'company';
  if (/\d{4}/.test(text)) return 'digits';
  return concepts.includes('invoice') || concepts.includes('receipt')
    ? 'title'
    : concepts.length > 0
      ? 'label'
      : 'words';
}

function stackFrom(rows: readonly Row[], phrase: Phrase, direction: 1 | -1): Phrase[] {
  const stack: Phrase[] = [];
  for (let next: Phrase | undefined = phrase; stack.length < 6; stack.push(next)) {
    next = neighbourOf(rows, next.row, next, direction, 1.3);
    if (!next) break;
  }
  return stack;
}

/** A logo or a stain beside a line is read as a short word that OCR is unsure of. */
const isSpeck = ({ text, word }: Token): boolean =>
  (word?.confidence ?? 1) < (text.length <= 2 ? 0.5 : text.length === 3 ? 0.3 : 0);

const isOnlyForm = (text: string): boolean =>
  text.split(' ').every((word) => means(word, 'legal') || /^[(&]/.test(word));

/** The stretches of a phrase that could be a name, each with how it was cut out. */
function piecesOf(run: Phrase): [Stretch<Phrase>, string][] {
  const label = /^[^:]{0,40}: ?|^(?:bill(?:ed)? to|sold (?:to|by)|receipt from) /i.exec(run.text)?.[0].length ?? 0;
  const rest = run.text.slice(label);
  const pieces: [Stretch<Phrase>, string][] = [
    [{ run, start: label, end: run.text.length }, rest.search(SEPARATOR) > 0 ? 'uncut' : 'whole'],
  ];
  const cuts = [rest.search(SEPARATOR), LEGAL_END.exec(rest)?.[0].length ?? -1];
  for (const [at, cut] of cuts.entries())
    if (cut > 0 && cuts.indexOf(cut) === at)
      pieces.push([{ run, start: label, end: label + cut }, at === 0 ? 'head' : 'toLegalForm']);
  const legible = run.tokens.filter((token) => token.start >= label && !isSpeck(token));
  const [first, last] = [legible[0], legible.at(-1)];
  if (first && last && (first.start > label || last !== run.tokens.at(-1)))
    pieces[0]![0] = { run, start: first.start, end: last.start + last.text.length };
  return pieces.filter(([piece]) => {
    const text = textOf(piece);
    const letters = text.match(/\p{L}/gu)?.length ?? 0;
    return !isOnlyForm(text) && letters >= 2 && letters > text.length / 2 && text.split(' ').length <= LONGEST_NAME;
  });
}

export function nameCandidates({ rows: all, isTill }: Printed, isOrder: boolean): Candidate[] {
  const rows = isTill ? widelySpaced(all) : all;
  const phrases = rows.flatMap((row) => row.phrases);
  const lastLeaf = rows.at(-1)!.leaf;
  const chosen = phrases.filter(({ row, y0 }) => row.leaf === 0 || (row.leaf === lastLeaf && y0 > 0.85)).slice(0, 400);
  const texts = chosen.map(({ text }) => squeezed(text));
  const domains = chosen.flatMap(({ text }) =>
    Array.from(text.matchAll(/(?:@|www\.)([\w-]{3,})/gi), (match) => squeezed(match[1]!)),
  );
  const usualHeight = median(chosen, heightOf);
  const isHeadOf =
    (concept: 'customer' | 'supplier') =>
    ({ text, tokens }: Phrase) =>
      tokens.length <= 4 && means(text, concept) && !means(text, 'number', 'reference', 'taxId', 'legal');
  const labels = `${Number(chosen.some(isHeadOf('customer')))}${Number(chosen.some(isHeadOf('supplier')))}`;
  const shape = isTill ? 'till' : isOrder ? 'order' : 'page';
  let [blocks, companies] = [0, 0];

  return chosen.flatMap((phrase) => {
    const pieces = piecesOf(phrase);
    if (pieces.length === 0) return [];
    const [above, below] = [stackFrom(rows, phrase, -1), stackFrom(rows, phrase, 1)];
    const [over, under] = [above.map(({ text }) => roleOf(text)), below.map(({ text }) => roleOf(text))];
    const role = roleOf(textOf(pieces.at(-1)![0]));
    const isName = role === 'words' || role === 'company';
    const hasAddress = under.slice(0, 3).some((each) => each === 'street' || each === 'town');
    const opensBlock = isName && hasAddress && over[0] !== 'words' && over[0] !== 'company' && over[0] !== 'street';
    const beside = phrase.row.phrases[phrase.row.phrases.indexOf(phrase) - 1];
    const left =
      phrase.text.slice(0, pieces[0]![0].start).replace(/^: ?/, '') ||
      (beside && beside.tokens.length <= 3 ? beside.text : '');
    const heading = rows
      .slice(Math.max(0, phrase.row.index - 5), phrase.row.index)
      .flatMap((row) => row.phrases)
      .findLast(
        (other) =>
          (Math.abs(other.x0 - phrase.x0) < 0.1 || (means(left, 'name') && other.x0 < phrase.x0)) &&
          other.tokens.length <= 4 &&
          means(other.text, 'customer', 'supplier', 'delivery'),
      );
    const headingRole = heading ? (means(heading.text, 'delivery') ? 'delivery' : roleOf(heading.text)) : 'none';
    const place = [
      `y${binOf(phrase.y0, 0.02, 0.08, 0.16, 0.3, 0.5, 0.88)}`,
      `y${binOf(phrase.y0, 0.08, 0.35, 0.88)}x${binOf(phrase.x0, 0.1, 0.45)}`,
      `row${binOf(phrase.row.index, 1, 2, 3, 5, 9)}`,
      `size${binOf(heightOf(phrase) / usualHeight, 0.85, 1.15, 1.6)}`,
      `over:${over[0] ?? 'none'}`,
      `under:${under[0] ?? 'none'}`,
      `under:${under[0] ?? 'none'}+${under[1] ?? 'none'}`,
      ...new Set(under.map((each) => `block:${each}`)),
      ...new Set(over.map((each) => `blockOver:${each}`)),
      opensBlock ? `opens${Math.min(blocks++, 2)}labels${labels}` : 'opensNone',
      ...(role === 'company' ? [`company${Math.min(companies++, 2)}`] : []),
      `heading:${headingRole}`,
      `heading:${headingRole}+${means(left, 'name') ? 'name' : heading && (heading === above[0] || heading === neighbourOf(rows, phrase.row, phrase, -1, 3)) ? 'next' : 'later'}`,
      `labels${labels}`,
    ];
    const describe = (stretches: Stretch[], cut: string): Candidate => {
      const value = stretches
        .map(textOf)
        .join(' ')
        .replace(/[,;:]$/, '');
      const key = squeezed(value);
      const core = squeezed(value.replace(/ \S+$/, (last) => (means(last, 'legal') ? '' : last)));
      const own = [
        'any',
        cut,
        `${cut}+${roleOf(phrase.text)}`,
        `role:${roleOf(value)}`,
        `words${binOf(value.split(' ').length, 2, 3, 5, 7)}`,
        value === value.toUpperCase()
          ? 'capitals'
          : /^\p{Ll}/u.test(value)
            ? 'lower'
            : / \p{Ll}{4}/u.test(value)
              ? 'sentence'
              : 'titled',
        `repeats${binOf(
          count(texts, (text) => text.includes(core)),
          2,
          3,
        )}`,
        ...(/\d/.test(value) ? ['digit'] : []),
        `legible${binOf(legibilityOf(stretches) ?? 1, 0.5, 0.8)}`,
        ...(value.includes(' ') && means(value.split(' ')[0]!, 'salutation') ? ['person'] : []),
        ...(key.length < 4 ? ['tiny'] : []),
        ...(phrase.text.endsWith(':') ? ['colon'] : []),
        ...(domains.some((domain) => core.length > 2 && (domain.includes(core) || key.includes(domain)))
          ? ['domain']
          : []),
        ...place,
      ];
      const features = [
        ...own,
        ...own.map((feature) => `${shape}|${feature}`),
        ...meaningFeatures('own', value),
        ...meaningFeatures('left', left),
      ];
      return { value, stretches, features };
    };
    const next = below[0];
    const goesOn =
      next &&
      isName &&
      (under[0] === 'company' || under[0] === 'words') &&
      pieces[0]![1] === 'whole' &&
      heightOf(phrase) < 1.3 * heightOf(next);
    return [
      ...(means(phrase.text, 'salutation') ? [] : pieces).map(([piece, cut]) => describe([piece], cut)),
      // A till spaces its letters widely, and OCR may cut such a line in two.
      ...(isTill && !beside && phrase.row.phrases.length > 1 && phrase.row.index < 6
        ? [describe(phrase.row.phrases.map(whole), `row:${roleOf(phrase.row.text)}`)]
        : []),
      ...(goesOn
        ? [
            describe(
              [pieces[0]![0], (under[0] === 'company' && piecesOf(next).at(-1)?.[0]) || whole(next)],
              `joined:${role}+${under[0]}${isOnlyForm(next.text) ? 'Form' : Math.min(next.tokens.length, 3)}`,
            ),
          ]
        : []),
    ];
  });
}

/** Every run of a few rows near the top. */
export function addressCandidates({ rows }: Printed): Candidate[] {
  const head = widelySpaced(rows.slice(0, ROWS_OF_A_LETTERHEAD));
  const roles = head.map(({ text }) => roleOf(text));
  const edge = (prefix: string, at: number): string[] => {
    const text = head[at]?.text ?? '';
    return [
      `${prefix}:${roles[at] ?? 'none'}`,
      `${prefix}Ends:${/[,.)]$/.exec(text)?.[0] ?? ''}`,
      ...conceptsOf(text).map((concept) => `${prefix}Means:${concept}`),
      ...wordFeatures(prefix, text),
      ...(/\d{5,}-? ?[A-Z]\b/.test(text) ? [`${prefix}Registration`] : []),
    ];
  };
  return head
    .flatMap((_, first) =>
      head.slice(first, first + LONGEST_ADDRESS).map((_, more): Candidate => {
        const last = first + more;
        const stretches = head
          .slice(first, last + 1)
          .flatMap(({ phrases }) => phrases.filter(({ tokens }) => !tokens.every(isSpeck)).map(whole));
        const inside = roles.slice(first, last + 1);
        const features = [
          'any',
          `rows${more}`,
          `from${binOf(first, 1, 2, 4, 7)}`,
          `afterTown${inside.includes('town') ? Math.min(more - inside.lastIndexOf('town'), 2) : 'No'}`,
          `last:${roles[last]}+${roles[last + 1]}`,
          ...inside.map((role) => `has:${role}`),
          ...edge('before', first - 1),
          ...edge('first', first),
          ...edge('last', last),
          ...edge('after', last + 1),
        ];
        return { value: stretches.map(textOf).join(' '), stretches, features };
      }),
    )
    .filter(({ stretches }) => stretches.length > 0);
}
