import { expect, test } from 'vitest';
import { germanInvoice } from '../fields/documents.ts';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const cwd = temporaryFolder({
  'a.pdf': await germanInvoice(),
  'fields.yaml': '- { name: job, type: identifier, labels: [Vorgang] }',
});
const run = (...words: string[]) => docai(words, { cwd });

test('convert gives the built-in fields and the own ones, with their boxes', async () => {
  const { fields } = JSON.parse((await run('convert', 'a.pdf', '--to', 'json', '--fields', 'fields.yaml')).stdout);
  const place = { part: 1, page: 1, box: expect.any(Array), source: 'page' };
  expect(fields).toContainEqual(
    expect.objectContaining({ name: 'total', value: '1487.50', text: '1.487,50', ...place }),
  );
  expect(fields).toContainEqual(expect.objectContaining({ name: 'job', value: 'K-77', ...place }));
});

test('fields set corrects a value, which show then gives', async () => {
  await run('ingest', 'a.pdf', '--steps', 'text-extraction,field-extraction');
  const unclear = await run('fields', 'set', 'a.pdf', 'total', '5', '--absent');
  expect([unclear.code, unclear.stderr]).toEqual([2, expect.stringContaining('either a value, --absent or --clear')]);

  expect(await run('fields', 'set', 'a.pdf', 'line_items.amount', '255.00', '--item', '1')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('now has the line_items.amount 255.00'),
  });
  await run('fields', 'set', 'a.pdf', 'due_date', '--absent');
  const { fields } = JSON.parse((await run('show', 'a.pdf', '--json')).stdout);
  expect(fields.filter(({ name }: { name: string }) => /amount|due_date/.test(name))).toMatchObject([
    { item: 0, value: '1000.00', source: 'page' },
    { item: 1, value: '255.00', source: 'person' },
  ]);
});
