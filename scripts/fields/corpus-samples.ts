// The `train` parts of the labelled corpus. Nothing here opens a file of a `test` part.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Extraction } from '../../core/extraction.ts';
import type { Page, Word } from '../../core/page-model.ts';
import { readSettings } from '../../core/settings.ts';
import { extract } from '../../formats/extract.ts';
import type { Sample } from './sample.ts';

const KINDS = { invoices: 'invoice', receipts: 'receipt', contracts: 'contract' } as const;

interface Labelled {
  split: string;
  group: string;
  fields: Record<string, unknown>;
  accept?: Record<string, string[]>;
}
type Transcribed = [x0: number, y0: number, x1: number, y1: number, text: string];

function trainingLines<More>(path: string): (Labelled & More)[] {
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line) as Labelled & More).filter(({ split }) => split === 'train');
}

function truthOf({ fields: { line_items: _items, ...fields }, accept = {} }: Labelled): Sample['truth'] {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      name,
      [...([value ?? []].flat() as string[]), ...(accept[name] ?? [])],
    ]),
  );
}

function pageOf(boxes: Transcribed[]): Page {
  const [width, height] = [Math.max(...boxes.map((box) => box[2])), Math.max(...boxes.map((box) => box[3]))];
  const words = boxes.flatMap(([x0, y0, x1, y1, text]) => {
    const xAt = (index: number): number => (x0 + ((x1 - x0) * index) / text.length) / width;
    return Array.from(text.matchAll(/\S+/g), ({ 0: word, index }): Word => ({
      text: word,
      box: [xAt(index), y0 / height, xAt(index + word.length), y1 / height],
    }));
  });
  return { number: 1, text: '', method: 'text', blocks: [], words };
}

/** Reading the scans takes far longer than training, so what was read is kept in `cache`. */
export async function* corpusSamples(corpus: string, cache: string): AsyncGenerator<Sample> {
  mkdirSync(cache, { recursive: true });
  const context = { settings: readSettings({}).extraction, progress() {} };
  for (const [suite, kind] of Object.entries(KINDS)) {
    for (const labelled of trainingLines<{ file: string }>(join(corpus, suite, 'labels.jsonl'))) {
      const kept = join(cache, `${suite}-${basename(labelled.file)}.json`);

      if (!existsSync(kept))
        writeFileSync(
          kept,
          JSON.stringify(await extract(readFileSync(join(corpus, suite, labelled.file)), labelled.file, context)),
        );
      const { pages } = JSON.parse(readFileSync(kept, 'utf8')) as Extraction;
      const items = (labelled.fields.line_items ?? undefined) as Sample['items'];
      yield { group: labelled.group, kind, pages, truth: truthOf(labelled), items, origin: 'file' };
    }
    if (kind === 'contract') continue;
    for (const labelled of trainingLines<{ boxes: Transcribed[] }>(join(corpus, suite, 'train_boxes.jsonl')))
      yield {
        group: labelled.group,
        kind,
        pages: [pageOf(labelled.boxes)],
        truth: truthOf(labelled),
        origin: 'transcript',
      };
  }
}
