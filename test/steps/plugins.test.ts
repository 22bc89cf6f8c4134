import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { readSettings } from '../../core/settings.ts';
import { loadSteps } from '../../pipeline/load-steps.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import { backfillJobs, deadLetterJobs } from '../../pipeline/redo.ts';
import { currentStates } from '../../store/states.ts';
import { makePdf, PROSE } from '../formats/pdf/make-pdf.ts';
import { docai, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { CAUSE, ofStep, usePipelines } from '../support/pipeline.ts';
import { ANNOUNCER, PAGE_COUNT, pluginFiles, RESULTS } from '../support/plugins.ts';

const pipelineOn = usePipelines();
const INVOICE = 'Invoice 17. Total due: 40 EUR.';
const REASON = "(JSONExtractString(metadata, 'reason', 'code'), JSONExtractString(metadata, 'reason', 'message'))";

const plugin = (run: string, { name = 'mine', needs = [] as string[], version = '1' } = {}) =>
  `export default { ...${JSON.stringify({ name, needs, version })}, run: ${run} };`;

/** A plugin's processes keep its module loaded, so each test has its own. */
async function pipelineWith(files: Record<string, string>, steps: string, sources: string[], env = {}) {
  const pipeline = await pipelineOn(files, {
    DOCAI_PLUGINS: pluginFiles(...sources),
    DOCAI_ENABLED_STEPS: steps,
    ...env,
  });
  const pool = (pipeline.runner.pool = new ParserPool(pipeline.settings));
  onTestFinished(() => pool.close());
  return pipeline;
}

test('the plugin of the docs runs in docai ingest, and a new version is a backfill', async () => {
  const page = (sheet: { lines(lines: string[], x: number, y: number): unknown }) => sheet.lines(PROSE, 70, 100);
  const cwd = temporaryFolder({ 'in/a.pdf': await makePdf(page, page, page), 'page-count.mjs': PAGE_COUNT });
  const options = { cwd, env: { DOCAI_PLUGINS: 'page-count.mjs', DOCAI_ENABLED_STEPS: 'text-extraction,page-count' } };
  expect(await docai(['ingest', 'in'], options)).toMatchObject({ code: 0 });

  writeFileSync(join(cwd, 'page-count.mjs'), PAGE_COUNT.replace("version: '1'", "version: '2'"));
  const { stdout } = await docai(['backfill', 'page-count', '--type', 'pdf', '--json'], options);
  expect(JSON.parse(stdout)).toMatchObject({ step: 'page-count', changed: 0, unchanged: 1, failed: 0 });
  expect(await docai(['backfill', 'page-count', '--code', 'unknown'], options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--code does not take "unknown". It takes too-large,'),
  });

  expect((await docai(['show', 'in/a.pdf'], { cwd })).stdout).toMatch(/^Results +page-count: \{"pages":3\}$/m);
  const [row] = await sql<{ metadata: string }>('SELECT metadata FROM documents', { cwd });
  expect(JSON.parse(row!.metadata)).toMatchObject({
    status: 'complete',
    results: { 'page-count': { pages: 3 } },
    steps: { 'page-count': { state: 'Succeeded', version: '2' } },
  });
});

test('a plugin gets the file and earlier results but no credentials, and runs again after the steps that it needs', async () => {
  vi.stubEnv('CLICKHOUSE_PASSWORD', 'secret');
  onTestFinished(() => void vi.unstubAllEnvs());
  const last = plugin(
    `async ({ file, bytes, pages, resultOf }) => ({
      file: [file.name, file.size],
      start: (await bytes()).toString('utf8', 0, 7),
      kind: (await pages())[0].blocks[0].kind,
      classes: (await resultOf('classification')).classes,
      count: await resultOf('page-count'),
      password: process.env.CLICKHOUSE_PASSWORD ?? null,
    })`,
    { name: 'last', needs: ['page-count', 'classification'] },
  );
  const steps = 'text-extraction,classification,page-count,last';
  const pipeline = await pipelineWith({ 'a.txt': INVOICE, 'copy.txt': INVOICE }, steps, [last, PAGE_COUNT]);
  await pipeline.sync();
  const results = await pipeline.column(RESULTS);
  for (const name of ['a.txt', 'copy.txt']) {
    expect(JSON.parse(results[name] as string).last).toEqual({
      file: [name, INVOICE.length],
      start: 'Invoice',
      kind: 'paragraph',
      classes: ['invoice'],
      count: { pages: 1 },
      password: null,
    });
  }

  const counts = { due: 0, upToDate: 0, unfit: 0 };
  const reports = await pipeline.work(backfillJobs('classification', { force: true }, pipeline.runner, counts));
  expect(Object.fromEntries(reports.map(({ step, processed }) => [step, processed]))).toEqual({
    classification: 2,
    last: 2,
  });
});

test('a corrected class outdates the steps that wait for it, on that document alone', async () => {
  const files = { 'a.txt': INVOICE, 'b.txt': `${INVOICE} Thank you.` };
  const { sync, work, column, store, runner, folder } = await pipelineWith(
    files,
    'text-extraction,classification,announce',
    [ANNOUNCER],
  );
  await sync();
  const [document] = await currentStates(store, [{ bucket: LOCAL_BUCKET, path: join(folder, 'a.txt') }]);
  await store.correct(document!, { classes: ['receipt'] });
  for (const due of [1, 0]) {
    const counts = { due: 0, upToDate: 0, unfit: 0 };
    await work(backfillJobs('announce', {}, runner, counts));
    expect(counts).toEqual({ due, upToDate: 2 - due, unfit: 0 });
  }
  expect(await column("JSONExtractRaw(metadata, 'results', 'announce', 'classes')")).toEqual({
    'a.txt': '["receipt"]',
    'b.txt': '["invoice"]',
  });
});

test('a plugin that only comes after other steps also runs on a refused file', async () => {
  const steps = 'text-extraction,classification,announce';
  const { sync, column } = await pipelineWith(
    { 'a.txt': INVOICE, 'empty.txt': '', 'large.txt': 'x'.repeat(101) },
    steps,
    [ANNOUNCER],
    { DOCAI_MAX_FILE_SIZE: '100' },
  );
  await sync();
  expect(await column(`(status, ${RESULTS})`)).toEqual({
    'a.txt': ['complete', '{"announce":{"type":"TXT","classes":["invoice"]}}'],
    'empty.txt': ['refused', '{"announce":{"type":null,"classes":null}}'],
    'large.txt': ['refused', '{"announce":{"type":null,"classes":null}}'],
  });
});

test('a plugin cannot have the bytes of a file that is over the size limit', async () => {
  const greedy = ANNOUNCER.replace(/run: .*\}\),/s, 'run: async ({ bytes }) => (await bytes()).length,');
  const { sync, column } = await pipelineWith({ 'large.txt': 'x'.repeat(101) }, 'announce', [greedy], {
    DOCAI_MAX_FILE_SIZE: '100',
  });
  await sync();
  expect(await column(`(status, ${CAUSE}, ${RESULTS})`)).toEqual({ 'large.txt': ['refused', 'too-large', ''] });
});

