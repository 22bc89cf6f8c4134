// The public corpus beside the checkout, its scorer, and the built command.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { packageFile } from '../core/package-files.ts';
import type { StepName } from '../core/step-state.ts';
import { COMMAND } from './measure-node.ts';
import type { Measured } from './suites.ts';

const SCORER = packageFile('../shared/score/score');

const files = z.array(z.object({ file: z.string(), note: z.string(), score: z.number().optional() })).default([]);
const report = z
  .object({ suite: z.string(), split: z.string(), worst: files, failures: files })
  .catchall(z.number().nullable());

// With these the rows would go to somebody's server, and not to the temporary folder.
export const env: NodeJS.ProcessEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.includes('CLICKHOUSE_')),
);

function run(command: string, args: string[], { stdout = 'pipe' as 'pipe' | number, succeeds = [0] } = {}): string {
  const result = spawnSync(command, args, { env, encoding: 'utf8', stdio: ['ignore', stdout, 'pipe'] });
  if (succeeds.includes(result.status ?? NaN)) return result.stdout;
  throw new Error(
    `${command} ${args.join(' ')} ended with ${result.error ?? result.signal ?? result.status}:\n${result.stderr}`,
  );
}

/** A folder for inputs, an embedded database and rows. */
export class Workbench {
  readonly folder: string = mkdtempSync(join(tmpdir(), 'docai-quality-'));
  readonly inputs: string = join(this.folder, 'in');
  readonly #rows = join(this.folder, 'rows.jsonl');

  static async use<Result>(work: (bench: Workbench) => Result | Promise<Result>): Promise<Result> {
    if (!existsSync(SCORER))
      throw new Error(`The corpus and its scorer are not beside this checkout: ${SCORER} is missing.`);
    const bench = new Workbench();
    try {
      return await work(bench);
    } finally {
      rmSync(bench.folder, { recursive: true, force: true });
    }
  }

  addInputs(suite: string, { folder = this.inputs, split = 'test' } = {}): void {
    run(SCORER, ['inputs', suite, folder, '--split', split]);
  }

  docai(args: string[], options?: Parameters<typeof run>[2]): string {
    return run(process.execPath, [COMMAND, ...args, '--data-dir', join(this.folder, 'data')], options);
  }

  convert(out: string, format: string, ...flags: string[]): void {
    run(process.execPath, [COMMAND, 'convert', this.inputs, '--to', format, '--out', out, ...flags]);
  }

  ingest(steps: StepName[], ...flags: string[]): void {
    // A file that fails gives exit code 1 and a row, which is scored as wrong.
    this.docai(['ingest', this.inputs, '--steps', steps.join(), ...flags], { succeeds: [0, 1] });
    const stdout = openSync(this.#rows, 'w');
    try {
      this.docai(['sql', 'SELECT * FROM documents', '--json'], { stdout });
    } finally {
      closeSync(stdout);
    }
  }

  /** For `score`, in place of the rows of an `ingest`. */
  useRows(rows: object[]): void {
    writeFileSync(this.#rows, rows.map((row) => JSON.stringify(row)).join('\n'));
  }

  /** Of the last `ingest`. */
  rows(): Record<string, string>[] {
    return readFileSync(this.#rows, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  /** `corpus` names another folder with the truth. `lowest` is the score of the worst file. */
  score(suite: string, split = 'test', corpus?: string): Measured {
    const scores = report.parse(
      JSON.parse(
        run(SCORER, [
          suite,
          this.#rows,
          '--json',
          '--split',
          split,
          '--worst',
          '1',
          ...(corpus ? ['--corpus', corpus] : []),
        ]),
      ),
    );
    return {
      figures: Object.assign(scores, { lowest: scores.worst[0]?.score ?? null }),
      notes: scores.failures.map(({ file, note }) => `${file}: ${note}`),
    };
  }
}

export function scoreSuite(suite: string, ...steps: StepName[]): Promise<Measured> {
  return Workbench.use((bench) => {
    bench.addInputs(suite);
    bench.ingest(steps);
    return bench.score(suite);
  });
}
