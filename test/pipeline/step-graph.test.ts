import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { readSettings } from '../../core/settings.ts';
import type { StepDeclaration } from '../../core/step-graph.ts';
import { withSteps } from '../../pipeline/load-steps.ts';
import { dueSteps, isOutdated } from '../../pipeline/plan.ts';
import { BUILT_IN_STEPS } from '../../steps/index.ts';
import type { DocumentState } from '../../store/states.ts';

const settingsWith = (others: StepDeclaration[], env = {}) => withSteps(readSettings(env), others);

const LAST = { name: 'last', needs: [], after: ['fields', 'signature-recognition'] };
const FIELDS = { name: 'fields', needs: ['text-extraction'], after: ['classification'] };
const STEPS = 'text-extraction,classification,fields,last';

/** Its outcomes are stamped in the order in which they are given. */
function rowWith(states: Record<string, 'Succeeded' | 'Refused'>, wanted: string[]) {
  const outcomes = Object.entries(states).map(([step, state], at) => [
    step,
    { state, stamp: at + 1, version: '1', codes: [] },
  ]);
  return {
    isCurrent: true,
    size: 1,
    correctedAt: { class: 0, signature: 0, extraction: 0, fields: 0 },
    wanted,
    outcomes: Object.fromEntries(outcomes),
  } as DocumentState;
}

test.for([
  [{}, STEPS, STEPS, 'text-extraction,classification,fields,last'],
  [{ 'text-extraction': 'Refused' }, STEPS, STEPS, 'last'],
  [{ 'text-extraction': 'Succeeded' }, STEPS, 'fields,last', ''],
  [{ 'text-extraction': 'Succeeded' }, 'text-extraction,fields,last', 'fields,last', 'fields,last'],
  [{}, 'classification,fields,last', 'classification,fields,last', 'last'],
  [{}, STEPS, 'classification,fields,last', ''],
] as const)('with %j, where %s are wanted and %s are to run, "%s" are due', ([states, wanted, toRun, due]) => {
  const settings = settingsWith([LAST, FIELDS], { DOCAI_STEPS: toRun });
  expect(dueSteps(rowWith(states, wanted.split(',')), settings).join()).toBe(due);
});

test('a result is outdated when it is older than one that it waits for', () => {
  const settings = settingsWith([FIELDS]);
  const isStale = (...steps: string[]) =>
    isOutdated(rowWith(Object.fromEntries(steps.map((step) => [step, 'Succeeded'])), steps), 'fields', '1', settings);
  expect(isStale('text-extraction', 'classification', 'fields', 'indexing')).toBe(false);
  expect(isStale('text-extraction', 'fields', 'classification')).toBe(true);
  expect(isStale('classification', 'fields', 'text-extraction')).toBe(true);
});

test('a step that lacks its setting is switched off', () => {
  const step: StepDeclaration = { name: 'send', needs: [], isConfigured: ({ opensearch }) => Boolean(opensearch) };
  expect(settingsWith([step], { DOCAI_STEPS: 'send' })).toMatchObject({ steps: [], disabledSteps: ['send'] });
  expect(settingsWith([step], { OPENSEARCH_URL: 'http://localhost:9200' }).steps).toContain('send');
});

test.for<[StepDeclaration[], Record<string, string>, RegExp]>([
  [[], { DOCAI_STEPS: 'ocr' }, /DOCAI_STEPS: takes text-extraction, classification/],
  [[{ name: 'a', needs: ['ocr'] }], {}, /a waits for "ocr", which is no step/],
  [
    [
      { name: 'a', needs: ['b'] },
      { name: 'b', needs: [], after: ['a'] },
    ],
    {},
    /cycle: a waits for b waits for a/,
  ],
  [[{ name: 'indexing', needs: [] }], {}, /taken by docai itself/],
  [[{ name: 'text-classification', needs: [] }], {}, /taken by docai itself/],
  [[{ name: 'batch', needs: [] }], {}, /taken by docai itself/],
])('%j with %j is refused', ([others, env, message]) => {
  expect(() => settingsWith(others, env)).toThrow(message);
});

test('the pipeline and the store name no step', () => {
  const names = new RegExp(`'(${BUILT_IN_STEPS.map(({ name }) => name).join('|')})'`);
  const naming = ['pipeline', 'store']
    .flatMap((folder) => readdirSync(packageFile(folder), { recursive: true }).map((file) => `${folder}/${file}`))
    // A migration converts the rows of earlier releases, and the class has a column of its step's name.
    .filter((file) => file.endsWith('.ts') && !/^store\/(migrations\/|results\/class-result)/.test(file))
    .filter((file) => names.test(readFileSync(packageFile(file), 'utf8')));
  expect(naming).toEqual([]);
});
