import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pMapIterable } from 'p-map';
import { z } from 'zod';
import { addressOf, LOCAL_BUCKET, type Location } from '../../core/document.ts';
import { Failure, Refusal, UsageError } from '../../core/errors.ts';
import { convert } from '../../pipeline/convert.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import type { Conversion } from '../../pipeline/parser-tasks.ts';
import { Sources } from '../../sources/sources.ts';
import { EXIT, stopSignal } from '../exit.ts';
import { outputPaths } from '../output-paths.ts';
import type { Run } from '../program.ts';
import { displayName, printable } from '../terminal.ts';

const formatList = z.array(z.enum(['md', 'json'])).min(1);

export const run: Run<{ to: string; out?: string }> = async (inputs, { to, out }, settings) => {
  const formats = formatList.safeParse([...new Set(to.toLowerCase().split(/\s*,\s*/))]).data;
  if (!formats) throw new UsageError('--to takes md, json or md,json.');
  if (formats.length > 1 && out === undefined) throw new UsageError('Two formats need --out, to keep them apart.');

  const source = new Sources(settings);
  const { files, skipped, unreadable } = await source.list(inputs);
  for (const { address, why } of skipped) console.error(`skipped ${printable(address)}: ${why}`);
  for (const { address, message } of unreadable) console.error(`failed ${printable(`${address}: ${message}`)}`);
  if (files.length === 0) console.error('No files were found.');
  const pathOf = out === undefined ? undefined : outputPaths(files, resolve(out), formats);

  const pool = new ParserPool(settings, stopSignal());
  const attempt = async (file: Location): Promise<[Location, Conversion | Refusal | Failure]> => [
    file,
    await convert(file, formats, { source, pool, settings }).catch((error) => {
      if (error instanceof Refusal || error instanceof Failure) return error;
      throw error;
    }),
  ];

  let failed = unreadable.length > 0;
  try {
    const limits = { concurrency: settings.jobs, backpressure: settings.jobs * 8 };
    for await (const [file, conversion] of pMapIterable(files, attempt, limits)) {
      const note = (status: string, { code, message }: { code: string; message: string }): void =>
        console.error(`${status} ${displayName(file)}: ${code}: ${printable(message)}`);
      if (conversion instanceof Error) {
        note(conversion instanceof Refusal ? 'refused' : 'failed', conversion);
        failed ||= conversion instanceof Failure;
        continue;
      }
      for (const issue of conversion.issues) note('degraded', issue);
      for (const { format, text } of conversion.outputs) {
        if (pathOf) await save(pathOf(file, format), text);
        else process.stdout.write(format === 'md' && files.length > 1 ? `${banner(file)}\n\n${text}\n` : text);
      }
    }
  } finally {
    await pool.close();
  }
  return failed ? EXIT.failed : EXIT.done;
};

const banner = (file: Location): string => `<!-- ${printable(addressOf(file)).replaceAll('-->', '--&gt;')} -->`;

async function save(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
  console.error(`wrote ${displayName({ bucket: LOCAL_BUCKET, path })}`);
}
