// What a ZIP file costs beside the same files in a folder, and what it costs to refuse a bomb. Times are CPU seconds.
// Usage: npm run bench:archives [-- suite...]. MEMBERS sets the number of PDFs, which is 1,000 by default.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { z } from 'zod';
import { zipOf } from '../test/support/containers.ts';
import { env } from './corpus.ts';
import { COMMAND, measureNode } from './measure-node.ts';
import { writeSmallFiles } from './small-files.ts';
import { inSeconds, runSuites, type Measured } from './suites.ts';

const MEMBERS = z.coerce.number().int().min(10).default(1000).parse(process.env.MEMBERS);
const MEBIBYTE = 2 ** 20;
const folder = mkdtempSync(join(tmpdir(), 'docai-bench-'));

const summary = z.object({
  documents: z.array(z.object({ status: z.string(), reason: z.object({ code: z.string() }).nullable() })),
});

function ingestWords(input: string): string[] {
  return [COMMAND, 'ingest', join(folder, input), '--json', '--data-dir', mkdtempSync(join(folder, 'data-'))];
}

/** The shell's `times` counts the parser processes too. */
function ingest(input: string, ...flags: string[]): z.infer<typeof summary> & { seconds: number } {
  const words = ['-c', '"$@"; times >&2', 'sh', process.execPath, ...ingestWords(input), ...flags];
  const { stdout, stderr } = spawnSync('sh', words, { env, encoding: 'utf8', maxBuffer: Infinity });
  const times = [
    ...stderr
      .trim()
      .split('\n')
      .at(-1)!
      .matchAll(/(\d+)m([\d.]+)s/g),
  ];
  const seconds = times.reduce((total, [, minutes, rest]) => total + 60 * Number(minutes) + Number(rest), 0);
  return { ...summary.parse(JSON.parse(stdout)), seconds };
}

async function againstFolder(): Promise<Measured> {
  await writeSmallFiles(join(folder, 'files'), MEMBERS);
  const files = readdirSync(join(folder, 'files')).map(
    (name) => [name, readFileSync(join(folder, 'files', name))] as const,
  );
  writeFileSync(join(folder, 'all.zip'), zipOf(Object.fromEntries(files)));
  writeFileSync(join(folder, 'tenth.zip'), zipOf(Object.fromEntries(files.slice(0, MEMBERS / 10))));
  // Embedding costs the same either way, and would only hide what unpacking adds.
  const [loose, all, tenth] = ['files', 'all.zip', 'tenth.zip'].map((input) =>
    ingest(input, '--steps', 'text-extraction'),
  );
  const complete = all!.documents.filter(({ status }) => status === 'complete').length;
  return {
    figures: {
      times_folder: all!.seconds / loose!.seconds,
      growth: all!.seconds / tenth!.seconds,
      missing: MEMBERS + 1 - complete,
    },
    notes: inSeconds({
      [`${MEMBERS} PDFs in a folder`]: loose!.seconds,
      'in a ZIP': all!.seconds,
      'a tenth of them': tenth!.seconds,
    }),
  };
}

const copies = (count: number, content: Buffer | string): Buffer =>
  zipOf(Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}`, content])));

const BOMBS: Record<string, [code: string, make: () => Buffer]> = {
  'many.zip': ['too-many-members', () => copies(20_000, 'x')],
  'nested.zip': ['too-many-members', () => [1, 2, 3, 4].reduce((inner) => copies(16, inner), copies(16, 'x'))],
  'zeros.zip': ['unpacks-too-large', () => copies(1, Buffer.alloc(100 * MEBIBYTE))],
  'zips.zip': ['unpacks-too-large', () => copies(100, copies(1, Buffer.alloc(20 * MEBIBYTE)))],
  'zeros.gz': [
    'unpacks-too-large',
    () => Buffer.concat(Array<Buffer>(300).fill(gzipSync(Buffer.alloc(10 * MEBIBYTE)))),
  ],
};

/** Each figure is what the worst bomb costs beyond a file of one line. */
async function bombs(): Promise<Measured> {
  mkdirSync(join(folder, 'bombs'));
  async function costOf(name: string, bytes: Buffer): Promise<{ seconds: number; mebibytes: number; code?: string }> {
    const [input, flags] = [join('bombs', name), ['--steps', 'text-extraction']];
    writeFileSync(join(folder, input), bytes);
    const { seconds, documents } = ingest(input, ...flags);
    const { mebibytes } = await measureNode([...ingestWords(input), ...flags], env);
    return { seconds, mebibytes, code: documents[0]?.reason?.code };
  }
  const idle = await costOf('line.txt', Buffer.from('One line.'));
  const figures = { seconds: 0, mebibytes: 0, wrong: 0 };
  const notes: string[] = [];
  for (const [name, [code, make]] of Object.entries(BOMBS)) {
    const cost = await costOf(name, make());
    const [seconds, mebibytes] = [cost.seconds - idle.seconds, cost.mebibytes - idle.mebibytes];
    figures.seconds = Math.max(figures.seconds, seconds);
    figures.mebibytes = Math.max(figures.mebibytes, mebibytes);
    if (cost.code !== code) figures.wrong++;
    notes.push(`${name}: ${cost.code}, ${seconds.toFixed(1)} s and ${mebibytes} MiB more`);
  }
  return { figures, notes };
}

try {
  await runSuites({
    zip: [
      againstFolder,
      { name: 'times_folder', atMost: 1.3 },
      { name: 'growth', atMost: 11 },
      { name: 'missing', atMost: 0 },
    ],
    bombs: [bombs, { name: 'seconds', atMost: 2 }, { name: 'mebibytes', atMost: 300 }, { name: 'wrong', atMost: 0 }],
  });
} finally {
  rmSync(folder, { recursive: true });
}
