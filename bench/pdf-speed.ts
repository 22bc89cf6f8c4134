// Measures the built PDF reader: CPU time a page beside liteparse in the same run, and the peak memory of a long file.
// Usage: npm run bench:pdf-speed [-- folder of PDFs [built checkout of an earlier release]].
// The exit code is 1 when a target is missed.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PDFDocument } from '@cantoo/pdf-lib';
import { LiteParse } from '@llamaindex/liteparse';
import { groupBy, sum } from '../core/collections.ts';
import { packageFile } from '../core/package-files.ts';
import { withDocument } from '../formats/pdf/document.ts';
import { pictureAreasOf } from '../formats/pdf/picture-areas.ts';
import { placePage } from '../formats/pdf/place-page.ts';
import { readContext } from '../test/support/read-context.ts';

/** 25 ms a page on a machine where liteparse takes 9.5. */
const MOST_TIMES_PEER = 2.63;
const LONG_FILE_PAGES = 2000;
const MOST_MEBIBYTES = 1024;
const WARM_ROUNDS = 3;

// tsx wraps every closure to keep its name, which doubles the layout's time. The built code is what users run.
const BUILT = pathToFileURL(packageFile('dist/formats/extract.js')).href;
const { extract } = (await import(BUILT)) as typeof import('../formats/extract.ts');
const PICTURES = pathToFileURL(packageFile('dist/formats/ocr/embedded-picture.js')).href;
const { forgetPictures } = (await import(PICTURES)) as typeof import('../formats/ocr/embedded-picture.ts');
const context = readContext({ ocr: { enable: false, languages: [] } });
const folder = process.argv[2] ?? packageFile('../shared/corpus/layout/pdfs');
const files = readdirSync(folder)
  .filter((name) => name.endsWith('.pdf'))
  .map((name) => readFileSync(join(folder, name)));

const docai = async (bytes: Buffer) => (await extract(bytes, 'file.pdf', context)).pages.length;
const liteparse = async (bytes: Buffer) =>
  (await new LiteParse({ ocrEnabled: false, quiet: true, outputFormat: 'markdown' }).parse(bytes)).totalPages;

type Read = (bytes: Buffer) => Promise<number>;
const readers = new Map<string, Read>(Object.entries({ docai, liteparse }));
if (process.argv[3]) {
  const built = pathToFileURL(join(process.argv[3], 'dist/formats/extract.js')).href;
  const release = (await import(built)) as typeof import('../formats/extract.ts');
  readers.set('the release', async (bytes) => (await release.extract(bytes, 'file.pdf', context)).pages.length);
}

/** Pictures are decoded and searched for text, which costs more than all the rest. */
const withPictures = new Set<Buffer>();
for (const bytes of files) {
  const page = await withDocument(bytes, (document) => placePage(document, 1));
  if (page && pictureAreasOf(page).length > 0) withPictures.add(bytes);
}

interface Timing {
  reader: string;
  hasPictures: boolean;
  pages: number;
  milliseconds: number;
}

async function round(): Promise<Timing[]> {
  forgetPictures();
  const timings: Timing[] = [];
  for (const [reader, read] of readers) {
    for (const bytes of files) {
      const start = process.cpuUsage();
      const pages = await read(bytes);
      const { user, system } = process.cpuUsage(start);
      timings.push({ reader, hasPictures: withPictures.has(bytes), pages, milliseconds: (user + system) / 1000 });
    }
  }
  return timings;
}

function perPage(timings: Timing[], reader: string): number {
  const own = timings.filter((timing) => timing.reader === reader);
  return sum(own, ({ milliseconds }) => milliseconds) / sum(own, ({ pages }) => pages);
}

function print(name: string, timings: Timing[]): void {
  const times = [...readers.keys()].map((reader) => `${reader} ${perPage(timings, reader).toFixed(1)}`);
  console.log(`${name}, in ms a page: ${times.join(', ')}`);
}

/** The folder's pages over and over, read in a process of its own. */
async function readLongFile(): Promise<{ pages: number; mebibytes: number; seconds: number }> {
  const long = await PDFDocument.create();
  const sources = await Promise.all(files.map((bytes) => PDFDocument.load(bytes)));
  const copies = Math.ceil(LONG_FILE_PAGES / sources.length);
  const pages = await Promise.all(sources.map((source) => long.copyPages(source, new Array<number>(copies).fill(0))));
  for (let index = 0; index < LONG_FILE_PAGES; index++)
    long.addPage(pages[index % pages.length]![Math.floor(index / pages.length)]);
  const scratch = mkdtempSync(join(tmpdir(), 'docai-bench-'));
  const script = `
    const { extract } = await import(process.argv[1]);
    const context = { settings: JSON.parse(process.argv[3]), progress() {} };
    const { pages } = await extract((await import('node:fs')).readFileSync(process.argv[2]), 'long.pdf', context);
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    console.log(JSON.stringify({ pages: pages.length, mebibytes: maxRSS / 1024, seconds: (userCPUTime + systemCPUTime) / 1e6 }));`;
  try {
    const path = join(scratch, 'long.pdf');
    writeFileSync(path, await long.save());
    const words = ['--input-type=module', '--eval', script, BUILT, path, JSON.stringify(context.settings)];
    return JSON.parse(execFileSync(process.execPath, words, { encoding: 'utf8' }));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

print('first round, with loading and compiling', await round());
const warm: Timing[] = [];
for (let index = 0; index < WARM_ROUNDS; index++) warm.push(...(await round()));
print('warm', warm);
for (const [hasPictures, own] of groupBy(warm, (timing) => timing.hasPictures))
  print(`warm, ${hasPictures ? 'with' : 'without'} pictures`, own);
const ratio = perPage(warm, 'docai') / perPage(warm, 'liteparse');
console.log(`after the first round: ${ratio.toFixed(2)} times liteparse (target: under ${MOST_TIMES_PEER})`);

const { pages, mebibytes, seconds } = await readLongFile();
console.log(
  `${pages} pages: ${mebibytes.toFixed(0)} MiB at the peak (target: under ${MOST_MEBIBYTES}), ${seconds.toFixed(0)} s of CPU`,
);
if (ratio >= MOST_TIMES_PEER || mebibytes >= MOST_MEBIBYTES) process.exitCode = 1;
