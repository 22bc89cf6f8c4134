import type { Classification } from '../../core/classification.ts';
import { CLASSES, SCORE } from '../derived.ts';
import { toJson } from '../json.ts';
import type { ResultStorage } from './storage.ts';

/** Later steps are given `{ classes, score }`, in which a person's correction wins. */
export const classResult: ResultStorage<Classification> = {
  write: (result, { stamp }) => ({
    classification: result ? [stamp, toJson(result.classes), result.score, toJson(result.details)] : [stamp, '', 0, ''],
  }),
  shown: `concat('{"classes":', toJSONString(${CLASSES}), ',"score":', toString(${SCORE}), '}')`,
  copy: {
    select: 'classification',
    load: ([, classes, score, details]: [number, string, number, string]) => ({
      classes: JSON.parse(classes) as string[],
      score,
      details: JSON.parse(details) as Classification['details'],
    }),
  },
};
