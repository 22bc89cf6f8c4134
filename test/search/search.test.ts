import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { backfillJobs } from '../../pipeline/redo.ts';
import { searchOptions } from '../../search/options.ts';
import { partitionVectors } from '../../search/partition-vectors.ts';
import { search } from '../../search/search.ts';
import { coverageWarnings } from '../../search/warnings.ts';
import { awaitMutations } from '../../store/mutations.ts';
import { purge } from '../../store/purge.ts';
import { passageAt } from '../../store/reading.ts';
import { indexCoverage } from '../../store/search/coverage.ts';
import { currentStates } from '../../store/states.ts';
import { example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { CAUSE, ofStep, usePipelines } from '../support/pipeline.ts';

const newPipeline = usePipelines();
type Pipeline = Awaited<ReturnType<typeof newPipeline>>;
const INDEXING = { DOCAI_ENABLED_STEPS: 'text-extraction,indexing' };

const hitsOf = async (at: Pick<Pipeline, 'store' | 'settings'>, text: string, options: Record<string, string> = {}) =>
  (await search(text, searchOptions.parse(options), at)).hits;
const filesOf = async (...asked: Parameters<typeof hitsOf>) => [
  ...new Set((await hitsOf(...asked)).map(({ file_path }) => basename(file_path))),
];
const backfill = (pipeline: Pipeline, runner = pipeline.runner, force = false) =>
  pipeline.work(backfillJobs('indexing', { force }, runner, { due: 0, upToDate: 0, unfit: 0 }), runner);
const countIn = async ({ store }: Pipeline, relation: 'entries' | 'postings' | 'vectors' | 'chunks', condition = '1') =>
  (await store.connection.select(`SELECT 1 FROM ${store.names.of(relation)} WHERE ${condition}`)).length;

describe('a small archive', () => {
  let archive: Pipeline;
  const invoice = (number: string) =>
    `Invoice ${number}\n\nDate: 5 May 2024\n\nTotal due: $120.00. Payment terms: 30 days.`;
  beforeAll(async () => {
    archive = await newPipeline({
      'legal/lease.pdf': readFileSync(example('lease.pdf')),
      'legal/signed.pdf': readFileSync(example('signed-contract.pdf')),
      ...Object.fromEntries(['0041', '0042', '0043', '4200'].map((end) => [`${end}.txt`, invoice(`INV-2024-${end}`)])),
      'microsoft_2024_annual_report.md':
        'Revenue from cloud services grew by a fifth, and the board raised the dividend.',
      'garden.md': '# Roses\n\nPrune the bushes in early spring, and water them in a dry period. You will notice buds.',
      'fr.txt': 'L’école élémentaire ferme ses portes pendant les vacances d’été, et rouvrira au mois de septembre.',
      'de.txt': 'Die Hauptstraße wird für Bauarbeiten gesperrt. Herr MÜLLER bittet die Anwohner um Geduld.',
      'zh.txt': '租赁合同的终止通知期为三十天。押金将在退房后退还。',
      'ja.txt': '東京本社の会議室は来週から改装工事のため使用できません。',
    });
    await archive.sync();
  });

  test('a question in other words lands on the page and under the heading', async () => {
    const [best] = await hitsOf(archive, 'what happens when the renter stops paying');
    expect(best).toMatchObject({ page: 2, headings: ['Commercial Lease Agreement', '7. Default'], file_type: 'PDF' });
    expect(await filesOf(archive, 'flowers', { mode: 'keyword' })).toEqual([]);
    expect((await filesOf(archive, 'flowers', { mode: 'semantic' }))[0]).toBe('garden.md');
  });

  test.for([
    ['INV-2024-0042', '0042.txt', 'INV-2024-0042'],
    ['total of invoice inv-2024-0043', '0043.txt', 'Invoice INV-2024-0043'],
    ['ECOLE elementaire', 'fr.txt', 'école élémentaire'],
    ['hauptstrasse', 'de.txt', 'Hauptstraße'],
    ['Muller', 'de.txt', 'MÜLLER'],
    ['通知期', 'zh.txt', '通知期'],
    ['押', 'zh.txt', '押'],
    ['会議室', 'ja.txt', '会議室'],
    ['pruning', 'garden.md', 'Prune'],
  ])('%s finds %s', async ([text, file, highlighted]) => {
    for (const mode of ['hybrid', 'keyword']) {
      const [best] = await hitsOf(archive, text!, { mode });
      expect(basename(best!.file_path)).toBe(file);
      expect(best!.passage.slice(...best!.highlights[0]!)).toBe(highlighted);
    }
  });

  test.for(['hybrid', 'keyword', 'semantic'])('a quoted phrase must be there, in %s mode', async (mode) => {
    expect(await filesOf(archive, '"DRY period" notice', { mode })).toEqual(['garden.md']);
    expect(await filesOf(archive, '"period dry"', { mode })).toEqual([]);
    expect(await filesOf(archive, '“终止通知”', { mode })).toEqual(['zh.txt']);
  });

  test.for(["'); DROP TABLE x; --", 'constructor __proto__', '{terms:String} \\ % _', '"a'])(
    '%s is only text',
    async (text) => {
      await expect(hitsOf(archive, text)).resolves.toBeInstanceOf(Array);
    },
  );

  test('each filter narrows the search', async () => {
    const among = async (filter: Record<string, string>) =>
      (await filesOf(archive, 'notice invoice école', { ...filter, mode: 'keyword', limit: '100' })).sort();
    const invoices = ['0041.txt', '0042.txt', '0043.txt', '4200.txt'];
    expect(await among({ prefix: join(archive.folder, 'legal/') })).toEqual(['lease.pdf', 'signed.pdf']);
    expect(await among({ class: 'Lease' })).toEqual(['lease.pdf']);
    expect(await among({ type: 'md' })).toEqual(['garden.md']);
    expect(await among({ language: 'FR' })).toEqual(['fr.txt']);
    expect(await among({ signed: 'true' })).toEqual(['signed.pdf']);
    expect(await among({ signed: 'false', type: 'pdf' })).toEqual(['lease.pdf']);
    expect(await among({ from: '2024-05-05', to: '2024-05-05' })).toEqual(invoices);
    expect(await among({ to: '2024-05-04' })).toEqual([]);
    expect(await among({ bucket: 'another' })).toEqual([]);
    expect(await filesOf(archive, 'roses', { bucket: 'another' })).toEqual([]);
  });

  test('the level of documents gives each once, also by the words of its name', async () => {
    const hits = await hitsOf(archive, 'renting business premises', { level: 'document' });
    expect(hits[0]!.title).toBe('Commercial Lease Agreement');
    expect(new Set(hits.map(({ id }) => id)).size).toBe(hits.length);
    for (const level of ['document', 'passage'])
      expect((await filesOf(archive, '"annual report"', { level }))[0]).toBe('microsoft_2024_annual_report.md');
  });

  test('a search in which no word matches says so', async () => {
    const saysSo = async (text: string, mode = 'hybrid') =>
      (await search(text, searchOptions.parse({ mode }), archive)).noWordMatches;
    expect(await saysSo('flowers')).toBe(true);
    expect(await saysSo('flowers bushes')).toBe(false);
    expect(await saysSo('flowers', 'semantic')).toBe(false);
  });

  test("a hit has the date that the filters go by, and its place gives its chunk's boxes", async () => {
    const [hit] = await hitsOf(archive, 'security deposit', { from: '2025-12-08', to: '2025-12-08' });
    expect(hit).toMatchObject({
      date: '2025-12-08',
      status: 'complete',
      boxes: expect.arrayContaining([{ page: hit!.page, box: expect.any(Array) }]),
    });
    const key = { ...hit!, path: hit!.file_path };
    expect((await passageAt(archive.store, key, hit!.place))?.boxes).toEqual(hit!.boxes);
    expect(await passageAt(archive.store, key, 9999)).toBeUndefined();
  });

  test('the catalogue describes a document', async () => {
    const { connection, names } = archive.store;
    const [lease] = await connection.select(
      `SELECT * FROM ${names.of('catalog')} WHERE class = 'contract' AND pages = 2`,
    );
    expect(lease).toMatchObject({
      title: 'Commercial Lease Agreement',
      aliases: ['lease'],
      summary: expect.stringMatching(/^This Lease is made on December 8, 2025 between/),
      topics: expect.arrayContaining(['tenant', 'rent']),
      language: 'en',
      document_date: '2025-12-08',
      date_source: 'text',
      chunks: await countIn(archive, 'chunks', "kind = 'chunk' AND file_path LIKE '%lease.pdf'"),
      status: 'complete',
    });
    expect(await countIn(archive, 'chunks', "kind = 'table' AND text LIKE '%Monthly%'")).toBeGreaterThan(0);
  });

  test('other languages under the English model are warned of', async () => {
    const { foreign, missing } = coverageWarnings(await indexCoverage(archive.store), archive.settings);
    expect(foreign).toEqual([expect.stringContaining('4 documents are not in English (de, fr, ja, zh)')]);
    expect(missing).toEqual([]);
  });

  test("another model's vectors are not compared, and its documents are still found by keyword", async () => {
    const { connection, names } = archive.store;
    await connection.command(
      `ALTER TABLE ${names.of('entries')} UPDATE model = 'other' WHERE text LIKE '%Roses%' SETTINGS mutations_sync = 2`,
    );
    expect(await filesOf(archive, 'roses', { mode: 'semantic' })).not.toContain('garden.md');
    expect(await filesOf(archive, 'roses')).toContain('garden.md');
  });
});

describe('letters that all hold one phrase', () => {
  const LETTERS = 75;
  let letters: Pipeline;
  // The phrase is in two chunks of each, and in none of its summaries.
  const section = (title: string) =>
    `# ${title}\n\nThe rent is due on Monday. The rent is paid by cheque. The rent includes water. The rent is never late. Not so under force majeure.`;
  beforeAll(async () => {
    letters = await newPipeline(
      {
        ...Object.fromEntries(
          Array.from({ length: LETTERS }, (_, at) => [
            `letter-${at}.md`,
            `${section('Rent')}\n\n${section('More rent')}`,
          ]),
        ),
        'storm.txt': 'Neither party is liable for floods, wars and other acts of God.',
        'holiday.txt': 'Every employee is entitled to twenty-five days of paid leave a year.',
        'chart.txt': 'Vacation rentals by region: north 12, south 40, east 7. Vacation rentals in all: 59.',
        'Café_Party 2024.mp4': '',
      },
      INDEXING,
    );
    await letters.sync();
  });

  async function allPages(text: string, options: Record<string, string>) {
    const pages = [];
    for (let offset: number | null = 0; offset !== null; offset = pages.at(-1)!.next)
      pages.push(await search(text, searchOptions.parse({ ...options, limit: 40, offset }), letters));
    const hits = pages.flatMap((page) => page.hits);
    expect(pages.map(({ total }) => total)).toEqual(pages.map(() => hits.length));
    expect(new Set(hits.map(({ id, place }) => `${id} ${place}`)).size).toBe(hits.length);
    return hits;
  }

  test.for(['hybrid', 'keyword', 'semantic'])('every passage is counted and on one page, in %s mode', async (mode) => {
    expect(await allPages('"force majeure"', { mode })).toHaveLength(2 * LETTERS);
  });

  test('without quotes, all that hold a word are in the pages, best first', async () => {
    const hits = await allPages('force majeure employee', {});
    expect(hits.filter(({ text }) => text.includes('force majeure'))).toHaveLength(2 * LETTERS);
    expect(hits.map(({ score }) => score)).toEqual(hits.map(({ score }) => score).sort((a, b) => b - a));
  });

  test('the level of documents gives each that holds the phrase once, with the passage', async () => {
    const hits = await allPages('"under force majeure"', { level: 'document' });
    expect(new Set(hits.map(({ id }) => id)).size).toBe(LETTERS);
    expect(hits.map((hit) => hit.passage.slice(...hit.highlights[0]!))).toEqual(
      Array(LETTERS).fill('under force majeure'),
    );
  });

  test('one word in common does not outrank a paraphrase', async () => {
    expect((await filesOf(letters, 'how much vacation do workers get'))[0]).toBe('holiday.txt');
  });

  test.for(['passage', 'document'])('a refused file is found by its name, on the level %s', async (level) => {
    for (const name of ['Café_Party 2024.mp4', 'cafe party 2024', '"CAFÉ party"'.normalize('NFD')])
      expect((await hitsOf(letters, name, { level }))[0]).toMatchObject({
        kind: 'name',
        status: 'refused',
        text: 'Café_Party 2024.mp4',
      });
    for (const [name, filter] of [['art'], ['cafe', { status: 'complete' }]] as const)
      expect(await filesOf(letters, name, { level, ...filter })).not.toContain('Café_Party 2024.mp4');
  });
});

test('vectors that are sorted into cells are found as before, beside newer ones, and go with their file', async () => {
  const animals = ['walrus', 'heron', 'badger', 'otter', 'salmon', 'eagle'];
  const deeds = ['swims', 'sleeps', 'hunts', 'eats', 'hides', 'calls', 'plays', 'waits'];
  const fileOf = (animal: string) => deeds.map((deed) => `# ${deed}\n\nThe ${animal} ${deed}.`).join('\n\n');
  const pipeline = await newPipeline(Object.fromEntries(animals.map((name) => [`${name}.md`, fileOf(name)])), INDEXING);
  const { connection, names } = pipeline.store;
  const semantic = { mode: 'semantic', limit: '200' };
  const cosines = async (options = {}) =>
    Object.fromEntries(
      (await hitsOf(pipeline, 'a bird rests', { ...semantic, ...options })).map(({ text, score }) => [text, score]),
    );
  const sort = async () => {
    await connection.command(
      `ALTER TABLE ${names.of('entries')} UPDATE written_at = now() - 100 WHERE 1 SETTINGS mutations_sync = 2`,
    );
    await partitionVectors(pipeline, { fewestVectors: 10, settledSeconds: 0 });
    await awaitMutations(pipeline.store, ['vectors']);
  };
  await pipeline.sync();
  const asked = [
    { limit: '5' },
    { limit: '3', level: 'document' },
    { limit: '3', prefix: join(pipeline.folder, 'heron.md') },
  ];
  const before = await Promise.all(asked.map(cosines));
  await sort();
  expect(await countIn(pipeline, 'vectors')).toBe(await countIn(pipeline, 'entries'));
  // So few cells are all read, and the hits would not show a vector in the wrong one.
  const [cells] = await connection.select(
    `WITH arrayMap(centre -> dotProduct(CAST(centre AS Array(Float32)), code), centres) AS ofCells,
       arrayMap(centre -> dotProduct(CAST(centre AS Array(Float32)), code), group_centres) AS ofGroups,
       indexOf(ofGroups, arrayMax(ofGroups)) AS nearest,
       arraySlice(ofCells, arrayCumSum(group_sizes)[nearest] - group_sizes[nearest] + 1, group_sizes[nearest]) AS inNearestGroup
     SELECT uniqExact(cell) > 1 AS areSeveral, countIf(ofCells[cell] < arrayMax(inNearestGroup)) AS misplaced
     FROM ${names.of('vectors')} AS sorted JOIN ${names.of('partitionings')} AS own ON sorted.partitioning = own.id`,
  );
  expect(cells).toEqual({ areSeveral: 1, misplaced: 0 });
  for (const [at, options] of asked.entries()) {
    const near = Object.entries(before[at]!).map(([text, score]) => [text, expect.closeTo(score, 2)]);
    expect(await cosines(options)).toEqual(Object.fromEntries(near));
  }

  pipeline.put('owl.md', 'The owl dozes on a branch.');
  pipeline.remove('heron.md');
  await pipeline.sync();
  expect(await filesOf(pipeline, 'a bird rests', semantic)).toEqual(expect.arrayContaining(['owl.md', 'eagle.md']));
  expect(await filesOf(pipeline, 'a bird rests', semantic)).not.toContain('heron.md');
  await purge(pipeline.store, {});
  expect(await countIn(pipeline, 'vectors', `set_id NOT IN (SELECT set_id FROM ${names.of('entries')})`)).toBe(0);

  // Twice the vectors get new centres, and the next run removes the old cells.
  for (const name of ['fox', 'wolf', 'bear', 'lynx', 'mole', 'hare', 'toad', 'wasp'])
    pipeline.put(`${name}.md`, fileOf(name));
  await pipeline.sync();
  await sort();
  expect(await countIn(pipeline, 'vectors')).toBeGreaterThan(await countIn(pipeline, 'entries'));
  await sort();
  expect(await countIn(pipeline, 'vectors')).toBe(await countIn(pipeline, 'entries'));
  expect(await filesOf(pipeline, 'a bird rests', semantic)).toEqual(expect.arrayContaining(['owl.md', 'eagle.md']));
});

test('a filter finds a document whose rows ClickHouse has not merged yet', async () => {
  const files = { 'a.txt': 'The lighthouse keeper retires at the end of this month, after thirty years on the rock.' };
  const pipeline = await newPipeline(files, { DOCAI_ENABLED_STEPS: 'text-extraction,classification,indexing' });
  const { store, folder } = pipeline;
  await store.connection.command(`SYSTEM STOP MERGES ${store.names.of('store')}`);
  await pipeline.sync();
  const [document] = await currentStates(store, [{ bucket: '_local', path: join(folder, 'a.txt') }]);
  for (const label of ['letter', 'memo']) await store.correct(document!, { classes: [label] });
  await store.correct(document!, { verdict: 'signed' });
  await store.correct(document!, { accepted: true });
  for (const mode of ['keyword', 'semantic']) {
    const found = (filter: Record<string, string>) => filesOf(pipeline, 'lighthouse', { mode, ...filter });
    for (const [name, value] of Object.entries({ class: 'memo', language: 'en', type: 'txt', signed: 'true' }))
      expect(await found({ [name]: value }), name).toEqual(['a.txt']);
    expect(await found({ class: 'letter' })).toEqual([]);
  }
});

test('deleted and overwritten files never appear, and purge erases their words', async () => {
  const pipeline = await newPipeline(
    { 'a.txt': 'The walrus swims.', 'b.txt': 'The heron waits.', 'c.txt': 'A fox.' },
    INDEXING,
  );
  await pipeline.sync();
  pipeline.remove('a.txt');
  pipeline.put('b.txt', 'The badger digs all night.');
  await pipeline.sync();
  for (const level of ['passage', 'document']) {
    const hits = await hitsOf(pipeline, 'walrus heron badger', { level });
    expect(hits.map(({ passage }) => passage).join()).not.toMatch(/walrus|heron/);
    expect(hits[0]!.passage).toBe('The badger digs all night.');
  }
  expect(await purge(pipeline.store, { overwritten: true })).toMatchObject({ files: 1, versions: 2, sets: 2 });
  expect(await countIn(pipeline, 'entries', "match(text, 'walrus|heron')")).toBe(0);
  expect(await countIn(pipeline, 'postings', "term IN ('walru', 'heron')")).toBe(0);
  expect(await filesOf(pipeline, 'badger', { mode: 'keyword' })).toEqual(['b.txt']);
});

test('a set that is cut short is never seen, and a replaced one goes with purge once it is old', async () => {
  const pipeline = await newPipeline({ 'a.md': '# One\n\nThe walrus swims.\n\n# Two\n\nThe walrus sleeps.' }, INDEXING);
  const { connection, names } = pipeline.store;
  await pipeline.sync();
  const before = await hitsOf(pipeline, 'walrus', { mode: 'semantic' });
  const insert = connection.insert.bind(connection);
  const fault = vi
    .spyOn(connection, 'insert')
    .mockImplementation((table, lines) =>
      table === names.of('postings') ? Promise.reject(new Error('cut')) : insert(table, lines),
    );
  await expect(backfill(pipeline, pipeline.runner, true)).rejects.toThrow('cut');
  fault.mockRestore();
  expect(await hitsOf(pipeline, 'walrus', { mode: 'semantic' })).toEqual(before);
  await backfill(pipeline, pipeline.runner, true);
  expect(await hitsOf(pipeline, 'walrus', { mode: 'semantic' })).toEqual(before);
  expect(before).toHaveLength(2);

  expect((await purge(pipeline.store, { indexOnly: true })).sets).toBe(0);
  await connection.command(
    `ALTER TABLE ${names.of('entries')} UPDATE written_at = now() - 4000 WHERE 1 SETTINGS mutations_sync = 2`,
  );
  expect((await purge(pipeline.store, { indexOnly: true })).sets).toBe(2);
  expect(await countIn(pipeline, 'entries')).toBe(await countIn(pipeline, 'chunks'));
  expect(await hitsOf(pipeline, 'walrus', { mode: 'keyword' })).toHaveLength(2);
});

test("a copy takes its twin's vectors, and is found under its own name", async () => {
  const pipeline = await newPipeline({ 'first.txt': 'The walrus swims.' }, INDEXING);
  const { connection, names } = pipeline.store;
  await pipeline.sync();
  await connection.command(
    `ALTER TABLE ${names.of('entries')} UPDATE embedding = arrayWithConstant(384, 0.05) WHERE 1 SETTINGS mutations_sync = 2`,
  );
  pipeline.put('second_draft.txt', 'The walrus swims.');
  pipeline.remove('first.txt');
  await pipeline.sync();
  expect(await pipeline.column(ofStep('indexing', 'copied'))).toEqual({ 'second_draft.txt': 'true' });
  expect(
    await countIn(pipeline, 'chunks', "kind = 'chunk' AND arrayAll(value -> value = toFloat32(0.05), embedding)"),
  ).toBe(1);
  expect(await filesOf(pipeline, 'draft', { mode: 'keyword' })).toEqual(['second_draft.txt']);
  expect(await filesOf(pipeline, 'first', { mode: 'keyword' })).toEqual([]);
});

test('fewer chunks indexed than cut is degraded, until a backfill with a higher limit', async () => {
  const pipeline = await newPipeline({ 'a.md': '# One\n\nOtter.\n\n# Two\n\nHeron.\n\n# Three\n\nWalrus.' }, INDEXING);
  await pipeline.sync({}, pipeline.with({ DOCAI_MAX_CHUNKS: '2' }));
  expect(await pipeline.column(`(status, ${CAUSE})`)).toEqual({ 'a.md': ['degraded', 'partly-indexed'] });
  expect(await filesOf(pipeline, 'walrus', { mode: 'keyword' })).toEqual([]);
  await backfill(pipeline);
  expect(await pipeline.column('status')).toEqual({ 'a.md': 'complete' });
  expect(await filesOf(pipeline, 'walrus', { mode: 'keyword' })).toEqual(['a.md']);
});

test('without the model a document is degraded and found by keyword, until a backfill', async () => {
  const pipeline = await newPipeline({ 'a.txt': 'The walrus swims.' }, INDEXING);
  const offline = pipeline.with({ DOCAI_MODELS_DIR: temporaryFolder(), DOCAI_MODELS_DOWNLOAD: 'false' });
  await pipeline.sync({}, offline);
  expect(await pipeline.column(CAUSE)).toEqual({ 'a.txt': 'no-vectors' });
  expect(await search('walrus', searchOptions.parse({}), offline)).toMatchObject({
    hits: [{ passage: 'The walrus swims.' }],
    warning: expect.stringContaining('keywords alone'),
  });
  expect(await filesOf(pipeline, 'walrus')).toEqual(['a.txt']);
  await backfill(pipeline);
  expect(await filesOf(pipeline, 'sea mammal', { mode: 'semantic' })).toEqual(['a.txt']);
});
