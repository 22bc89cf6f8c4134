import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { documentKey } from '../../core/document.ts';
import { loadOnnxRuntime } from '../../core/onnx.ts';
import type { Page } from '../../core/page-model.ts';
import { readSettings } from '../../core/settings.ts';
import { buildIndex } from '../../search/build-index.ts';
import { cutChunks } from '../../search/chunks.ts';
import { modelOnDisk } from '../../search/models.ts';
import { wordsOfFileName } from '../../search/terms.ts';
import { Tokeniser } from '../../search/tokeniser.ts';
import { migrate } from '../../store/schema.ts';
import { indexResult } from '../../store/results/index-result.ts';
import { Store } from '../../store/store.ts';
import { Workbench } from '../corpus.ts';
import { cpuSecondsEach } from '../measure-node.ts';
import { inSeconds, type Measured } from '../suites.ts';

/** CPU time from text to stored rows, with ClickHouse's, against that of the model on the same tokens, ready made. */
export function indexingCost(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    bench.addInputs('layout');
    const converted = join(bench.folder, 'converted');
    bench.convert(converted, 'json');
    const documents = readdirSync(converted).map((fileName) => ({
      fileName,
      properties: {},
      pages: (JSON.parse(readFileSync(join(converted, fileName), 'utf8')) as { pages: Page[] }).pages,
    }));
    const settings = readSettings({ DOCAI_DATA_DIR: join(bench.folder, 'data') });
    const model = await modelOnDisk(settings);
    const [tokeniser, runtime] = [await Tokeniser.open(model), await loadOnnxRuntime()];
    const session = await runtime.open(join(model.folder, model.graph));
    const inputs = documents
      .flatMap(({ pages, fileName }) => [
        ...[...cutChunks(pages, tokeniser)].map(({ context, text }) => `${context} ${text}`),
        // A profile's title and name.
        `${wordsOfFileName(fileName)} ${wordsOfFileName(fileName)}`,
      ])
      .map((text) => tokeniser.encode(text));
    const tensor = (values: number[]) => new runtime.Tensor('int64', values, [1, values.length]);
    const bare = await cpuSecondsEach(
      [inputs],
      async (all) => {
        for (const ids of all)
          await session.run({
            input_ids: tensor(ids),
            attention_mask: tensor(ids.map(() => 1)),
            token_type_ids: tensor(ids.map(() => 0)),
          });
      },
      0,
    );

    const store = await Store.open(settings);
    await migrate(store.connection, store.names);
    const outcome = { state: 'Succeeded' as const, attempts: 1, version: '', issues: [] };
    async function index(some: typeof documents): Promise<void> {
      const writes: Promise<void>[] = [];
      for (const document of some) {
        const { set } = await buildIndex({ ...document, model, maxChunks: Infinity }, () => {});
        const times = { startedAt: new Date(), finishedAt: new Date() };
        const key = documentKey({ bucket: 'inbox', path: document.fileName }, '1');
        writes.push(
          store.writeCompletion(
            key,
            { step: 'indexing', storage: indexResult, outcome: { ...outcome, ...times }, result: set },
            () => writes.length < some.length,
          ),
        );
      }
      await Promise.all(writes);
    }
    // One document loads the model, as the peer's was loaded before its time began.
    await index(documents.slice(0, 1));
    const docai = await cpuSecondsEach([documents], index, 0).finally(() => store.close());
    return {
      figures: { times_model: docai / bare },
      notes: [`${inputs.length} texts, ${inputs.flat().length} tokens`, ...inSeconds({ docai, model: bare })],
    };
  });
}
