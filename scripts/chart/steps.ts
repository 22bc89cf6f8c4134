import { stateOutputOf } from '../../core/step-graph.ts';
import { BUILT_IN_STEPS } from '../../steps/index.ts';
import type { Step } from '../../steps/step.ts';
import type { Value } from './values.ts';

/** What the templates know of a built-in step. */
export interface ChartStep {
  name: string;
  needs: readonly string[];
  after: readonly string[];
  state: string;
  template: string;
  /** Its key in the values. */
  key: string;
  /** values.yaml has no section for it, so its values are those of `stepDefaults`. */
  takesDefaults: boolean;
  /** It comes after every other step, the user's included. */
  isLast?: true;
  uses: string[];
}

const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

export function chartSteps(values: Value[], steps: readonly Step[] = BUILT_IN_STEPS): ChartStep[] {
  return steps.map((step) => {
    const { name, needs, after = [], isLast, readsFile, services = [] } = step;
    const { values: key, template } = step.chart ?? { values: camelCase(name), template: `${name}-template` };
    const takesDefaults = !values.some(({ path }) => path === key);
    const uses = ['clickhouse', ...(readsFile ? ['s3'] : []), ...services];
    return {
      name,
      needs,
      after,
      state: stateOutputOf(step),
      template,
      key,
      takesDefaults,
      ...(isLast && { isLast }),
      uses,
    };
  });
}
