import { expect, test } from 'vitest';
import { stepsInOnePod } from '../../controller/one-pod.ts';
import { readSettings } from '../../core/settings.ts';
import { withSteps } from '../../pipeline/load-steps.ts';
import type { QueueEntry } from '../../store/queue.ts';

const [TEXT, CLASS, SIGNATURE, FIELDS] = [
  'text-extraction',
  'classification',
  'signature-recognition',
  'field-extraction',
];
const env = { DOCAI_ONE_POD_FILES: '2', DOCAI_ONE_POD_STEPS: [TEXT, SIGNATURE, FIELDS].join() };
const small = { size: 1000, setbacks: 0 };

test.for([
  ['a small batch', [small, small], [TEXT, SIGNATURE, FIELDS], [TEXT, SIGNATURE, FIELDS]],
  ['a step that waits for one with its own pod', [small], [TEXT, CLASS, SIGNATURE, FIELDS], [TEXT, SIGNATURE]],
  ['one step', [small], [TEXT], []],
  ['too many files', [small, small, small], [TEXT, FIELDS], []],
  ['too many bytes', [{ ...small, size: 2 ** 26 }], [TEXT, FIELDS], []],
  ['a setback', [{ ...small, setbacks: 1 }], [TEXT, FIELDS], []],
] as [string, QueueEntry[], string[], string[]][])('the steps in one pod, for %s', ([, entries, steps, together]) => {
  expect(stepsInOnePod(entries, steps, withSteps(readSettings(env)))).toEqual(together);
});
