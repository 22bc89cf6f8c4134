import { posix } from 'node:path';
import { addressOf, documentKey, type Location } from '../core/document.ts';
import { Failure, FileChanged } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { tooLarge } from '../core/sizes.ts';
import type { Source } from '../sources/source.ts';
import type { Conversion, ConversionOptions } from './conversion.ts';
import type { ParserPool } from './parser-pool.ts';

/** Text extraction alone, with no database. Throws a `Refusal` or a `Failure` for a file that gives nothing. */
export async function convert(
  location: Location,
  options: ConversionOptions,
  { source, pool, settings }: { source: Source; pool: ParserPool; settings: Settings },
): Promise<Conversion> {
  const bytes = await readWhole(location, source, settings);
  const fileName = posix.basename(location.path);
  return pool.run('convert', {
    ...options,
    bytes,
    fileName,
    address: addressOf(location),
    settings: settings.extraction,
    fieldsFile: settings.fields.file,
  });
}

export async function readWhole(location: Location, source: Source, settings: Settings): Promise<Buffer> {
  const changed = new Failure('source-unavailable', 'The file changed or went away while it was read.');
  const found = await source.look(location);
  if (!found) throw new Failure('source-unavailable', `There is no file ${addressOf(location)}.`);
  if (found.size > settings.maxFileSize) throw tooLarge(found.size, settings.maxFileSize);
  return source.read({ ...documentKey(location, found.hash), size: found.size }).catch((error) => {
    throw error instanceof FileChanged ? changed : error;
  });
}
