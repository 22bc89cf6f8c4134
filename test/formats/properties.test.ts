import { expect, test, vi } from 'vitest';
import { completeProperties } from '../../formats/properties.ts';
import type { ReadDocument } from '../../formats/reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { readFile } from './read-file.ts';

function propertiesOf(properties: ReadDocument['properties'], blocks: FoundBlock[] = []) {
  const page = { number: 1, method: 'text' } as const;
  return completeProperties(
    { pages: [{ ...page, blocks }], properties, issues: [] },
    [{ ...page, text: '', blocks: [], words: [] }],
    'PDF',
  );
}
const OPENING: FoundBlock[] = [
  { kind: 'heading', level: 2, text: 'Draft' },
  { kind: 'heading', level: 1, text: 'Lease agreement' },
];

test("keeps the file's own title", async () => {
  expect(await propertiesOf({ title: ' Oﬃce\nlease ' }, OPENING)).toEqual({
    title: 'Office lease',
    titleSource: 'file',
    pages: 1,
  });
});

test.each([
  undefined,
  ' ',
  'Untitled',
  'Microsoft Word - lease.doc',
  'scan_0012',
  'PowerPoint Presentation',
  'final.pdf',
  '00123',
])('takes the title from the content when its own is %j', async (title) => {
  expect(await propertiesOf({ title }, OPENING)).toMatchObject({ title: 'Lease agreement', titleSource: 'content' });
});

test.each([
  ['a.txt', 'Meeting notes\n\nWe met.', 'Meeting notes'],
  ['a.txt', '# of units: 12\n\nWe met.', undefined],
  ['a.txt', 'Draft, not final.\n\nLease\n=====', 'Lease'],
  ['a.txt', 'Dear Ann,\n\nWe met.', undefined],
  ['a.md', '# The **[tool](t.html)** ![badge](b.svg)', 'The tool'],
  ['a.md', 'Manual\n======\n\n## Install', 'Manual'],
  ['a.md', '```\n# a comment\n```', undefined],
  ['a.csv', 'Name,City\nAnn,Paris', undefined],
])('the title of %s %j is %j', async (name, text, title) => {
  expect((await readFile(name, text)).properties.title).toBe(title);
});

test.each([
  ['2024-03-15T09:30:00Z', '2024-03-15T09:30:00Z'],
  ['2024-03-15T09:30:00.000+01:00', '2024-03-15T09:30:00.000+01:00'],
  ['15 March 2024', '2024-03-15'],
  ['1601-01-01T00:00:00Z', undefined],
  ['yesterday', undefined],
])('the date %j is %j', async (createdAt, iso) => {
  expect((await propertiesOf({ createdAt })).createdAt).toBe(iso);
});

const ENGLISH = 'The tenant pays the rent on the first day of each month. ';
const GERMAN = 'Der Mieter zahlt die Miete am ersten Tag jedes Monats. ';

test.each([
  ['en', ENGLISH],
  ['de', GERMAN],
  ['fr', 'Le locataire paie le loyer le premier jour de chaque mois.'],
  ['es', 'El inquilino paga el alquiler el primer día de cada mes.'],
  ['ja', '借主は毎月一日に家賃を支払います。'],
])('detects the language %s', async (code, text) => {
  const { language } = (await readFile('a.txt', text)).properties;
  expect(language).toMatchObject({ code, detector: 'eld' });
  expect(language?.confidence).toBeGreaterThan(0.5);
});

test('the language is that of most of the first 10,000 characters', async () => {
  const { properties } = await readFile('a.txt', ENGLISH.repeat(20) + GERMAN.repeat(180) + ENGLISH.repeat(999));
  expect(properties.language?.code).toBe('de');
});

test.each(['12 34 56', 'José, Zürich'])('%j has no language', async (text) => {
  expect((await readFile('a.txt', text)).properties).not.toHaveProperty('language');
});

test('a failure of the detector costs only the language', async () => {
  const { eld } = await import('eld/extrasmall');
  const detect = vi.spyOn(eld, 'detect').mockImplementationOnce(() => {
    throw new Error('broken');
  });
  const { content, issues, properties } = await readFile('a.txt', ENGLISH);
  expect(detect).toHaveBeenCalled();
  expect([content, issues, properties.language]).toEqual([ENGLISH.trim(), [], undefined]);
});
