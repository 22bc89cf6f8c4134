import { folded } from '../page/concepts.ts';
import type { Found } from '../values/found.ts';

const REGIONS = `Alabama, Alaska, Arizona, Arkansas, California, Colorado, Connecticut, Delaware, Florida, Georgia, Hawaii, Idaho,
  Illinois, Indiana, Iowa, Kansas, Kentucky, Louisiana, Maine, Maryland, Massachusetts, Michigan, Minnesota, Mississippi, Missouri,
  Montana, Nebraska, Nevada, New Hampshire, New Jersey, New Mexico, New York, North Carolina, North Dakota, Ohio, Oklahoma, Oregon,
  Pennsylvania, Rhode Island, South Carolina, South Dakota, Tennessee, Texas, Utah, Vermont, Virginia, Washington, West Virginia,
  Wisconsin, Wyoming, District of Columbia, Ontario, Quebec, British Columbia, Alberta, New South Wales, Victoria, Queensland,
  England and Wales, England, Scotland, Northern Ireland, Hong Kong`;
const COUNTRIES =
  'AT AU BE BM BR CA CH CN CZ DE DK ES FI FR GB GR IE IL IN IT JP KR KY LU MX MY NL NO NZ PL PT SE SG TW US ZA AE AR';
const LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];
/** As in "deutsches Recht" and "droit français". */
const ADJECTIVES = {
  England: 'english',
  Germany: 'german deutsches deutschem deutschen',
  Austria: 'austrian osterreichisches osterreichischem',
  Switzerland: 'swiss schweizer schweizerisches schweizerischem',
  France: 'french francais francaise',
  Belgium: 'belgian belge belgisch',
  Spain: 'spanish espanol espanola espanolas',
  Italy: 'italian italiana italiano',
  Netherlands: 'dutch nederlands',
  Portugal: 'portuguese portugues portuguesa',
  Brazil: 'brazilian brasileira brasileiro',
};
const LAW = /\blaws?\b|recht|droit|\bloi\b|\bley(?:es)?\b|legisla|derecho|\blegge\b|diritto|\blei\b|direito/gi;
const REACH = 110;

let names: Map<string, string> | undefined;

function placeNames(): Map<string, string> {
  const nameIn = (language: string): Intl.DisplayNames => new Intl.DisplayNames(language, { type: 'region' });
  const [english, all] = [nameIn('en'), LANGUAGES.map(nameIn)];
  return new Map([
    ...COUNTRIES.split(' ').flatMap((code) => all.map((each) => [folded(each.of(code)!), english.of(code)!] as const)),
    ...REGIONS.split(/,\s+/).map((region) => [folded(region), region] as const),
    ...Object.entries(ADJECTIVES).flatMap(([place, words]) => words.split(' ').map((word) => [word, place] as const)),
  ]);
}

/** The states and countries that are named near a word for law. The value is the English name. */
export function findJurisdictions(text: string): Found[] {
  names ??= placeNames();
  const found: Found[] = [];
  let searched = 0;
  for (const { index } of text.matchAll(LAW)) {
    const from = Math.max(searched, index - REACH / 2);
    const words = [...text.slice(from, index + REACH).matchAll(/\p{L}+/gu)];
    const plain = words.map(([word]) => word.toLowerCase().normalize('NFD').replace(/\p{M}/gu, ''));
    for (let at = 0; at < words.length; at++) {
      const length = [3, 2, 1].find(
        (length) => at + length <= words.length && names!.has(plain.slice(at, at + length).join(' ')),
      );
      if (!length) continue;
      const last = words[at + length - 1]!;
      searched = from + last.index + last[0].length;
      found.push({
        start: from + words[at]!.index,
        end: searched,
        value: names.get(plain.slice(at, at + length).join(' '))!,
      });
      at += length - 1;
    }
  }
  return found;
}
