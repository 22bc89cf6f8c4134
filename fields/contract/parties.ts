import { groupBy } from '../../core/collections.ts';
import { folded, means } from '../page/concepts.ts';
import type { Prose } from '../page/prose.ts';
import { binOf } from '../page/surroundings.ts';
import { scoreOf, sigmoid, type Candidate, type Chosen, type Model } from '../ranker.ts';
import type { Found } from '../values/found.ts';
import { contextFeatures, cuesOf } from './context.ts';

const FORMS = String.raw`(?:Inc|INC|Corp|CORP|Ltd|LTD|Co|CO|Lda|Jr|JR)\b\.?|(?:[Ii]ncorporated|INCORPORATED|Limited|LIMITED|LLC|LLP|LP|plc|PLC|GmbH|III)\b|(?:[A-Z]\.){2,3}|S\.[rpn]\.[lAc]\.|e\.[KV]\.|L\.L\.C\b`;
const WORD = String.raw`(?:${FORMS}|\p{Lu}\.|(?:\p{Ll}{1,2}|\d{1,2})?\p{Lu}(?:[\p{L}\d’'&-]|\.(?=\p{L}))*)`;
const NAME = new RegExp(
  String.raw`(?<![\p{L}\d])${WORD}(?:(?: (?:& |of |van de[nr] |de la |de |del |da |dos |van |von |der )?)${WORD}|, (?:${FORMS})){0,8}`,
  'gu',
);
const LEAD_IN =
  /^(?:.*\b(?:AGREEMENT|Agreement|BETWEEN|Between|WHEREAS|WHEREOF) |(?:(?:Mr|Ms|Mrs|Dr|Dear|AND|By|Herrn?|Frau|Firma|Monsieur|Madame|Don|Doña|D\.|Zwischen|Entre|Tra|Tussen) )+)/;
/** Parties are named at the start, and again where they sign. */
const OPENING = 3000;
const SIGNING = /\/s\/|\bBy:|\bName:|Sincerely|truly yours|WITNESS WHEREOF/gi;
const CLAUSE_START = /\n|\b(?:between|zwischen|entre|tra|tussen|parte) |[,);–] (?:and|und|et|y|e|en) /gi;
const MOST_MENTIONS = 500;
const LEAST_CHANCE = 0.4;

