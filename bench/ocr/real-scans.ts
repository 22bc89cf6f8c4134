// The corpus's scans and the 53 further receipts, with the parts that no rule was tuned on scored by themselves.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { count } from '../../core/collections.ts';
import { packageFile } from '../../core/package-files.ts';
import type { Page } from '../../core/page-model.ts';
import { extract } from '../../formats/extract.ts';
import { readContext } from '../../test/support/read-context.ts';
import { SURE_AMOUNT } from '../../formats/ocr/verdict.ts';
import { Workbench } from '../corpus.ts';
import type { Measured } from '../suites.ts';

const CORPUS = packageFile('../shared/corpus');
const RECEIPTS = join(CORPUS, 'fields/receipts');
/** A page's first letter stands for its book. */
const HELD_OUT_BOOKS = /^[begi]/;

const label = z.object({ file: z.string(), split: z.string() });
const transcript = z.object({
  id: z.string(),
  boxes: z.array(z.tuple([z.number(), z.number(), z.number(), z.number(), z.string()])),
});
const linesOf = (name: string): unknown[] =>
  readFileSync(join(RECEIPTS, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export function measureCorpus(): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs('ocr');
    bench.ingest(['text-extraction']);
    const heldOut = join(bench.folder, 'held-out');
    for (const name of readdirSync(join(CORPUS, 'ocr/books')).filter((name) => HELD_OUT_BOOKS.test(name)))
      cpSync(join(CORPUS, 'ocr/books', name), join(heldOut, 'ocr/books', name));
    const { figures } = bench.score('ocr');
    return {
      figures: { ...figures, held_out_books_cer: bench.score('ocr', 'test', heldOut).figures.books_cer },
      notes: [],
    };
  });
}

/** Every second receipt is held out. */
export function measureReceipts(): Promise<Measured> {
  const files = linesOf('labels.jsonl')
    .map((line) => label.parse(line))
    .filter(({ split }) => split === 'train')
    .map(({ file }) => file)
    .sort();
  const texts = new Map(
    linesOf('train_boxes.jsonl')
      .map((line) => transcript.parse(line))
      .map(({ id, boxes }) => [`${id}.jpg`, boxes.map((box) => box[4])]),
  );
  return Workbench.use(async (bench) => {
    const corpusOf = (name: string, some: string[]): string => {
      const folder = join(bench.folder, name, 'ocr/receipts');
      mkdirSync(folder, { recursive: true });
      for (const file of some) {
        cpSync(join(RECEIPTS, file), join(folder, file));
        // The scorer skips the eight numbers of a box.
        writeFileSync(
          join(folder, file.replace('.jpg', '.csv')),
          texts
            .get(file)!
            .map((text) => '0,'.repeat(8) + text)
            .join('\n'),
        );
      }
      return join(bench.folder, name);
    };
    const all = corpusOf('all', files);
    const pages = new Map<string, Page>();
    for (const file of files)
      pages.set(file, (await extract(readFileSync(join(RECEIPTS, file)), file, readContext())).pages[0]!);
    bench.useRows([...pages].map(([file, { text }]) => ({ file_path: `receipts/${file}`, content: text })));
    const { figures } = bench.score('ocr', 'test', all);
    const heldOut = bench.score(
      'ocr',
      'test',
      corpusOf(
        'held-out',
        files.filter((_, at) => at % 2 === 1),
      ),
    ).figures;
    return {
      figures: {
        f1: figures.receipts_f1,
        held_out_f1: heldOut.receipts_f1,
        lowest_f1: figures.lowest,
        ...judgeAmounts(pages, texts),
      },
      notes: [],
    };
  });
}

/** An amount counts as wrong when the receipt's transcript has it nowhere. */
function judgeAmounts(pages: Map<string, Page>, texts: Map<string, string[]>): Measured['figures'] {
  const amounts = [...pages].flatMap(([file, { words }]) => {
    const printed = new Set(
      texts
        .get(file)!
        .join(' ')
        .match(/\d[\d,]*\.\d\d/g),
    );
    return words.flatMap(({ text, confidence = 1 }) => {
      const amount = /^\D{0,3}(\d[\d,]*[.,]\d\d)\D{0,2}$/.exec(text)?.[1];
      return amount ? [{ isWrong: !printed.has(amount), isMarked: confidence < SURE_AMOUNT }] : [];
    });
  });
  return {
    amounts: amounts.length,
    wrong: count(amounts, ({ isWrong }) => isWrong) / amounts.length,
    wrong_unmarked: count(amounts, ({ isWrong, isMarked }) => isWrong && !isMarked) / amounts.length,
    right_but_marked: count(amounts, ({ isWrong, isMarked }) => !isWrong && isMarked) / amounts.length,
  };
}
