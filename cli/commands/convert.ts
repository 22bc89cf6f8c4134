import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pMapIterable } from 'p-map';
import { z } from 'zod';
import { addressOf, LOCAL_BUCKET, type Location } from '../../core/document.ts';
import { Failure, Outage, Refusal, UsageError } from '../../core/errors.ts';
import { createLog } from '../../core/log.ts';
import { parsePageRanges } from '../../core/page-ranges.ts';
import type { Settings } from '../../core/settings.ts';
import type { Conversion, OutputFormat } from '../../pipeline/conversion.ts';
import { convert } from '../../pipeline/convert.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import type { ModelOnDisk } from '../../search/models.ts';
import { Sources } from '../../sources/sources.ts';
import { EXIT, stopSignal } from '../exit.ts';
import { outputPaths } from '../output-paths.ts';
import type { Run } from '../program.ts';
import { displayName, printable } from '../terminal.ts';

const formatList = z.array(z.enum(['md', 'json', 'chunks'])).min(1);
const EXTENSIONS: Record<OutputFormat, string> = { md: 'md', json: 'json', chunks: 'chunks.jsonl' };

export const run: Run<{ to: string; out?: string; pages?: string }> = async (inputs, options, settings) => {
  const { to, out } = options;
  const formats = formatList.safeParse([...new Set(to.toLowerCase().split(/\s*,\s*/))]).data;
  if (!formats) throw new UsageError('--to takes md, json or chunks, or several of them with commas between.');
  if (formats.length > 1 && out === undefined) throw new UsageError('Several formats need --out, to keep them apart.');
  const pages = options.pages === undefined ? undefined : parsePageRanges(options.pages);

  const signal = stopSignal();
  const source = new Sources(settings, { log: createLog(settings), signal });
  const { files, skipped, unreadable } = await source.list(inputs, signal);
  for (const { address, why } of skipped) console.error(`skipped ${printable(address)}: ${why}`);
  for (const { address, message } of unreadable) console.error(`failed ${printable(`${address}: ${message}`)}`);
  if (files.length === 0) console.error('No files were found.');
  const extensions = formats.map((format) => EXTENSIONS[format]);
  const pathOf = out === undefined ? undefined : outputPaths(files, resolve(out), extensions);
  const model = formats.includes('chunks') ? await modelToFit(settings) : undefined;

  const pool = new ParserPool(settings, signal);
  const attempt = async (file: Location): Promise<[Location, Conversion | Refusal | Failure]> => [
    file,
    await convert(file, { formats, pages, model }, { source, pool, settings }).catch((error) => {
      if (error instanceof Refusal || (error instanceof Failure && !(error instanceof Outage))) return error;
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
      if (conversion.outputs.length === 0) console.error(`skipped ${displayName(file)}: it has none of these pages`);
      for (const issue of conversion.issues) note('degraded', issue);
      for (const { format, text } of conversion.outputs) {
        if (pathOf) await save(pathOf(file, EXTENSIONS[format]), text);
        else process.stdout.write(format === 'md' && files.length > 1 ? `${banner(file)}\n\n${text}\n` : text);
      }
    }
  } finally {
    await pool.close();
  }
  return failed ? EXIT.failed : EXIT.done;
};

/** With the model that indexing uses, the chunks are the very ones that `ingest` stores. */
async function modelToFit(settings: Settings): Promise<ModelOnDisk | undefined> {
  const { modelOnDisk } = await import('../../search/models.ts');
  return modelOnDisk(settings).catch((error: unknown) => {
    if (!(error instanceof Failure)) throw error;
    console.error(printable(`The size of chunks is estimated, at four characters a token. ${error.message}`));
    return undefined;
  });
}

const banner = (file: Location): string => `<!-- ${printable(addressOf(file)).replaceAll('-->', '--&gt;')} -->`;

async function save(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
  console.error(`wrote ${displayName({ bucket: LOCAL_BUCKET, path })}`);
}