export function findNames(text: string): Found[] {
  return Array.from(text.matchAll(NAME), ({ 0: printed, index }) => {
    const start = index + (LEAD_IN.exec(printed)?.[0].length ?? 0);
    const end = index + printed.replace(/[’']s$/, '').length;
    return { start, end, value: text.slice(start, end) };
  }).filter(({ value }) => value.length >= 3);
}

/** Names that differ only in their legal form are one party's. */
export function coreOfName(name: string): string {
  const words = folded(name)
    .split(' ')
    .filter((word) => word !== 'and' && word !== 'the');
  while (words.length > 1 && means(words.at(-1)!, 'legal')) words.pop();
  return words.join('');
}

/** A party's clause opens with its name, and goes on to its seat and to what it is called from then on. */
function clauseFeatures(
  text: string,
  start: number,
  end: number,
  mentions: readonly { start: number; end: number; name: string }[],
): string[] {
  const from = Math.max(
    ...Array.from(
      text.slice(0, Math.min(start, OPENING)).matchAll(CLAUSE_START),
      (match) => match.index + match[0].length,
    ),
    0,
  );
  const earlier = mentions.filter((other) => other.start >= from && other.end <= start && other.name.includes(' '));
  const rest = text.slice(end, end + 250);
  const cues = cuesOf(rest.split(/\n(?=[\p{L}\d(]{1,4}[.)]? )/u)[0]!).filter(
    (cue) => cue === 'named' || cue === 'seat',
  );
  const first = `first${Number(earlier.length === 0 && start - from < 40)}`;
  return [
    first,
    ...cues.map((cue) => `${first}+${cue}`),
    ...(/^ \d|^, \d+ ?[,(\n]/.test(rest) ? ['beforeNumber'] : []),
    ...(/\d,? $/.test(text.slice(Math.max(0, start - 3), start)) ? ['afterNumber'] : []),
    ...(/(?:^|\n)$/.test(text.slice(Math.max(0, start - 1), start)) && rest.startsWith('\n') ? ['alone'] : []),
  ];
}

export function partyCandidates(prose: Prose): Candidate[] {
  const { text } = prose;
  const signings = Array.from(text.matchAll(SIGNING), ({ index }) => index).slice(-20);
  const isAtSigning = (at: number): boolean => signings.some((signing) => Math.abs(at - signing) < 120);
  const mentions: { start: number; end: number; name: string; isJoined?: true }[] = [];
  for (const { start, end, value: name } of findNames(text)) {
    if (start > OPENING && !isAtSigning(start)) continue;
    const previous = mentions.at(-1);
    if (
      previous &&
      text.slice(previous.end, start) === ' and ' &&
      !means(previous.name, 'legal') &&
      means(name, 'legal') &&
      name.includes(' ')
    )
      mentions.push({ start: previous.start, end, name: text.slice(previous.start, end), isJoined: true });
    if (mentions.push({ start, end, name }) > MOST_MENTIONS) break;
  }
  const lower = text.toLowerCase();
  const ordinary = new Set(text.slice(0, 60_000).match(/(?<![\p{L}.@/])\p{Ll}{2,}/gu));
  let companies = 0;
  return Array.from(
    groupBy(mentions, ({ name }) => coreOfName(name)),
    ([core, same]): Candidate => {
      const hasForm = ({ name }: { name: string }): boolean =>
        name.includes(' ') && means(name.split(' ').at(-1)!, 'legal');
      const shown = same.find((each) => hasForm(each) && /\p{Ll}/u.test(each.name)) ?? same.find(hasForm) ?? same[0]!;
      const words = shown.name.split(' ');
      const [isOpening, isSigning] = [same[0]!.start <= OPENING, same.some(({ start }) => isAtSigning(start))];
      const common = words.filter((word) => ordinary.has(word.toLowerCase())).length / words.length;
      const shape = hasForm(shown)
        ? 'company'
        : words.length === 1
          ? 'word'
          : common > 0.4
            ? 'ordinary'
            : /^\S+ \p{Lu}\. \S+$/u.test(shown.name)
              ? 'person'
              : words.length <= 3
                ? 'short'
                : 'long';
      const around = same.slice(0, 4).flatMap(({ start, end }) => contextFeatures(text, start, end, true));
      const own = [
        'any',
        `at${binOf(same[0]!.start, 300, 700, 1500, OPENING)}`,
        `opening${Number(isOpening)}signing${Number(isSigning)}`,
        `mentions${binOf(same.length, 2, 3, 6)}`,
        ...(same.some(({ end }) => /^[^.()“"]{0,160}\([^)]{0,90}[“"„«]/.test(text.slice(end, end + 260)))
          ? ['defined']
          : []),
        ...(same.some(({ start }) => /\/s\/ ?$/i.test(text.slice(Math.max(0, start - 5), start))) ? ['signs'] : []),
        ...(same.some(({ end }) => /^\s(?:By\b|\/s\/)/.test(text.slice(end, end + 5))) ? ['signedFor'] : []),
        ...(lower.includes(`. ${words.at(-1)!.toLowerCase()}:`) || lower.includes(`dear ${words[0]!.toLowerCase()}`)
          ? ['greeted']
          : []),
        ...around.filter((feature) => /^near:(?:between|and)$/.test(feature)),
      ];
      const features = [
        ...own,
        ...own.map((feature) => `${shape}|${feature}`),
        ...around,
        `common${binOf(common, 0.01, 0.6, 0.99)}`,
        ...clauseFeatures(text, same[0]!.start, same[0]!.end, mentions).flatMap((feature) => [
          feature,
          `${shape}|${feature}`,
        ]),
        `last~${folded(words.at(-1)!)}`,
        ...(shape === 'company' ? [`company${Math.min(companies++, 3)}`] : []),
        ...(shown.isJoined ? ['joined'] : []),
        ...(means(shown.name, 'street') ? ['street'] : []),
        ...(mentions.some(
          ({ name, isJoined }) =>
            !isJoined &&
            name.length > shown.name.length &&
            name.toLowerCase().startsWith(shown.name.toLowerCase()) &&
            coreOfName(name) !== core,
        )
          ? ['shortened']
          : []),
      ];
      return { value: shown.name, stretches: prose.stretches(shown.start, shown.end), features };
    },
  );
}

/** A contract has several parties, so each name is judged alone. Of two names of which one holds the other, the likelier stays. */
export function chooseParties(model: Model, candidates: readonly Candidate[]): Chosen[] {
  const likely = candidates
    .map((candidate) => ({ ...candidate, name: 'party', chance: sigmoid(scoreOf(model, 'party', candidate)) }))
    .filter(({ chance }) => chance >= LEAST_CHANCE);
  const overlap = (a: Chosen, b: Chosen): boolean =>
    [
      [a, b],
      [b, a],
    ].some(([x, y]) => folded(x!.value).includes(folded(y!.value)));
  return likely.filter((party) => !likely.some((other) => other.chance > party.chance && overlap(party, other)));
}
