// The speed of the built command on two cores, each figure as a ratio to a peer in the same run.
// Usage: npm run bench [-- suite...]. It needs Linux's taskset, and what bench/peers.ts names.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile, sum } from '../core/collections.ts';
import { packageFile } from '../core/package-files.ts';
import { env, Workbench } from './corpus.ts';
import { COMMAND, measureNode } from './measure-node.ts';
import { markItDown, tesseract, tika, type Command } from './peers.ts';
import { writeSmallFiles } from './small-files.ts';
import { inSeconds, runSuites, type Measured } from './suites.ts';

const PDFS = 2000;
const FILES = { few: 1000, many: 10_000 };
const PAGES = { few: 106, many: 424 };
const STARTS = 21;
/** The PDF peers leave pictures unread. */
const AS_THE_PEERS = '--no-ocr';

const BARE_LIBRARY = `
  import { readdirSync, readFileSync } from 'node:fs';
  import { LiteParse } from '@llamaindex/liteparse';
  const parser = new LiteParse({ ocrEnabled: false, quiet: true, outputFormat: 'markdown' });
  for (const name of readdirSync(process.argv[1])) await parser.parse(readFileSync(process.argv[1] + '/' + name));`;

const READ_SCANS = `
  import { readdirSync, readFileSync } from 'node:fs';
  import { readSettings } from './dist/core/settings.js';
  import { extract } from './dist/formats/extract.js';
  const context = { settings: readSettings({}).extraction, progress() {} };
  for (const name of Array(3).fill(readdirSync(process.argv[1])).flat())
    await extract(readFileSync(process.argv[1] + '/' + name), name, context);
  console.log(process.resourceUsage().maxRSS);`;

function seconds(cores: 1 | 2, command: Command): number {
  const started = performance.now();
  execFileSync('taskset', ['--cpu-list', cores === 1 ? '0' : '0,1', ...command], {
    env,
    cwd: packageFile('.'),
    stdio: 'ignore',
  });
  return (performance.now() - started) / 1000;
}

/** Of the command and of all processes that it starts. */
function cpuSeconds(command: Command): number {
  const times = execFileSync('sh', ['-c', '"$@" >/dev/null 2>&1 && times', 'sh', ...command], {
    env,
    cwd: packageFile('.'),
    encoding: 'utf8',
  });
  return sum([...times.matchAll(/(\d+)m([\d.]+)s/g)], ([, minutes, rest]) => 60 * Number(minutes) + Number(rest));
}

const docai = (...words: string[]): Command => [process.execPath, COMMAND, ...words];

function extractionSeconds(bench: Workbench, cores: 1 | 2, ...flags: string[]): number {
  const dataDir = join(bench.folder, 'timed');
  rmSync(dataDir, { recursive: true, force: true });
  return seconds(cores, docai('ingest', bench.inputs, '--steps', 'text-extraction', '--data-dir', dataDir, ...flags));
}

/** The layout corpus over and over, each copy with other bytes so that none is taken for a duplicate. */
function writePdfs(bench: Workbench, folder: string, count: number): void {
  const corpus = join(bench.folder, 'corpus');
  bench.addInputs('layout', { folder: corpus });
  const pages = readdirSync(corpus).map((name) => readFileSync(join(corpus, name)));
  mkdirSync(folder);
  for (let index = 0; index < count; index++)
    writeFileSync(
      join(folder, `${index}.pdf`),
      Buffer.concat([pages[index % pages.length]!, Buffer.from(`\n%${index}\n`)]),
    );
}

const liteparse = (folder: string): Command => [
  process.execPath,
  '--input-type=module',
  '--eval',
  BARE_LIBRARY,
  folder,
];

function manyPdfs(): Promise<Measured> {
  return Workbench.use((bench) => {
    writePdfs(bench, bench.inputs, PDFS);
    const times = {
      liteparse: seconds(1, liteparse(bench.inputs)),
      'two cores': extractionSeconds(bench, 2, AS_THE_PEERS),
      'one core': extractionSeconds(bench, 1, AS_THE_PEERS),
    };
    return {
      figures: {
        times_library: times['two cores'] / times.liteparse,
        two_cores_gain: times['one core'] / times['two cores'],
      },
      notes: inSeconds(times),
    };
  });
}

/** What a further page costs. The difference between two runs leaves out the start and the warming up. */
function pageThroughAllSteps(): Promise<Measured> {
  return Workbench.use((bench) => {
    const [few, many] = Object.entries(PAGES).map(([name, count]) => {
      const folder = join(bench.folder, name);
      writePdfs(bench, folder, count);
      const ingest = docai('ingest', folder, AS_THE_PEERS, '--jobs', '1', '--data-dir', `${folder}-data`);
      return { own: cpuSeconds(ingest), peer: cpuSeconds(liteparse(folder)) };
    });
    const [own, peer] = [many!.own - few!.own, many!.peer - few!.peer];
    return {
      figures: { cpu_seconds: own / (PAGES.many - PAGES.few), times_library: own / peer },
      notes: inSeconds({ [`the first ${PAGES.few} pages`]: few!.own, 'the others': own, liteparse: peer }),
    };
  });
}

