// Whatever happens to files, events and workers, one sweep makes the rows equal the folder.
import { existsSync, mkdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { Failure } from '../../core/errors.ts';
import { dueSteps } from '../../pipeline/plan.ts';
import { deadLetterJobs } from '../../pipeline/redo.ts';
import { runSteps } from '../../pipeline/runner.ts';
import { createOrFindRows } from '../../steps/create-or-find-row.ts';
import type { Connection } from '../../store/connection.ts';
import { Store } from '../../store/store.ts';
import { zipOf } from '../support/containers.ts';
import { temporaryFolder } from '../support/folders.ts';
import { LaggingReads, withChanges } from '../support/lagging-reads.ts';
import { usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const STEPS = ['text-extraction', 'signature-recognition'];
const MAX_SIZE = 400;
const TOO_LARGE = 'A text over the size limit. '.repeat(20);
/** Such a content stands for a ZIP file, with its text in the member x.txt and in that of a ZIP file inside. */
const PACKED = 'Packed: ';
const bytesOf = (text: string) =>
  text.startsWith(PACKED) ? zipOf({ 'x.txt': text, z: zipOf({ 'x.txt': text }) }) : text;
const IN_SUBFOLDER = 'sub/c.txt';

const name = fc.constantFrom('a.txt', 'b.txt', IN_SUBFOLDER);
const sameSize = fc.constantFrom('First text.', 'Other text.', 'Third text.');
const content = fc.oneof(
  { weight: 3, arbitrary: sameSize },
  { weight: 2, arbitrary: fc.constantFrom('', TOO_LARGE) },
  { weight: 4, arbitrary: fc.constantFrom(`${PACKED}one.`, `${PACKED}two.`) },
);
/** After how many of its writes a worker dies. Nine see it through an archive. */
const life = fc.integer({ min: 0, max: 10 });
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('put'), name, content }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('delete'), name }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('rename'), name, to: name }) },
  // A folder that was made before anything was looked at takes the subfolder's place.
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('swap'), content: sameSize }) },
  // The file can still be listed, as in a bucket, but not read. A second time allows it again.
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('deny'), name }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('lag'), reads: fc.integer({ min: 0, max: 2 }) }) },
  // Any waiting event may come next, and come again. Those that are never picked are lost.
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('event'), pick: fc.nat(), staysQueued: fc.boolean(), life }) },
  // Lets one worker make its next write, so that others and the files' changes come in between.
  { weight: 10, arbitrary: fc.record({ kind: fc.constant('write'), pick: fc.nat() }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('sweep'), life }) },
);

/** The files, all with one time of modification, and the events that their changes cause. */
class Files {
  readonly texts = new Map<string, string>();
  readonly events: string[] = [];
  readonly #folder: string;
  /** Files are made here, and end here. Since none is ever deleted, no inode is used twice. */
  readonly #attic = temporaryFolder();
  #places = 0;

  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(join(folder, 'sub'));
  }

  /** Gives a new folder that holds c.txt. */
  prepare(text: string) {
    const folder = this.#newPlace();
    mkdirSync(folder);
    writeFileSync(join(folder, 'c.txt'), bytesOf(text));
    utimesSync(join(folder, 'c.txt'), 1000, 1000);
    return folder;
  }

  put(name: string, text: string) {
    this.#replace(name, join(this.prepare(text), 'c.txt'));
    this.#changed(name, text);
  }

  delete(name: string) {
    this.#replace(name);
    this.#changed(name);
  }

  rename(name: string, to: string) {
    if (name === to || !this.texts.has(name)) return;
    this.#replace(to, join(this.#folder, name));
    this.#changed(to, this.texts.get(name));
    this.#changed(name);
  }

  swap(prepared: string, text: string) {
    this.#replace('sub', prepared);
    this.#changed(IN_SUBFOLDER, text);
  }

  #replace(name: string, by?: string) {
    const path = join(this.#folder, name);
    if (existsSync(path)) renameSync(path, this.#newPlace());
    if (by) renameSync(by, path);
  }

  #changed(name: string, text?: string) {
    if (text === undefined) this.texts.delete(name);
    else this.texts.set(name, text);
    this.events.push(name);
  }

  #newPlace() {
    return join(this.#attic, String(this.#places++));
  }
}

/** A process whose writes wait to be let through, and which dies before one of them. */
class Worker {
  readonly store: Store;
  ended = false;
  readonly #waiting: (() => void)[] = [];
  #idle = Promise.resolve();
  #becameIdle = () => {};

  constructor({ connection, names }: Pick<Store, 'connection' | 'names'>, writesLeft: number) {
    const insert: Connection['insert'] = async (table, lines) => {
      if (writesLeft-- <= 0) throw new Error('The worker died.');
      await new Promise<void>((resolve) => {
        this.#waiting.push(resolve);
        this.#becameIdle();
      });
      await connection.insert(table, lines);
    };
    this.store = new Store(withChanges(connection, { insert }), names);
  }

