import { stringify } from 'yaml';
import { formatted } from '../formatted.ts';
import { valuesSchema } from './schema.ts';
import { chartSteps } from './steps.ts';
import { chartValues, type Value } from './values.ts';

function rowsOf({ path, comment, standard, children }: Value): string[] {
  if (!children) return [`| \`${path}\` | \`${JSON.stringify(standard)}\` | ${comment} |`];
  return [...(comment ? [`| **\`${path}\`** | | ${comment} |`] : []), ...children.flatMap(rowsOf)];
}

/** The files that follow from the chart's values.yaml and from steps/index.ts, by their path. */
export async function generatedFiles(): Promise<[path: string, text: string][]> {
  const values = chartValues();
  const steps = chartSteps(values);
  const reference = [
    '# Helm values\n',
    '`npm run chart` makes this page and `values.schema.json` from [values.yaml](../helm/docai/values.yaml).\n',
    '| Value | Default | Meaning |\n| - | - | - |',
    ...values.flatMap(rowsOf),
  ];
  const files = {
    'docs/values.md': reference.join('\n'),
    'helm/docai/values.schema.json': JSON.stringify(valuesSchema(values, steps)),
    'helm/docai/files/steps.yaml': `# "npm run chart" makes this list from steps/index.ts.\n${stringify(steps)}`,
  };
  return Promise.all(Object.entries(files).map(([name, text]) => formatted(name, text)));
}
