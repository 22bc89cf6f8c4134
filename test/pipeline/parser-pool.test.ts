import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { expect, onTestFinished, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';

function poolWith(env: Record<string, string>) {
  const settings = readSettings({ DOCAI_JOBS: '1', ...env });
  const pool = new ParserPool(settings);
  onTestFinished(() => pool.close());
  return (content: string, fileName = 'a.txt') =>
    pool.run('extractUnpacked', { bytes: Buffer.from(content), fileName, settings: settings.extraction });
}

let latestParser: ChildProcess;
subscribe('child_process', (started) => (latestParser = (started as { process: ChildProcess }).process));

const READ = { pages: [{ text: 'Still here.' }] };

test('a file that needs too much memory fails alone', async () => {
  const extract = poolWith({ DOCAI_PARSER_MEMORY: '250MiB' });
  await expect(extract('a,b,c,d\n'.repeat(2_000_000), 'big.csv')).rejects.toMatchObject({ code: 'out-of-memory' });
  expect(await extract('Still here.')).toMatchObject(READ);
});

test('a very large result arrives whole, and the next file gets a new parser', async () => {
  const extract = poolWith({});
  const row = ['north', 'south', 'east', 'wëst'].map((word) => word.repeat(8)).join(',');
  const { pages, tables } = await extract(`a,b,c,d\n${`${row}\n`.repeat(200_000)}last,one,of,all`, 'big.csv');
  expect([tables[0]!.cells.length, pages[0]!.text.slice(-36)]).toEqual([
    800_008,
    'wëstwëst |\n| last | one | of | all |',
  ]);
  expect(latestParser.killed).toBe(true);
  expect(await extract('Still here.')).toMatchObject(READ);
});

test('a parser that hangs is stopped', async () => {
  const extract = poolWith({ DOCAI_PAGE_TIMEOUT: '10' });
  await extract('Warm up.');
  latestParser.kill('SIGSTOP');
  await expect(extract('Never read.')).rejects.toMatchObject({ code: 'timed-out' });
  expect(await extract('Still here.')).toMatchObject(READ);
});

test('a parser that crashes is replaced, and the file may be tried again', async () => {
  const extract = poolWith({});
  await extract('Warm up.');
  latestParser.kill('SIGSTOP');
  const reading = extract('Never read.');
  latestParser.kill('SIGTERM');
  latestParser.kill('SIGCONT');
  await expect(reading).rejects.toMatchObject({ code: 'parser-crashed', retryable: true });
  expect(await extract('Still here.')).toMatchObject(READ);
});

test('a refusal crosses the process boundary with its code', async () => {
  await expect(poolWith({})('')).rejects.toMatchObject({ name: 'Refusal', code: 'empty' });
});
