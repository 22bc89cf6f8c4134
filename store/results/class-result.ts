import type { Classification, ShownClasses } from '../../core/classification.ts';
import type { DocumentKey } from '../../core/document.ts';
import { CLASSES, PARTS, SCORE } from '../derived.ts';
import { toJson } from '../json.ts';
import { rowsByKey } from '../rows-by-key.ts';
import type { Store } from '../store.ts';
import type { ResultStorage } from './storage.ts';

const PARTS_AS_JSON = `arrayStringConcat(arrayMap(part -> concat('{"part":', toString(part.1),
  ',"firstPage":', ifNull(toString(part.2), 'null'), ',"lastPage":', ifNull(toString(part.3), 'null'),
  ',"class":', toJSONString(part.4), ',"score":', toString(part.5), '}'), ${PARTS}), ',')`;

/** Later steps are given `{ classes, score, parts }`, in which a person's correction wins. */
export const classResult: ResultStorage<Classification> = {
  write: (result, { stamp }) => ({
    classification: result ? [stamp, toJson(result.classes), result.score, toJson(result.details)] : [stamp, '', 0, ''],
  }),
  shown: `concat('{"classes":', toJSONString(${CLASSES}), ',"score":', toString(${SCORE}), ',"parts":[', ${PARTS_AS_JSON}, ']}')`,
  copy: {
    select: 'classification',
    load: ([, classes, score, details]: [number, string, number, string]) => ({
      classes: JSON.parse(classes) as string[],
      score,
      details: JSON.parse(details) as Classification['details'],
    }),
  },
};

/** Gives undefined for a document whose classification has not reached this replica. */
export async function shownClassesOf(
  store: Store,
  keys: readonly DocumentKey[],
): Promise<(ShownClasses | undefined)[]> {
  const isClassified = "outcomes['classification'].2 = 'Succeeded'";
  const rows = await rowsByKey<{ json: string }>(store, keys, `${classResult.shown} AS json`, isClassified);
  return rows.map((row) => row && (JSON.parse(row.json) as ShownClasses));
}
