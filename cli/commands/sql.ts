import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { runSql } from '../../pipeline/run-sql.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';

export const run: Run<{ format?: string; json?: boolean }> = async ([given = ''], options, settings) => {
  const query = given === '-' ? await text(process.stdin) : given;
  const format =
    options.format ?? (options.json ? 'JSONEachRow' : process.stdout.isTTY ? 'PrettyCompact' : 'TabSeparated');

  await runSql({ query, format }, settings, (answer) =>
    pipeline(answer, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) =>
      error.code === 'EPIPE' ? undefined : Promise.reject(error),
    ),
  );
  return EXIT.done;
};
