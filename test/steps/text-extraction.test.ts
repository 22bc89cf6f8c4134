import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { Failure } from '../../core/errors.ts';
import type { PageDraft } from '../../core/extraction.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import { backfillJobs, deadLetterJobs } from '../../pipeline/redo.ts';
import { readPart, type PartOrder } from '../../steps/text/read-part.ts';
import { makePdf, PROSE, scanOf, withoutOcr, type Sheet } from '../formats/pdf/make-pdf.ts';
import { usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const ENV = { DOCAI_ENABLED_STEPS: 'text-extraction', DOCAI_OCR_LANGUAGES: 'eng', DOCAI_JOBS: '2' };
const SENTENCES = ['first', 'second', 'third', 'fourth'].map(
  (word) => `This is the ${word} scanned page of the lease.`,
);
const typed = (sheet: Sheet) => sheet.lines(PROSE, 70, 100);

let pool: ParserPool;
/** A typed page, and then four scanned ones. */
let lease: Buffer;
beforeAll(async () => {
  pool = new ParserPool((await pipelineOn({}, ENV)).settings);
  const scans = await Promise.all(SENTENCES.map((text) => scanOf((sheet) => sheet.text(text, 70, 300, { size: 14 }))));
  lease = await makePdf(typed, ...scans.map((scan) => (sheet: Sheet) => sheet.picture(scan)));
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => pool.close());

/** Notes what each task of the parsers is asked to read, and how many are under way at once. */
function watchParsers(fails: (order: PartOrder) => boolean = () => false) {
  const watched = { orders: [] as string[], mostAtOnce: 0 };
  let underWay = 0;
  vi.spyOn(pool, 'run').mockImplementation(async (task, request, options) => {
    const order = (request as { request: PartOrder }).request;
    if (fails(order)) throw new Failure('out-of-memory', 'Killed.', { retryable: false });
    const known = order.drafts.map(({ number }) => number).sort();
    watched.orders.push(order.only ? `only ${order.only}` : `${order.mayOcr ? 'all' : 'typed'} but [${known}]`);
    watched.mostAtOnce = Math.max(watched.mostAtOnce, ++underWay);
    return ParserPool.prototype.run.call(pool, task, request, options).finally(() => underWay--);
  });
  return watched;
}

test('a scan is shared between the parsers, and after a death no page is read again', async () => {
  const pipeline = await pipelineOn({ 'lease.pdf': lease }, ENV);
  pipeline.runner.pool = pool;
  const first = watchParsers(({ only }) => only?.[0] === 5);
  await pipeline.sync();
  expect(first).toEqual({ orders: ['typed but []', 'only 2', 'only 3', 'only 4'], mostAtOnce: 2 });
  expect(await pipeline.column('status')).toEqual({ 'lease.pdf': 'failed' });

  const second = watchParsers();
  const [report] = await pipeline.work(deadLetterJobs({}, pipeline.runner));
  expect(second.orders).toEqual(['all but [1,2,3,4]']);
  expect(report).toMatchObject({
    processed: 1,
    pages: 5,
    ocr_pages: 4,
    model: expect.stringMatching(/^pdf-\d+\+ocr-\d+$/),
  });
  const read = await pipeline.column('(status, content)');
  expect(read['lease.pdf']).toEqual([
    'complete',
    expect.stringMatching(new RegExp([PROSE[0], ...SENTENCES].join('[^]*'))),
  ]);

  // A forced run starts afresh, and one process gives the result that two gave.
  const third = watchParsers();
  const alone = { ...pipeline.with({ DOCAI_JOBS: '1' }), pool };
  const forced = backfillJobs('text-extraction', { force: true }, alone, { due: 0, upToDate: 0, unfit: 0 });
  expect(await pipeline.work(forced, alone)).toMatchObject([{ processed: 1, changed: 0 }]);
  expect(third.orders).toEqual(['typed but []', 'all but [1]']);
});

test('a file that is read quickly takes one task, and leaves no drafts', async () => {
  const { runner, store, sync } = await pipelineOn({ 'a.pdf': await makePdf(typed, typed) }, ENV);
  runner.pool = pool;
  const { orders } = watchParsers();
  await sync();
  expect(orders).toEqual(['typed but []']);
  expect(await store.connection.select(`SELECT 1 FROM ${store.names.of('slices')} WHERE kind = 'drafts'`)).toEqual([]);
});

test('a slow reader hands its pages over as it goes', async () => {
  const bytes = await makePdf(typed, typed, typed, typed, typed);
  let pagesRead = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => 6000 * pagesRead);
  const handedOver: number[][] = [];
  const ask = async (drafts: unknown) => handedOver.push((drafts as PageDraft[]).map(({ number }) => number));
  const order = { bytes, fileName: 'a.pdf', settings: withoutOcr().settings, drafts: [], mayOcr: false };
  expect(await readPart(order, { ask, progress: () => pagesRead++ })).toHaveProperty('extraction');
  expect(handedOver).toEqual([
    [1, 2, 3],
    [4, 5],
  ]);
});