  start(work: (store: Store) => Promise<unknown>) {
    return this.#until(() => {
      void work(this.store)
        .catch(() => {})
        .finally(() => {
          this.ended = true;
          this.#becameIdle();
        });
    });
  }

  write() {
    return this.#until(() => this.#waiting.shift()?.());
  }

  async #until(act: () => void) {
    this.#idle = new Promise((resolve) => (this.#becameIdle = resolve));
    act();
    if (!this.ended && this.#waiting.length === 0) await this.#idle;
  }
}

test('after one sweep the rows equal the folder', async () => {
  // With the store's clock ahead, a file is trusted to be unchanged as soon as it has been looked at.
  const { clock } = Store.prototype;
  vi.spyOn(Store.prototype, 'clock').mockImplementation(async function (this: Store) {
    return (await clock.call(this)) + 60e6;
  });

  const property = fc.asyncProperty(
    fc.array(action, { minLength: 30, maxLength: 50, size: 'max' }),
    async (actions) => {
      const pipeline = await pipelineOn(
        {},
        { DOCAI_ENABLED_STEPS: STEPS.join(), DOCAI_MAX_FILE_SIZE: String(MAX_SIZE) },
      );
      const { runner, folder, store, settings, source } = pipeline;
      const files = new Files(folder);
      const prepared = actions.map((action) => (action.kind === 'swap' ? files.prepare(action.content) : ''));
      const lagging = new LaggingReads(store.connection);
      const [denied, everDenied] = [new Set<string>(), new Set<string>()];
      const looks: string[] = [];
      const takenForAbsent: string[] = [];
      let workers: Worker[] = [];

      const [look, read] = [source.look.bind(source), source.read.bind(source)];
      source.look = (...given) => (looks.push(given[0].path), look(...given));
      source.read = (key) =>
        denied.has(key.path) ? Promise.reject(new Failure('access-denied', 'No.', { retryable: false })) : read(key);

      async function handleEvent(file: string, store: Store) {
        const [path, wasThere, looksBefore] = [join(folder, file), files.texts.has(file), looks.length];
        const { documents } = await createOrFindRows([{ bucket: LOCAL_BUCKET, path }], { ...runner, store });
        const hadLastWord = looks.slice(looksBefore).filter((each) => each === path).length === 1;
        if (wasThere && hadLastWord && documents.length === 0) takenForAbsent.push(file);
        for (const step of settings.steps) {
          for (const document of documents)
            if (dueSteps(document, settings).includes(step))
              await (
                await runSteps(document, [step], { ...runner, store })
              ).stored;
        }
      }

      for (const [at, action] of actions.entries()) {
        const { events } = files;
        workers = workers.filter(({ ended }) => !ended);
        if (action.kind === 'put') files.put(action.name, action.content);
        else if (action.kind === 'delete') files.delete(action.name);
        else if (action.kind === 'rename') files.rename(action.name, action.to);
        else if (action.kind === 'swap') files.swap(prepared[at]!, action.content);
        else if (action.kind === 'lag') lagging.reads = action.reads;
        else if (action.kind === 'write') await workers[action.pick % workers.length]?.write();
        else if (action.kind === 'deny') {
          everDenied.add(action.name);
          if (!denied.delete(join(folder, action.name))) denied.add(join(folder, action.name));
        } else if (action.kind === 'sweep' || events.length > 0) {
          const worker = new Worker({ connection: lagging.connection, names: store.names }, action.life);
          workers.push(worker);
          const file = action.kind === 'event' && events[action.pick % events.length]!;
          if (action.kind === 'event' && !action.staysQueued) events.splice(action.pick % events.length, 1);
          await worker.start((store) => (file ? handleEvent(file, store) : pipeline.sync({}, { ...runner, store })));
        }
      }
      for (const worker of workers) while (!worker.ended) await worker.write();
      await lagging.catchUp();
      expect(takenForAbsent).toEqual([]);

      const rowsOf = (text: string) =>
        Object.entries(
          text.startsWith(PACKED)
            ? {
                '': ['complete', ''],
                '!/x.txt': ['complete', text],
                '!/z': ['complete', ''],
                '!/z!/x.txt': ['complete', text],
              }
            : { '': text === '' || text === TOO_LARGE ? ['refused', ''] : ['complete', text] },
        );
      const rows = () => pipeline.column('(status, content)');
      const expected = (isExempt: (file: string) => boolean) =>
        Object.fromEntries(
          [...files.texts].flatMap(([file, text]) =>
            isExempt(file) ? [] : rowsOf(text).map(([inside, row]) => [file + inside, row]),
          ),
        );

      await pipeline.sync({ allowMassDelete: true });
      const count = async (condition: string) =>
        (await store.connection.select(`SELECT id FROM ${store.names.of('documents')} WHERE ${condition}`)).length;
      expect(await count('parent_id IS NULL')).toBe(files.texts.size);
      expect(await rows()).toMatchObject(expected((file) => everDenied.has(file)));
      denied.clear();
      await pipeline.work(deadLetterJobs({}, runner));
      const all = expected(() => false);
      expect(await rows()).toEqual(all);
      expect(await count('true')).toBe(Object.keys(all).length);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 20, endOnFailure: true });
});
