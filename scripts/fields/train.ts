// Builds models/fields.json: npm run fields -- <the corpus's fields folder> <a folder for the pages that were read>
import { writeFileSync } from 'node:fs';
import { count, countOf, groupBy } from '../../core/collections.ts';
import { coreOfName } from '../../fields/contract/parties.ts';
import { chooseContract, contractCandidates } from '../../fields/contract/read-contract.ts';
import { Prose } from '../../fields/page/prose.ts';
import { evidenceOf, MODEL_FILE, sameValueKey, type Candidates, type Model } from '../../fields/ranker.ts';
import { printedOn } from '../../fields/trade/printed.ts';
import { chooseTrade, tradeCandidates } from '../../fields/trade/read-trade.ts';
import { corpusSamples } from './corpus-samples.ts';
import { Dice } from './dice.ts';
import { fitCalibration, fitWeights, type Contest, type Trial } from './fit.ts';
import { generateContract } from './generate-contract.ts';
import { generateInvoice, generateReceipt } from './generate-invoice.ts';
import type { Sample } from './sample.ts';

const GENERATED = [
  [generateInvoice, 900],
  [generateReceipt, 150],
  [generateContract, 400],
] as const;
const GENERATED_WEIGHT = 0.4;
const FOLDS = 3;

type Example = Omit<Sample, 'pages'> & { candidates: Candidates };

function exampleOf({ pages, ...sample }: Sample): Example {
  const { kind } = sample;
  return {
    ...sample,
    candidates: kind === 'contract' ? contractCandidates(new Prose(pages)) : tradeCandidates(printedOn(pages), kind),
  };
}

function keyOf(name: string, value: string): string {
  if (name === 'party') return coreOfName(value);
  return sameValueKey(name === 'term' ? value.replace(/^P(\d+)Y$/, (_, years) => `P${12 * Number(years)}M`) : value);
}

const isRight = ({ truth }: Example, name: string, value: string): boolean =>
  truth[name]!.some((right) => keyOf(name, right) === keyOf(name, value));

function contestsFor(name: string, examples: readonly Example[]): Contest[] {
  const sizes = countOf(examples.map(({ group }) => group));
  return examples.flatMap((example) => {
    const { group, truth, origin } = example;
    if (!truth[name] || !example.candidates[name]) return [];
    const weight = origin === 'generated' ? GENERATED_WEIGHT : Math.min(1, 3 / sizes.get(group)!);
    const candidates = example.candidates[name].map(({ features, value }) => ({
      features,
      isRight: isRight(example, name, value),
    }));
    if (name === 'party') return candidates.map((candidate) => ({ group, weight, candidates: [candidate] }));
    // A value that OCR has misread is on the page all the same, so such a document does not show what absence looks like.
    return truth[name].length > 0 && !candidates.some((candidate) => candidate.isRight)
      ? []
      : [{ group, weight, candidates }];
  });
}

const [corpus, cache] = process.argv.slice(2);
if (!corpus || !cache) throw new Error("Give the corpus's fields folder, and a folder for the pages that were read.");

const examples: Example[] = [];
for await (const sample of corpusSamples(corpus, cache)) examples.push(exampleOf(sample));
const realGroups = [...new Set(examples.map(({ group }) => group))];
const dice = new Dice(21);
for (const [generate, howMany] of GENERATED)
  for (let made = 0; made < howMany; made++) examples.push(exampleOf(generate(dice, `generated-${examples.length}`)));

const contests = [...new Set(examples.flatMap(({ candidates }) => Object.keys(candidates)))].map(
  (name) => [name, contestsFor(name, examples)] as const,
);
const fitted = (leftOut: Set<string>): Model['weights'] =>
  Object.fromEntries(contests.map(([name, all]) => [name, fitWeights(all.filter(({ group }) => !leftOut.has(group)))]));

const trials: (Trial & { name: string; kind: string })[] = [];
for (let fold = 0; fold < FOLDS; fold++) {
  const leftOut = new Set(realGroups.filter((_, at) => at % FOLDS === fold));
  const model = { weights: fitted(leftOut), calibration: {} };
  for (const example of examples.filter(({ group, origin }) => origin === 'file' && leftOut.has(group)))
    for (const chosen of (example.kind === 'contract' ? chooseContract : chooseTrade)(model, example.candidates)) {
      const { name, value } = chosen;
      if (example.truth[name])
        trials.push({ name, kind: example.kind, evidence: evidenceOf(chosen), isRight: isRight(example, name, value) });
    }
}
const shared = fitCalibration(trials);
const calibration = Object.fromEntries(
  Array.from(
    groupBy(trials, ({ name }) => name),
    ([name, some]) => [name, fitCalibration(some, shared)],
  ),
);
writeFileSync(MODEL_FILE, `${JSON.stringify({ weights: fitted(new Set()), calibration } satisfies Model)}\n`);

console.log('On training files whose issuer was held out:');
for (const [key, some] of groupBy(trials, ({ kind, name }) => `${kind} ${name}`)) {
  const { kind, name } = some[0]!;
  const labelled = examples.filter((example) => example.origin === 'file' && example.kind === kind);
  const expected = labelled.reduce(
    (total, { truth }) => total + Math.min(truth[name]?.length ?? 0, name === 'party' ? Infinity : 1),
    0,
  );
  console.log(
    `${key}: ${count(some, (trial) => trial.isRight)} right of ${some.length} given and ${expected} labelled`,
  );
}
process.exit(0);
