import { seededRandom } from '../../classifier/random.ts';
import { count } from '../../core/collections.ts';
import { oddsOf, type Model } from '../../layout/models/logistic.ts';
import { headingExamplesOf, tableExamplesOf, type LabelledPage } from './examples.ts';
import { generatedPages } from './generated-pages.ts';
import { fit, type Example } from './regression.ts';

const SEED = 1;
const GENERATED_PAGES = 540;
const PENALTY = 1;

/** Tables come first, since they take their words out of the text in which headings are sought. */
export function fitModels(corpus: LabelledPage[]): Record<'table' | 'heading', Model> {
  const pages = [...corpus, ...generatedPages(GENERATED_PAGES, seededRandom(SEED))];
  const table = fitted('table', pages.flatMap(tableExamplesOf));
  const heading = fitted(
    'heading',
    pages.flatMap((page) => headingExamplesOf(page, table)),
  );
  return { table, heading };
}

function fitted(name: string, examples: Example[]): Model {
  const model = fit(examples, PENALTY);
  const wrong = count(examples, ({ signs, isYes }) => oddsOf(model, signs) > 0 !== isYes);
  console.log(
    `${name}: ${examples.length} examples, ${count(examples, ({ isYes }) => isYes)} of them yes, ${wrong} wrong`,
  );
  return model;
}

export function sourceOf(name: string, model: Model): string {
  return `// Written by \`npm run fit:layout\`. A positive weight speaks for a ${name}.
import type { Model } from './logistic.ts';

export const ${name.toUpperCase()}_MODEL: Model = ${JSON.stringify(model, undefined, 2)};
`;
}
