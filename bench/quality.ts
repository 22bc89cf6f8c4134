// Puts the public corpus through the built command, and prints its scores beside their targets.
// Usage: npm run bench:quality [-- suite...]. The exit code is 1 when a target is missed.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { packageFile } from '../core/package-files.ts';
import { COMMAND } from './measure-node.ts';

const SCORER = packageFile('../shared/score/score');

type Figure = { name: string; atLeast?: number; atMost?: number };

const SUITES: Record<string, Figure[]> = {
  layout: [{ name: 'overall', atLeast: 0.93 }, { name: 'nid' }, { name: 'teds' }, { name: 'mhs' }],
  tables: [{ name: 'f1', atLeast: 0.9 }, { name: 'precision' }, { name: 'recall' }],
  ocr: [
    { name: 'books_cer', atMost: 0.009 },
    { name: 'magazines_cer', atMost: 0.05 },
    { name: 'receipts_f1', atLeast: 0.77 },
  ],
  formats: [{ name: 'passed', atLeast: 99 }, { name: 'total' }],
};

const files = z.array(z.object({ file: z.string(), note: z.string() })).default([]);
const report = z
  .object({
    suite: z.string(),
    split: z.string(),
    worst: files,
    failures: files,
  })
  .catchall(z.number().nullable());
type Report = z.infer<typeof report>;

// With these the rows would go to somebody's server, and not to the temporary folder.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.includes('CLICKHOUSE_')));

function run(command: string, args: string[], { stdout = 'pipe' as 'pipe' | number, succeeds = [0] } = {}): string {
  const result = spawnSync(command, args, { env, encoding: 'utf8', stdio: ['ignore', stdout, 'inherit'] });
  if (succeeds.includes(result.status ?? NaN)) return result.stdout;
  throw new Error(`${command} ${args.join(' ')} ended with ${result.error ?? result.signal ?? result.status}`);
}

function measure(suite: string): Report {
  const folder = mkdtempSync(join(tmpdir(), 'docai-quality-'));
  const [inputs, rows, dataDir] = [join(folder, 'in'), join(folder, 'rows.jsonl'), join(folder, 'data')];
  const rowsFile = openSync(rows, 'w');
  try {
    run(SCORER, ['inputs', suite, inputs]);
    // A file that fails gives exit code 1 and a row, which is scored as wrong.
    run(process.execPath, [COMMAND, 'ingest', inputs, '--data-dir', dataDir, '--steps', 'text-extraction'], {
      succeeds: [0, 1],
    });
    run(
      process.execPath,
      [COMMAND, 'sql', 'SELECT * FROM documents', '--data-dir', dataDir, '--format', 'JSONEachRow'],
      {
        stdout: rowsFile,
      },
    );
    return report.parse(JSON.parse(run(SCORER, [suite, rows, '--json'])));
  } finally {
    closeSync(rowsFile);
    rmSync(folder, { recursive: true, force: true });
  }
}

function print(suite: string, { name, atLeast, atMost }: Figure, value: number): void {
  const isMet = value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  if (!isMet) process.exitCode = 1;
  const target = atLeast === undefined ? atMost && `at most ${atMost}` : `at least ${atLeast}`;
  const verdict = target ? `${target.padEnd(16)}${isMet ? 'met' : 'MISSED'}` : '';
  console.log(`${suite.padEnd(9)}${name.padEnd(15)}${String(Number(value.toFixed(4))).padEnd(8)}${verdict}`.trimEnd());
}

function stop(message: string): never {
  console.error(message);
  process.exit(2);
}

const suites = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
const unknown = suites.find((suite) => !Object.hasOwn(SUITES, suite));
if (unknown) stop(`There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(', ')}.`);
if (!existsSync(SCORER)) stop(`The corpus and its scorer are not beside this checkout: ${SCORER} is missing.`);

for (const suite of suites) {
  const scores = measure(suite);
  for (const figure of SUITES[suite] ?? []) print(suite, figure, scores[figure.name] ?? NaN);
  for (const { file, note } of scores.failures) console.log(`  ${file}: ${note}`);
}
