import type { Field } from '../../core/fields.ts';
import type { Page } from '../../core/page-model.ts';
import { Prose } from '../page/prose.ts';
import {
  fieldOf,
  isLikely,
  judged,
  LEAST_CHANCE,
  rank,
  type Candidate,
  type Candidates,
  type Chosen,
  type Model,
} from '../ranker.ts';
import { AMBIGUOUS_DATE, dateOrderOf, findDates } from '../values/dates.ts';
import { findDurations } from '../values/durations.ts';
import type { Found } from '../values/found.ts';
import { contextFeatures } from './context.ts';
import { findJurisdictions } from './jurisdictions.ts';
import { chooseParties, partyCandidates } from './parties.ts';
import { rentOf } from './rent.ts';

const LEASE =
  /\b(?:landlord|lessor|tenant|lessee|vermieter(?:in)?|baill(?:eur|eresse)|arrendadora?|loca(?:tore|trice)|verhuurder|senhori[oa])\b/i;
const SELF_REFERENCE =
  /\bthis (?:letter |\w+ )?(?:agreement|contract|lease|amendment)\b|\bdiese[sr]? (?:vertrag|vereinbarung)|présent (?:contrat|accord|bail)|presente (?:contrat|acuerdo|accord|acordo)|deze overeenkomst/gi;

/** A contract that is written as a letter gets the class of a letter, but it keeps referring to itself. */
export const readsLikeContract = (text: string): boolean =>
  (text.slice(0, 30_000).match(SELF_REFERENCE)?.length ?? 0) >= 4;

/** For a field that is learnt from generated clauses alone, whose other words say nothing of real ones. */
const withCuesOnly = (candidate: Candidate): Candidate => ({
  ...candidate,
  features: candidate.features.filter((feature) => !/~|^(?:opens|closes|at\d|share)/.test(feature)),
});

function isEnglish(text: string): boolean {
  const uses = (words: RegExp): number => text.slice(0, 20_000).match(words)?.length ?? 0;
  return uses(/\b(?:the|and|this|of)\b/gi) >= uses(/\b(?:der|und|de|le|la|el|il|di|het|van|do)\b/gi);
}

export function contractCandidates(prose: Prose): Candidates {
  const { text } = prose;
  const describe = ({ start, end, value }: Found, more: string[]): Candidate => ({
    value,
    stretches: prose.stretches(start, end),
    features: ['any', ...contextFeatures(text, start, end), ...more],
  });
  const found = findDates(text, dateOrderOf(text));
  const dates = found.map((date, at) => ({
    ...describe(date, [
      `order${Math.min(at, 2)}`,
      date.value > found[0]!.value ? 'afterFirst' : date.value < found[0]!.value ? 'beforeFirst' : 'asFirst',
    ]),
    doubt: date.isAmbiguous ? AMBIGUOUS_DATE : undefined,
  }));
  const durations = findDurations(text).map((duration) => describe(duration, [`unit${duration.value.at(-1)}`]));
  const all = {
    party: partyCandidates(prose),
    effective_date: dates,
    end_date: dates.map(withCuesOnly),
    term: durations,
    notice_period: durations.map(withCuesOnly),
    jurisdiction: findJurisdictions(text).map((place) =>
      describe(place, place.value === 'United States' ? ['federal'] : []),
    ),
  };
  if (isEnglish(text)) return all;
  // All real examples are English, and would outweigh what the generated ones show of other languages.
  const apart = (candidate: Candidate): Candidate => ({
    ...candidate,
    features: withCuesOnly(candidate).features.map((feature) => `foreign|${feature}`),
  });
  return Object.fromEntries(Object.entries(all).map(([name, some]) => [name, some.map(apart)]));
}

export function chooseContract(model: Model, { party = [], ...others }: Candidates): Chosen[] {
  const single = Object.entries(others).flatMap(([name, candidates]) => {
    const [best] = rank(model, name, candidates);
    return best && best.chance >= LEAST_CHANCE ? [{ ...best, name }] : [];
  });
  const start = single.find(({ name }) => name === 'effective_date')?.value ?? '';
  return [...chooseParties(model, party), ...single.filter(({ name, value }) => name !== 'end_date' || value > start)];
}

export function readContract(model: Model, pages: readonly Page[]): Field[] {
  const prose = new Prose(pages);
  const fields = chooseContract(model, contractCandidates(prose)).map((chosen) => fieldOf(model, judged(chosen)));
  return [...fields.filter(isLikely), ...(LEASE.test(prose.text.slice(0, 5000)) ? rentOf(pages, prose) : [])];
}
