import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { packageFile } from '../../core/package-files.ts';
import { NO_AWS } from './no-aws.ts';

interface Options {
  cwd?: string;
  /** In place of this checkout's. */
  command?: string[];
  env?: Record<string, string | undefined>;
}

/** The developer's own settings must not reach a test. */
const cleanEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(DOCAI_|CLICKHOUSE_|OPENSEARCH_|S3_|AWS_|npm_)/.test(name)),
  ),
  ...NO_AWS,
};

/** Starts the built command in a process group of its own, as a terminal does. */
export function startDocai(words: string[], { cwd, env, command }: Options = {}) {
  const [program, ...first] = command ?? [process.execPath, packageFile('dist/cli/main.js')];
  return spawn(program!, [...first, ...words], {
    cwd,
    env: { ...cleanEnv, ...env },
    detached: true,
  });
}

export async function docai(words: string[], options: Options = {}) {
  const child = startDocai(words, options);
  child.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code: code as number | null, stdout, stderr };
}

export async function sql<Row = Record<string, unknown>>(query: string, options: Options) {
  const { code, stdout, stderr } = await docai(['sql', query, '--json'], options);
  if (code !== 0) throw new Error(stderr);
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Row);
}

export const example = (name: string) => packageFile(`examples/${name}`);
