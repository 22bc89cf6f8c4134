// A sample with its candidates, and what counts as a right answer for it.
import { builtInType } from '../../core/fields.ts';
import { coreOfName } from '../../fields/contract/parties.ts';
import { contractCandidates } from '../../fields/contract/read-contract.ts';
import { Prose } from '../../fields/page/prose.ts';
import { sameValueKey, type Candidate, type Candidates } from '../../fields/ranker.ts';
import { printedOn } from '../../fields/trade/printed.ts';
import { tradeCandidates } from '../../fields/trade/read-trade.ts';
import { adjustmentsOf } from '../../fields/trade/sums.ts';
import { titledKind } from '../../fields/trade/title.ts';
import type { Sample } from './sample.ts';

export type Example = Sample & { candidates: Candidates; adjustments: number[] };

/** The share of its pairs of letters that a misread name still has. */
const LEAST_LIKENESS = 0.75;

export function exampleOf(sample: Sample): Example {
  const { kind, pages } = sample;
  if (kind === 'contract') return { ...sample, candidates: contractCandidates(new Prose(pages)), adjustments: [] };
  const printed = printedOn(pages);
  const isCredit = kind === 'invoice' && titledKind(printed) === 'credit_note';
  const candidates = tradeCandidates(printed, isCredit ? 'credit_note' : kind);
  return { ...sample, candidates, adjustments: adjustmentsOf(printed) };
}

function keyOf(name: string, value: string): string {
  if (name === 'party') return coreOfName(value);
  return sameValueKey(name === 'term' ? value.replace(/^P(\d+)Y$/, (_, years) => `P${12 * Number(years)}M`) : value);
}

export const isRight = ({ truth }: Sample, name: string, value: string): boolean =>
  truth[name]!.some((right) => keyOf(name, right) === keyOf(name, value));

function likenessOf(a: string, b: string): number {
  const pairsOf = (text: string): Set<string> => new Set(Array.from(text.slice(1), (_, at) => text.slice(at, at + 2)));
  const [ours, theirs] = [pairsOf(sameValueKey(a)), pairsOf(sameValueKey(b))];
  return (2 * [...ours].filter((pair) => theirs.has(pair)).length) / (ours.size + theirs.size);
}

/** Those to choose. Where OCR has misread a name or an address, it is the nearest, so that such pages teach too. */
export function rightCandidates(example: Example, name: string): Candidate[] {
  const candidates = example.candidates[name]!;
  const right = candidates.filter(({ value }) => isRight(example, name, value));
  const [truth] = example.truth[name]!;
  if (right.length > 0 || !truth || example.kind === 'contract' || builtInType(name) !== 'text') return right;
  const likenesses = candidates.map(({ value }) => likenessOf(value, truth));
  const best = Math.max(LEAST_LIKENESS, ...likenesses);
  return candidates.filter((_, at) => likenesses[at] === best);
}