test('a plugin that throws is tried again, then is a dead letter, and retry finishes it', async () => {
  const gate = join(temporaryFolder({ gate: 'shut' }), 'gate');
  const run = `async () => {
    const state = (await import('node:fs')).readFileSync(${JSON.stringify(gate)}, 'utf8');
    if (state === 'shut') throw new Error('The gate is shut.');
    return state;
  }`;
  const pipeline = await pipelineWith({ 'a.txt': INVOICE }, 'mine', [plugin(run)], { DOCAI_RETRIES: '1' });
  await pipeline.sync();
  expect((await pipeline.column(`(status, ${ofStep('mine', 'attempts')}, ${REASON})`))['a.txt']).toEqual([
    'failed',
    '2',
    ['plugin-failed', 'The plugin mine threw: The gate is shut.'],
  ]);
  writeFileSync(gate, 'open');
  expect((await pipeline.sync()).leftAlone.deadLetters).toBe(1);
  await pipeline.work(deadLetterJobs({}, pipeline.runner));
  expect(await pipeline.column(`(status, ${RESULTS})`)).toEqual({
    'a.txt': ['complete', `{"mine":"${readFileSync(gate, 'utf8')}"}`],
  });
});

test('a plugin that misbehaves on one file fails that file alone, with the cause', async () => {
  const run = `({ file, resultOf, signal }) => ({
    crash: () => process.exit(3),
    fine: () => null,
    large: () => 'x'.repeat(2 ** 21),
    map: () => ({ words: new Map() }),
    nothing: () => {},
    peek: () => resultOf('classification'),
    slow: async () => (await import('node:timers/promises')).setTimeout(60_000, 1, { signal }),
  })[file.name]()`;
  const names = ['crash', 'fine', 'large', 'map', 'nothing', 'peek', 'slow'];
  const files = Object.fromEntries(names.map((name) => [name, name]));
  const { sync, column } = await pipelineWith(files, 'mine', [plugin(run)], { DOCAI_PLUGIN_TIMEOUT: '1' });
  await sync();
  const failed = (message: string) => ['plugin-failed', expect.stringContaining(message)];
  expect(await column(REASON)).toEqual({
    crash: failed('The plugin mine crashed (exit code 3)'),
    fine: ['', ''],
    large: failed('The limit is 1 MiB'),
    map: failed('"words" is of the type Map'),
    nothing: failed('returned nothing'),
    peek: failed('"classification", which is not among its needs'),
    slow: ['timed-out', expect.stringContaining('DOCAI_PLUGIN_TIMEOUT')],
  });
});

test.for([
  ['export const name = 1;', /the default export must be an object with name, needs, version and run/],
  ['export default {', /cannot be loaded: Unexpected end of input/],
  [plugin('1', { name: '{{name}}' }), /name must be up to 20 small letters.*; run must be a function/],
] as const)('the module `%s` is refused at the start', async ([source, message]) => {
  await expect(loadSteps(readSettings({ DOCAI_PLUGINS: pluginFiles(source) }))).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});

test("a plugin whose needs differ from the chart's fails its own step, and no other", async () => {
  const declared = [{ name: 'page-count', needs: [], after: [], path: pluginFiles(PAGE_COUNT) }];
  const env = { DOCAI_DECLARED_PLUGINS: JSON.stringify(declared), DOCAI_ENABLED_STEPS: 'text-extraction,page-count' };
  const { sync, column } = await pipelineOn({ 'a.txt': INVOICE }, env);
  await sync();
  expect((await column(`(content, ${REASON})`))['a.txt']).toEqual([
    INVOICE,
    ['plugin-failed', expect.stringMatching(/Helm values .* needs \[\] .* its module .* needs \[text-extraction\]/)],
  ]);
});
