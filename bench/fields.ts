// The test parts of the suites of fields, through the built command with its default settings.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { sum } from '../core/collections.ts';
import { packageFile } from '../core/package-files.ts';
import type { Page } from '../core/page-model.ts';
import { readSettings } from '../core/settings.ts';
import { extractFields } from '../fields/extract-fields.ts';
import { extract } from '../formats/extract.ts';
import { Workbench } from './corpus.ts';
import { cpuSecondsEach } from './measure-node.ts';
import type { Measured } from './suites.ts';

export const FIELD_SUITES = ['einvoices', 'invoices', 'receipts', 'contracts'] as const;
type Suite = (typeof FIELD_SUITES)[number];

const CORPUS = packageFile('../shared/corpus/fields');
const SCORER = packageFile('../shared/score/score_fields.py');

const label = z.object({ file: z.string(), split: z.string() });
const scores = z.object({
  f1: z.number(),
  f1_header: z.number().optional(),
  f1_line_items: z.number().optional(),
  precision: z.number(),
  recall: z.number(),
  expected: z.number(),
});
type Scores = z.output<typeof scores>;

const TIMED_FILES = 15;

function filesOf(suite: Suite, wanted: 'train' | 'test'): string[] {
  const lines = readFileSync(join(CORPUS, suite, 'labels.jsonl'), 'utf8')
    .trim()
    .split('\n');
  return lines
    .map((line) => label.parse(JSON.parse(line)))
    .flatMap(({ file, split }) => (split === wanted ? file : []));
}

const measured = new Map<Suite, Promise<{ all: Scores; sure: Scores }>>();

function scoresOf(suite: Suite): Promise<{ all: Scores; sure: Scores }> {
  const measure = (bench: Workbench): { all: Scores; sure: Scores } => {
    mkdirSync(bench.inputs);
    for (const file of filesOf(suite, 'test')) copyFileSync(join(CORPUS, suite, file), join(bench.inputs, file));
    bench.ingest(['text-extraction', 'classification', 'field-extraction']);
    const score = (condition: string): Scores => {
      const rows = join(bench.folder, 'fields.jsonl');
      writeFileSync(
        rows,
        bench.docai(['sql', `SELECT file_path, name, value, item FROM documents_fields WHERE ${condition}`, '--json']),
      );
      return scores.parse(JSON.parse(execFileSync(SCORER, [suite, rows, '--json'], { encoding: 'utf8' })));
    };
    return { all: score('true'), sure: score('NOT review') };
  };
  if (!measured.has(suite)) measured.set(suite, Workbench.use(measure));
  return measured.get(suite)!;
}

export async function measureFields(suite: Suite): Promise<Measured> {
  return { figures: (await scoresOf(suite)).all, notes: [] };
}

/** The CPU time of finding the fields in a stored page model, once the process is warm. */
export async function measureFieldTime(): Promise<Measured> {
  const context = { settings: readSettings({}).extraction, progress() {} };
  const figures: Record<string, number> = {};
  for (const [suite, kind] of [
    ['invoices', 'invoice'],
    ['receipts', 'receipt'],
    ['contracts', 'contract'],
  ] as const) {
    const documents: Page[][] = [];
    for (const file of filesOf(suite, 'train').slice(0, TIMED_FILES))
      documents.push((await extract(readFileSync(join(CORPUS, suite, file)), file, context)).pages);
    const parts = [{ part: 1, classes: [kind] }];
    const seconds = await cpuSecondsEach(documents, async (pages) => extractFields({ pages, parts }, () => {}));
    figures[`${kind}_page_ms`] = (1000 * seconds * documents.length) / documents.flat().length;
  }
  return { figures, notes: [] };
}

/** Of the values that are not sent to review: how many are right, and what share of all values they are. */
export async function measureSureFields(): Promise<Measured> {
  const suites: { all: Scores; sure: Scores }[] = [];
  for (const suite of FIELD_SUITES) suites.push(await scoresOf(suite));
  const right = ({ recall, expected }: Scores): number => recall * expected;
  const given = (some: Scores): number => right(some) / some.precision;
  const sure = sum(suites, ({ sure }) => given(sure));
  const notes = suites.map(
    (each, at) => `${FIELD_SUITES[at]}: ${each.sure.precision} right of ${Math.round(given(each.sure))}`,
  );
  return {
    figures: {
      right: sum(suites, ({ sure }) => right(sure)) / sure,
      share: sure / sum(suites, ({ all }) => given(all)),
    },
    notes,
  };
}