function layoutCorpus(): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs('layout');
    const times = {
      docai: extractionSeconds(bench, 2, AS_THE_PEERS),
      MarkItDown: seconds(2, markItDown(bench.inputs)),
      Tika: seconds(2, tika(bench.inputs)),
    };
    return {
      figures: { gain_on_markitdown: times.MarkItDown / times.docai, gain_on_tika: times.Tika / times.docai },
      notes: inSeconds(times),
    };
  });
}

function ocrCorpus(): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs('ocr');
    const timed = (command: Command) => {
      const started = performance.now();
      return {
        cpu: cpuSeconds(['taskset', '--cpu-list', '0,1', ...command]),
        wall: (performance.now() - started) / 1000,
      };
    };
    const own = timed(
      docai('ingest', bench.inputs, '--steps', 'text-extraction', '--data-dir', join(bench.folder, 'timed')),
    );
    const peer = timed(tesseract(bench.inputs, 2));
    return {
      figures: { times_tesseract: own.wall / peer.wall, times_its_cpu: own.cpu / peer.cpu },
      notes: inSeconds({ docai: own.wall, 'its CPU': own.cpu, Tesseract: peer.wall, "Tesseract's CPU": peer.cpu }),
    };
  });
}

/** With the default settings every picture is read. */
function picturesOfLayoutCorpus(): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs('layout');
    const ingest = (name: string, ...flags: string[]) =>
      cpuSeconds(
        docai('ingest', bench.inputs, '--steps', 'text-extraction', '--data-dir', join(bench.folder, name), ...flags),
      );
    const times = { 'CPU with OCR': ingest('with'), without: ingest('without', '--no-ocr') };
    return { figures: { times_no_ocr: times['CPU with OCR'] / times.without }, notes: inSeconds(times) };
  });
}

/** The peak of one process that reads the two magazine pages, which are of letter size at 300 dpi, three times over. */
function scanMemory(): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs('ocr');
    const words = ['--input-type=module', '--eval', READ_SCANS, join(bench.inputs, 'magazines')];
    const kibibytes = execFileSync(process.execPath, words, { cwd: packageFile('.'), encoding: 'utf8' });
    return { figures: { mebibytes: Math.round(Number(kibibytes) / 1024) }, notes: [] };
  });
}

function manyFiles(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    const ingest = (name: string) =>
      measureNode(
        [COMMAND, 'ingest', join(bench.folder, name), '--jobs', '2', '--data-dir', join(bench.folder, `${name}-data`)],
        env,
      );
    for (const [name, count] of Object.entries(FILES)) await writeSmallFiles(join(bench.folder, name), count);
    // A file that has just been written is hashed again by the next run.
    await sleep(2500);
    const [few, many, again] = [await ingest('few'), await ingest('many'), await ingest('many')];
    return {
      figures: {
        again_share: again.seconds / many.seconds,
        time_growth: many.seconds / few.seconds,
        memory_growth: many.mebibytes / few.mebibytes,
        mebibytes: many.mebibytes,
      },
      notes: inSeconds({ '1,000 files': few.seconds, '10,000': many.seconds, again: again.seconds }),
    };
  });
}

async function startUp(): Promise<Measured> {
  const median = (command: Command) =>
    quantile(
      Array.from({ length: STARTS }, () => seconds(2, command)),
      0.5,
    );
  const event = Buffer.from(
    JSON.stringify({ notification: [{ s3: { bucket: { name: 'inbox' }, object: { key: 'a.pdf' } } }] }),
  ).toString('base64');
  const times = {
    'empty Node.js': median([process.execPath, '--input-type=module', '--eval', '']),
    '--help': median(docai('--help')),
    'extract-minio-data': median(docai('step', 'extract-minio-data', '--minio-data', event)),
  };
  return {
    figures: {
      help: times['--help'] / times['empty Node.js'],
      step: times['extract-minio-data'] / times['empty Node.js'],
    },
    notes: inSeconds(times),
  };
}

await runSuites({
  pdfs: [manyPdfs, { name: 'times_library', atMost: 1.8 }, { name: 'two_cores_gain', atLeast: 1.7 }],
  page: [pageThroughAllSteps, { name: 'cpu_seconds', atMost: 0.12 }, { name: 'times_library' }],
  layout: [layoutCorpus, { name: 'gain_on_markitdown', atLeast: 5 }, { name: 'gain_on_tika', atLeast: 5 }],
  ocr: [ocrCorpus, { name: 'times_tesseract', atMost: 0.8 }, { name: 'times_its_cpu' }],
  pictures: [picturesOfLayoutCorpus, { name: 'times_no_ocr', atMost: 2.5 }],
  'ocr-memory': [scanMemory, { name: 'mebibytes', atMost: 600 }],
  files: [
    manyFiles,
    { name: 'again_share', atMost: 0.03 },
    { name: 'time_growth', atMost: 11 },
    { name: 'memory_growth', atMost: 1.2 },
    { name: 'mebibytes', atMost: 1536 },
  ],
  start: [startUp, { name: 'help', atMost: 2 }, { name: 'step', atMost: 4 }],
});
