// Builds models/fields.json: npm run fields -- <the corpus's fields folder> <a folder for the pages that were read>
import { writeFileSync } from 'node:fs';
import { count, countOf, groupBy, sum } from '../../core/collections.ts';
import { SURE_ENOUGH } from '../../core/fields.ts';
import { chooseContract } from '../../fields/contract/read-contract.ts';
import { confidenceOf, fieldOf, judged, MODEL_FILE, type Model } from '../../fields/ranker.ts';
import { chooseTrade } from '../../fields/trade/read-trade.ts';
import { listedFormsOf } from '../../fields/trade/spelling.ts';
import { corpusSamples } from './corpus-samples.ts';
import { Dice } from './dice.ts';
import { exampleOf, isRight, rightCandidates, type Example } from './examples.ts';
import { fitCalibration, fitWeights, type Contest } from './fit.ts';
import { generateContract } from './generate-contract.ts';
import { generateInvoice } from './generate-invoice.ts';
import { generateReceipt } from './generate-receipt.ts';
import { itemTrials, ownFieldTrials, RULE_PRIORS, type ScaledTrial } from './rule-trials.ts';
import { WORDINGS } from './wording.ts';

const GENERATED = [
  [generateInvoice, 1100],
  [generateReceipt, 200],
  [generateContract, 700],
] as const;
const GENERATED_WEIGHT = 0.4;
const FOLDS = 3;
/** A word of a name or an address is listed if so many issuers have it. */
const LEAST_ISSUERS = 3;

function contestsFor(name: string, examples: readonly Example[]): Contest[] {
  const sizes = countOf(examples.map(({ group }) => group));
  return examples.flatMap((example) => {
    const { group, truth, origin } = example;
    if (!truth[name] || !example.candidates[name]) return [];
    const weight = origin === 'generated' ? GENERATED_WEIGHT : Math.min(1, 3 / sizes.get(group)!);
    const right = rightCandidates(example, name);
    const candidates = example.candidates[name].map((each) => ({
      features: each.features,
      isRight: right.includes(each),
    }));
    if (name === 'party') return candidates.map((candidate) => ({ group, weight, candidates: [candidate] }));
    // A value that OCR has misread is on the page all the same, so such a document does not show what absence looks like.
    return truth[name].length > 0 && right.length === 0 ? [] : [{ group, weight, candidates }];
  });
}

function wordsOf(real: readonly Example[]): string[] {
  const ofIssuers = [...groupBy(real, ({ group }) => group).values()].flatMap((same) => [
    ...new Set(
      same.flatMap(({ truth: { supplier = [], address = [] } }) => [...supplier, ...address]).flatMap(listedFormsOf),
    ),
  ]);
  const usual = WORDINGS.flatMap(({ form, street, country }) => `${form}|${street}|${country}`.split('|'));
  const common = [...countOf(ofIssuers)].flatMap(([form, issuers]) => (issuers >= LEAST_ISSUERS ? form : []));
  return [...new Set([...common, ...usual.flatMap(listedFormsOf)])].sort();
}

const [corpus, cache] = process.argv.slice(2);
if (!corpus || !cache) throw new Error("Give the corpus's fields folder, and a folder for the pages that were read.");

const real: Example[] = [];
for await (const sample of corpusSamples(corpus, cache)) real.push(exampleOf(sample));
const realGroups = [...new Set(real.map(({ group }) => group))];
const examples = [...real];
for (const [generate, howMany] of GENERATED) {
  const dice = new Dice(21);
  for (let made = 0; made < howMany; made++) examples.push(exampleOf(generate(dice, `generated-${examples.length}`)));
}

const contests = [...new Set(examples.flatMap(({ candidates }) => Object.keys(candidates)))].map(
  (name) => [name, contestsFor(name, examples)] as const,
);
function fitted(leftOut: Set<string>): Model {
  const isKept = ({ group }: { group: string }): boolean => !leftOut.has(group);
  const weights = Object.fromEntries(contests.map(([name, all]) => [name, fitWeights(all.filter(isKept))]));
  return { weights, calibration: {}, words: wordsOf(real.filter(isKept)) };
}

const trials: (ScaledTrial & { kind: string })[] = [];
for (let fold = 0; fold < FOLDS; fold++) {
  const leftOut = new Set(realGroups.filter((_, at) => at % FOLDS === fold));
  const model = fitted(leftOut);
  for (const example of real.filter(({ group, origin }) => origin === 'file' && leftOut.has(group))) {
    const { kind, candidates, adjustments, truth } = example;
    const chosen =
      kind === 'contract' ? chooseContract(model, candidates) : chooseTrade(model, candidates, adjustments);
    const found = chosen.map(judged);
    const own = [
      ...found
        .filter(({ name }) => truth[name])
        .map(({ name, value, scale, evidence }) => ({ scale, evidence, isRight: isRight(example, name, value) })),
      ...itemTrials(
        example,
        found.map((each) => fieldOf(model, each)),
      ),
      ...(kind === 'contract' ? [] : ownFieldTrials(example)),
    ];
    for (const trial of own) trials.push({ ...trial, kind });
  }
}
const shared = fitCalibration(trials.filter(({ scale }) => !RULE_PRIORS[scale]));
const calibration = Object.fromEntries(
  Array.from(
    groupBy(trials, ({ scale }) => scale),
    ([scale, some]) => [scale, fitCalibration(some, RULE_PRIORS[scale] ?? shared)],
  ),
);
const model = { ...fitted(new Set()), calibration };
writeFileSync(MODEL_FILE, `${JSON.stringify(model)}\n`);

console.log('On training files whose issuer was held out:');
for (const [key, some] of [...groupBy(trials, ({ kind, scale }) => `${kind} ${scale}`)].sort(([a], [b]) =>
  a.localeCompare(b),
)) {
  const right = (among: ScaledTrial[]): string => `${count(among, (trial) => trial.isRight)} of ${among.length}`;
  const sure = some.filter((trial) => confidenceOf(model, trial) >= SURE_ENOUGH);
  const expected = sum(some, (trial) => confidenceOf(model, trial)).toFixed(0);
  console.log(
    `${key}: ${right(some)} right, where the confidences expect ${expected}; of the sure ones ${right(sure)}`,
  );
}
process.exit(0);
