import { toJson } from '../json.ts';
import type { ResultStorage } from './storage.ts';

const STORED = 'results[{step:String}].2';

/** Any JSON, under the step's name, so a new step needs no migration. It shows as `metadata.results.<name>`. */
export const jsonResult: ResultStorage = {
  write: (result, { step, stamp }) => ({ results: { [step]: [stamp, result === undefined ? '' : toJson(result)] } }),
  shown: STORED,
  copy: { select: STORED, load: (json: string) => JSON.parse(json || 'null') as unknown },
};
