import { folded } from '../page/concepts.ts';
import { overlapsAny, type Found } from './found.ts';

const NUMBER_WORDS: Record<number, string> = {
  1: 'one first ein eine einem einen eines einer un une uno una een um uma',
  2: 'two second zwei deux dos due twee dois duas',
  3: 'three third drei trois tres tre drie',
  4: 'four fourth vier quatre cuatro quattro quatro',
  5: 'five fifth funf cinq cinco cinque vijf',
  6: 'six sixth sechs seis sei zes',
  7: 'seven seventh sieben sept siete sette zeven sete',
  8: 'eight acht huit ocho otto oito',
  9: 'nine neun neuf nueve nove negen',
  10: 'ten tenth zehn dix diez dieci tien dez',
  12: 'twelve zwolf douze doce dodici twaalf doze',
  14: 'fourteen vierzehn',
  15: 'fifteen quinze quince quindici',
  18: 'eighteen achtzehn',
  20: 'twenty',
  24: 'twenty-four vingt-quatre veinticuatro ventiquattro',
  30: 'thirty dreissig trente treinta trenta dertig trinta',
  36: 'thirty-six trente-six trentasei',
  45: 'forty-five',
  60: 'sixty sechzig soixante sesenta sessanta zestig sessenta',
  90: 'ninety neunzig noventa novanta negentig',
};
const COUNTS = new Map(
  Object.entries(NUMBER_WORDS).flatMap(([count, words]) =>
    words.split(' ').map((word) => [folded(word), count] as const),
  ),
);
const DURATION =
  /(?<![\p{L}\d.-])(\d{1,3}|\p{L}{2,12}(?:-\p{L}{3,6})?)(?: ?\((\d{1,3}|[\p{L} -]{2,20})(?:st|nd|rd|th)?\))?(?:st|nd|rd|th)?[- ]?(?:(?:calendar|consecutive|full|business) )?(?:(years?|anniversary|jahr(?:en?|es)?|ans?|années?|años?|ann[oi]|jaar|jaren|anos?)|(months?|monat(?:en?|s)?|mois|mes(?:es|[ei])?|mês|maand(?:en)?)|(weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken)|(days?|tagen?|jours?|d[ií]as?|giorni|dagen))(?!\p{L})/giu;

/** Italian deeds put the unit first, as in "anni sei". */
const UNIT_FIRST = /(?<!\p{L})(?<!\d |\) )(?:(anni)|(mesi)|giorni) (\d{1,3}(?!\d)|\p{L}{3,12})/giu;

const countOf = (printed: string): string | undefined =>
  /^\d+$/.test(printed) ? printed : COUNTS.get(folded(printed));

/** As ISO 8601, in the unit that is printed. */
export function findDurations(text: string): Found[] {
  const reversed = Array.from(text.matchAll(UNIT_FIRST)).flatMap(
    ({ 0: printed, 1: years, 2: months, 3: number, index }) => {
      const count = countOf(number!);
      return count
        ? [{ start: index, end: index + printed.length, value: `P${Number(count)}${years ? 'Y' : months ? 'M' : 'D'}` }]
        : [];
    },
  );
  const found = Array.from(text.matchAll(DURATION)).flatMap((match) => {
    const [printed, first = '', bracketed = '', years, months, weeks] = match;
    const count = [bracketed, first].find((each) => /^\d+$/.test(each)) ?? COUNTS.get(folded(first));
    // Without a space, a number word and a unit also make up ordinary words.
    if (!count || !/[- \d]/.test(printed)) return [];
    const unit = years ? 'Y' : months ? 'M' : weeks ? 'W' : 'D';
    return [{ start: match.index, end: match.index + printed.length, value: `P${Number(count)}${unit}` }];
  });
  return [...found, ...reversed.filter((each) => !overlapsAny(each, found))].sort((a, b) => a.start - b.start);
}
