import { sum } from '../../core/collections.ts';
import type { Spelling } from '../network/decode.ts';
import { MISSHAPEN_AMOUNT } from './amounts.ts';

type HasWord = (word: string) => boolean;

/** How likely a page is to show a kind of word, beside one of the word list. */
const ODDS = { known: 1, number: 1, symbol: 0.3, name: 0.1, code: 0.05, jumble: 0.01, space: 0.5 };
const OPENING = /^[(["'“‘„«»¿¡*#]*/u;
const CLOSING = /(?:['’]s)?[.,]?[)\]"'”’“«»*]*[.,:;!?…%،؛؟-]?[)"'”’—]*$/u;
const NUMBER =
  /^[-+]?(?:[$€£¥@x]|(?![IO]\d)[A-Z]{1,3})?-?\d+(?:[.,:/'-]\d+)*(?:%|[$€£]|(?![IOlo]$)(?:\p{Ll}{1,2}|\p{Lu}{1,2}))?$/u;
const ONE_CASE = /^(?:\p{Lu}+|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+)$/u;
const CODE = /^(?:[\p{Lu}\d]+|[\p{Ll}\d]+)$/u;
/** What joins the parts of `well-known`, `l'été`, `and/or` or `Tel:0123`. */
const JOINT = /[-—/'’.:@&]+|[()]/u;

/** The spelling that the network and the word list make likeliest together, with the probability of that. */
export function likeliest(spellings: readonly Spelling[], hasWord: HasWord): Spelling {
  if (spellings.length === 1) return spellings[0]!;
  const weights = spellings.map(
    ({ text, probability }) =>
      probability * text.split(' ').reduce((odds, word) => odds * ODDS.space * oddsOf(word, hasWord), 1 / ODDS.space),
  );
  const best = weights.indexOf(Math.max(...weights));
  // The spellings that were too unlikely to follow are taken to be no better than the best.
  const unfollowed = Math.max(0, 1 - sum(spellings, ({ probability }) => probability));
  const odds = Math.min(ODDS.name, weights[best]! / spellings[best]!.probability);
  const plain = withPlainQuotes(spellings[best]!.text);
  const alike = sum(
    weights.filter((_, at) => at === best || withPlainQuotes(spellings[at]!.text) === plain),
    Number,
  );
  return { ...spellings[best]!, probability: alike / (sum(weights, Number) + unfollowed * odds) || 0 };
}

/** Doubt about the shape of a quote or the length of a dash is no doubt about the word. */
export function withPlainQuotes(text: string): string {
  return text
    .replace(/[“”„"]|[‘’']{2}/gu, '"')
    .replace(/[‘’]/gu, "'")
    .replaceAll('—', '-');
}

export function isKnown(word: string, hasWord: HasWord): boolean {
  const core = coreOf(word);
  if (/\p{sc=Han}/u.test(core)) return true;
  return /\p{L}/u.test(core) && core.split(JOINT).every((part) => !part || isListed(part, hasWord));
}

function coreOf(word: string): string {
  return word.replace(OPENING, '').replace(CLOSING, '');
}

function oddsOf(word: string, hasWord: HasWord): number {
  const core = coreOf(word);
  // Chinese has no spaces that would tell where its words end.
  if (/\p{sc=Han}/u.test(core)) return ODDS.known;
  if (!/[\p{L}\p{N}]/u.test(core)) return ODDS.symbol;
  if (NUMBER.test(core)) return MISSHAPEN_AMOUNT.test(core) ? ODDS.jumble : ODDS.number;
  const parts = core.split(JOINT);
  const odds = parts.map((part) => {
    if (!part || NUMBER.test(part) || isListed(part, hasWord)) return ODDS.known;
    return ONE_CASE.test(part) ? ODDS.name : CODE.test(part) ? ODDS.code : ODDS.jumble;
  });
  return Math.min(...odds) * ODDS.symbol ** (parts.length - 1);
}

/** A word may be set in capitals, or start a sentence. */
function isListed(word: string, hasWord: HasWord): boolean {
  const lower = word.toLowerCase();
  return (
    ONE_CASE.test(word) &&
    (hasWord(word) || hasWord(lower) || (word === word.toUpperCase() && hasWord(word[0]! + lower.slice(1))))
  );
}
