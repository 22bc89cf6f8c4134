import { ParserPool } from './parser-pool.ts';
import type { RunnerDependencies } from './runner.ts';
import { Sources } from '../sources/sources.ts';

export type Runner = RunnerDependencies & { source: Sources };

export async function withRunner<Result>(
  given: Omit<RunnerDependencies, 'source' | 'pool'>,
  use: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  const pool = new ParserPool(given.settings, given.signal);
  try {
    return await use({ ...given, source: new Sources(given.settings, given), pool });
  } finally {
    await pool.close();
  }
}
