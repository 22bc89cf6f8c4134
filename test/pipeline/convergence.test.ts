// Whatever happens to files, events and workers, one sweep makes the rows equal the folder.
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import type { Connection } from '../../store/connection.ts';
import { dueSteps } from '../../pipeline/plan.ts';
import { runSteps } from '../../pipeline/runner.ts';
import { createOrFindRows } from '../../steps/create-or-find-row.ts';
import { Store } from '../../store/store.ts';
import { usePipelines } from '../support/pipeline.ts';

const pipelineOn = usePipelines();
const STEPS = ['text-extraction', 'signature-recognition'];
const MAX_SIZE = 20;

const name = fc.constantFrom('a.txt', 'b.txt', 'sub/c.txt');
const content = fc.constantFrom('First text.', 'Second text.', 'Third text.', '', 'A text over the size limit.');
/** After how many of its writes a worker dies. Five see it through. */
const life = fc.integer({ min: 0, max: 6 });
const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('put'), name, content }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant('delete'), name }) },
  // Any waiting event may come next, and come again. Those that are never picked are lost.
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('event'), pick: fc.nat(), staysQueued: fc.boolean(), life }) },
  // Lets one worker make its next write, so that others and the files' changes come in between.
  { weight: 9, arbitrary: fc.record({ kind: fc.constant('write'), pick: fc.nat() }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('sweep'), life }) },
);

/** A process whose writes wait to be let through, and which dies before one of them. */
class Worker {
  readonly store: Store;
  ended = false;
  readonly #waiting: (() => void)[] = [];
  #idle = Promise.resolve();
  #becameIdle = () => {};

  constructor({ connection, names }: Store, writesLeft: number) {
    const insert: Connection['insert'] = async (table, lines) => {
      if (writesLeft-- <= 0) throw new Error('The worker died.');
      await new Promise<void>((resolve) => {
        this.#waiting.push(resolve);
        this.#becameIdle();
      });
      await connection.insert(table, lines);
    };
    const own = new Proxy(connection, {
      get: (target, key: keyof Connection) =>
        key === 'insert' ? insert : key === 'isEmbedded' ? true : (target[key] as () => unknown).bind(target),
    });
    this.store = new Store(own, names);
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
  const property = fc.asyncProperty(
    fc.array(action, { minLength: 25, maxLength: 45, size: 'max' }),
    async (actions) => {
      const pipeline = await pipelineOn(
        {},
        { DOCAI_ENABLED_STEPS: STEPS.join(), DOCAI_MAX_FILE_SIZE: String(MAX_SIZE) },
      );
      const { runner, folder, store, settings } = pipeline;
      const files = new Map<string, string>();
      const events: string[] = [];
      let workers: Worker[] = [];

      async function handleEvent(file: string, store: Store) {
        const { documents } = await createOrFindRows([{ bucket: LOCAL_BUCKET, path: join(folder, file) }], {
          ...runner,
          store,
        });
        for (const step of settings.steps) {
          for (const document of documents)
            if (dueSteps(document, settings).includes(step))
              await (
                await runSteps(document, [step], { ...runner, store })
              ).stored;
        }
      }

      for (const action of actions) {
        workers = workers.filter(({ ended }) => !ended);
        if (action.kind === 'put') {
          pipeline.put(action.name, action.content);
          files.set(action.name, action.content);
          events.push(action.name);
        } else if (action.kind === 'delete') {
          pipeline.remove(action.name);
          files.delete(action.name);
          events.push(action.name);
        } else if (action.kind === 'write') {
          await workers[action.pick % workers.length]?.write();
        } else if (action.kind === 'sweep' || events.length > 0) {
          const worker = new Worker(store, action.life);
          workers.push(worker);
          const file = action.kind === 'event' && events[action.pick % events.length]!;
          if (action.kind === 'event' && !action.staysQueued) events.splice(action.pick % events.length, 1);
          await worker.start((store) => (file ? handleEvent(file, store) : pipeline.sync({}, { ...runner, store })));
        }
      }
      for (const worker of workers) while (!worker.ended) await worker.write();

      await pipeline.sync({ allowMassDelete: true });
      const rows = await store.connection.select(
        `SELECT file_path, status, content FROM ${store.names.of('documents')} ORDER BY file_path`,
      );
      const isRefused = (text: string) => text === '' || text.length > MAX_SIZE;
      expect(rows).toEqual(
        [...files].sort().map(([file, text]) => ({
          file_path: join(folder, file),
          status: isRefused(text) ? 'refused' : 'complete',
          content: isRefused(text) ? '' : text,
        })),
      );
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 20, endOnFailure: true });
});
