import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { census, stepTimes } from '../../store/census.ts';
import { purge } from '../../store/purge.ts';
import { overview } from '../../store/reports.ts';
import { OLDEST_VERSION, serverVersion } from '../../store/server-facts.ts';
import { VIEWS } from '../../store/views/index.ts';
import { example } from '../support/docai.ts';
import { usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();

test('the oldest version that docai accepts answers every view and report, and purges', async () => {
  const pipeline = await pipelineOn({ 'invoice.pdf': readFileSync(example('invoice.pdf')) });
  const { store } = pipeline;
  expect((await serverVersion(store.connection)).split('.', 2).join('.')).toBe(OLDEST_VERSION);
  await pipeline.sync();
  expect(await pipeline.column('status')).toEqual({ 'invoice.pdf': 'complete' });

  const filled = [];
  for (const view of VIEWS)
    if ((await store.connection.select(`SELECT * FROM ${store.names.of(view)}`)).length > 0) filled.push(view);
  expect(filled).toEqual(
    expect.arrayContaining(['documents', 'pages', 'parts', 'blocks', 'cells', 'runs', 'catalog', 'chunks']),
  );
  expect(await census(store)).toMatchObject([{ classes: ['invoice'], count: 1 }]);
  expect(await stepTimes(store, 900)).toContainEqual(expect.objectContaining({ step: 'text-extraction', count: 1 }));
  expect((await overview(store)).statuses).toEqual([{ status: 'complete', count: 1 }]);

  pipeline.put('other.txt', 'It stays.');
  pipeline.remove('invoice.pdf');
  await pipeline.sync();
  expect(await purge(store, {})).toMatchObject({ files: 1 });
  expect(await pipeline.column('content', 'versions')).toEqual({ 'other.txt': 'It stays.' });
});
