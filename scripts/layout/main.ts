// Fits the models in layout/models on the public corpus beside the checkout and on made-up pages. Usage: npm run fit:layout
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatted } from '../formatted.ts';
import { corpusPagesIn } from './corpus-pages.ts';
import { fitModels, sourceOf } from './fit-models.ts';
import { filesSetAside, TAGGED_CORPUS } from './set-aside.ts';

const tagged = await corpusPagesIn(join(TAGGED_CORPUS, 'layout'), filesSetAside());
const benchmark = await corpusPagesIn(join(TAGGED_CORPUS, '../layout'));
for (const [name, model] of Object.entries(fitModels([...tagged, ...benchmark])))
  writeFileSync(...(await formatted(`layout/models/${name}.ts`, sourceOf(name, model))));
