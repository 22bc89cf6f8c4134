// Measures the built PDF reader: CPU time a page beside liteparse in the same run, and the peak memory of a long file.
// Usage: npm run bench:pdf-speed [-- folder of PDFs]. The exit code is 1 when a target is missed.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PDFDocument } from '@cantoo/pdf-lib';
import { LiteParse } from '@llamaindex/liteparse';
import { packageFile } from '../core/package-files.ts';
import { readContext } from '../test/support/read-context.ts';

/** 40 ms a page on a machine where liteparse takes 10. */
const MOST_TIMES_PEER = 4;
const LONG_FILE_PAGES = 2000;
const MOST_MEBIBYTES = 1024;
const WARM_ROUNDS = 3;

// tsx wraps every closure to keep its name, which doubles the layout's time. The built code is what users run.
const BUILT = pathToFileURL(packageFile('dist/formats/extract.js')).href;
const { extract } = (await import(BUILT)) as typeof import('../formats/extract.ts');
const context = readContext({ ocr: { enable: false, languages: [] } });
const folder = process.argv[2] ?? packageFile('../shared/corpus/layout/pdfs');
const files = readdirSync(folder)
  .filter((name) => name.endsWith('.pdf'))
  .map((name) => readFileSync(join(folder, name)));

const docai = async (bytes: Buffer) => (await extract(bytes, 'file.pdf', context)).pages.length;
const liteparse = async (bytes: Buffer) =>
  (await new LiteParse({ ocrEnabled: false, quiet: true, outputFormat: 'markdown' }).parse(bytes)).totalPages;

async function millisecondsPerPage(read: (bytes: Buffer) => Promise<number>): Promise<number> {
  const start = process.cpuUsage();
  let pages = 0;
  for (const bytes of files) pages += await read(bytes);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000 / pages;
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

const rounds: { own: number; peer: number }[] = [];
for (let round = 0; round <= WARM_ROUNDS; round++) {
  const [own, peer] = [await millisecondsPerPage(docai), await millisecondsPerPage(liteparse)];
  const name = round === 0 ? 'first round, with loading and compiling' : `round ${round + 1}`;
  console.log(`${name}: docai ${own.toFixed(1)} ms a page, liteparse ${peer.toFixed(1)}`);
  rounds.push({ own, peer });
}
const total = (side: 'own' | 'peer') => rounds.slice(1).reduce((sum, round) => sum + round[side], 0);
const ratio = total('own') / total('peer');
console.log(`after the first round: ${ratio.toFixed(2)} times liteparse (target: under ${MOST_TIMES_PEER})`);

const { pages, mebibytes, seconds } = await readLongFile();
console.log(
  `${pages} pages: ${mebibytes.toFixed(0)} MiB at the peak (target: under ${MOST_MEBIBYTES}), ${seconds.toFixed(0)} s of CPU`,
);
if (ratio >= MOST_TIMES_PEER || mebibytes >= MOST_MEBIBYTES) process.exitCode = 1;
