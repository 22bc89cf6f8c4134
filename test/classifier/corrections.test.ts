import { expect, test } from 'vitest';
import { learn } from '../../classifier/learn.ts';
import { currentStates } from '../../store/states.ts';
import { usePipelines } from '../support/pipeline.ts';
import { ownExamples, ownText } from './own-kinds.ts';
import { UNSEEN } from './unseen.ts';

const newPipeline = usePipelines();
const slip = (number: number) =>
  `Parking permit ${number}. Bay ${number + 10} is reserved for the holder. Display it behind the windscreen.`;

/** Each file is corrected to its label, in this order, beside documents that nobody has corrected. */
async function archiveWith(corrected: [name: string, text: string, label: string][]) {
  const files = [...UNSEEN.map(([, text], at) => [`other-${at}.txt`, text]), ...corrected];
  const { store, settings, folder, sync } = await newPipeline(Object.fromEntries(files), {
    DOCAI_ENABLED_STEPS: 'text-extraction,classification',
  });
  await sync();
  for (const [name, , label] of corrected) {
    const [key] = await currentStates(store, [{ bucket: '_local', path: `${folder}/${name}` }]);
    await store.correct(key!, { classes: [label] });
  }
  return { store, settings, bucket: '' };
}

test('corrections that are merged or overruled are named, and a model that keeps the other classes is used', async () => {
  const context = await archiveWith([
    ['a.txt', slip(1), 'form'],
    ['b.txt', slip(2), 'permit'],
    ['c.txt', slip(3), 'permit'],
  ]);
  const { warnings, ...learned } = await learn(ownExamples(5), context);
  expect(learned).toMatchObject({ corrections: 1, examples: 16, isInUse: true });
  expect(warnings.slice(0, 2)).toEqual([
    expect.stringMatching(/wording of \S+c\.txt, and count as one with it: \S+b\.txt\.$/),
    expect.stringMatching(/c\.txt was last corrected to permit.*left out: \S+a\.txt \(form\)\.$/),
  ]);
});

test('a model of a few odd corrections, which takes the class from other documents, is not used', async () => {
  const labels = ['invoice', 'letter', 'memo', 'receipt', 'report', 'resume'];
  const context = await archiveWith(labels.map((label, at) => [`${at}.txt`, ownText('minutes', at + 1), label]));
  expect(await learn([], context)).toMatchObject({
    isInUse: false,
    worse: expect.stringMatching(/takes the class from \d+ of \d+ other documents: \S+other-/),
  });
});
