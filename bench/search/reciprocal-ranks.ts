import { sum } from '../../core/collections.ts';
import type { LabelledQuestion } from './questions.ts';

export const RANKED = 10;

type Find = (text: string) => Promise<Parameters<LabelledQuestion['isAnsweredBy']>[0][]>;

/** The share that is answered in the first five, and the mean reciprocal rank of all and of each kind. */
export async function scored(questions: LabelledQuestion[], find: Find): Promise<Record<string, number>> {
  const answers: { kind: string; rank: number }[] = [];
  for (const { text, kind, isAnsweredBy } of questions)
    answers.push({ kind, rank: (await find(text)).findIndex(isAnsweredBy) + 1 || Infinity });
  const meanReciprocal = (some: typeof answers) => sum(some, ({ rank }) => 1 / rank) / some.length;
  return {
    firstFive: sum(answers, ({ rank }) => Number(rank <= 5)) / answers.length,
    mrr: meanReciprocal(answers),
    ...Object.fromEntries(
      answers.map(({ kind }) => [kind, meanReciprocal(answers.filter((each) => each.kind === kind))]),
    ),
  };
}

export const notesOf = (scores: Record<string, Record<string, number>>): string[] =>
  Object.entries(scores).map(
    ([name, figures]) =>
      `${name}: ${Object.entries(figures)
        .map(([figure, value]) => `${figure} ${value.toFixed(3)}`)
        .join(', ')}`,
  );
