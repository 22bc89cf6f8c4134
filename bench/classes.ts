// The classifier as shipped, after five examples of each label, and after the whole training part.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { classify } from '../classifier/classify.ts';
import { seededRandom, shuffled } from '../classifier/random.ts';
import { loadShippedModel } from '../classifier/shipped-model.ts';
import { count } from '../core/collections.ts';
import { Workbench } from './corpus.ts';
import type { Measured } from './suites.ts';
import { cpuSecondsEach } from './measure-node.ts';

const FEW = { examples: 5, draws: 5 };
const TIMED_TEXTS = 2000;

export function measureShipped(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    bench.addInputs('classes', { split: 'all' });
    bench.ingest(['text-extraction', 'classification']);
    const { figures } = bench.score('classes', 'all');
    const model = await loadShippedModel();
    const seconds = await cpuSecondsEach(bench.rows(), async ({ content = '' }) => classify(model, content));
    return { figures: { ...figures, document_ms: 1000 * seconds }, notes: [] };
  });
}

export function measureBooks(): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs('ocr', { folder: join(bench.folder, 'ocr') });
    cpSync(join(bench.folder, 'ocr/books'), bench.inputs, { recursive: true });
    bench.ingest(['text-extraction', 'classification']);
    const withoutClass = () => count(bench.rows(), ({ classes }) => classes === '[]');
    const figures = { pages: bench.rows().length, without_class: withoutClass() };
    bench.addInputs('classes', { folder: join(bench.folder, 'texts') });
    bench.docai(['classes', 'train', join(bench.folder, 'texts-train'), '--force']);
    bench.ingest(['classification'], '--force');
    return { figures: { ...figures, after_training: withoutClass() }, notes: [] };
  });
}

export function measureTrained(): Promise<Measured> {
  return Workbench.use((bench) => {
    const training = `${bench.inputs}-train`;
    bench.addInputs('classes');
    bench.ingest(['text-extraction']);
    const labels = readdirSync(training);
    function scoreAfter(folder: string) {
      bench.docai(['classes', 'train', folder, '--force']);
      bench.ingest(['classification'], '--force');
      return bench.score('classes').figures;
    }

    const few = Array.from({ length: FEW.draws }, (_, draw) => {
      const random = seededRandom(draw + 1);
      const folder = join(bench.folder, `few-${draw}`);
      for (const label of labels) {
        for (const name of shuffled(readdirSync(join(training, label)), random).slice(0, FEW.examples))
          cpSync(join(training, label, name), join(folder, label, name));
      }
      return scoreAfter(folder).accuracy ?? NaN;
    });
    const trained = scoreAfter(training);

    // Only for the time: each text is added again without its start, until there are enough.
    const texts = labels.flatMap((label) =>
      readdirSync(join(training, label)).map((name) => join(training, label, name)),
    );
    for (let index = 0; texts.length + index < TIMED_TEXTS; index++) {
      const path = texts[index % texts.length]!;
      writeFileSync(
        `${path}.${index}.txt`,
        `${index.toString(36)} ${readFileSync(path, 'utf8').slice(10 + Math.floor(index / texts.length) * 10)}`,
      );
    }
    const started = performance.now();
    bench.docai(['classes', 'train', training, '--force']);
    const figures = {
      five_examples: few.reduce((a, b) => a + b) / few.length,
      training_seconds: (performance.now() - started) / 1000,
    };
    return { figures: { ...trained, ...figures }, notes: [] };
  });
}
