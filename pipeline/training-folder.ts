import { relative, resolve, sep } from 'node:path';
import pMap from 'p-map';
import { MAX_CHARACTERS, tokensOf } from '../classifier/tokens.ts';
import type { Example } from '../classifier/example.ts';
import type { Location } from '../core/document.ts';
import { Failure, Outage, Refusal } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import type { Unreadable } from '../sources/source.ts';
import { parseS3Address, Sources } from '../sources/sources.ts';
import { convert } from './convert.ts';
import type { ParserPool } from './parser-pool.ts';

/** The texts of a folder or prefix that has a subfolder for each label, and the files that gave none. */
export async function readTrainingFolder(
  folder: string,
  { settings, pool }: { settings: Settings; pool: ParserPool },
  progressOf: (total: number) => { advance(location: Location): void },
): Promise<{ examples: Example[]; leftOut: Unreadable[] }> {
  const source = new Sources(settings);
  const prefix = parseS3Address(folder)?.path.replace(/(?<=[^/])$/, '/');
  const { files, unreadable: leftOut } = await source.list([prefix ? folder.replace(/\/?$/, '/') : folder]);
  const partsOf = ({ path }: Location) =>
    prefix === undefined ? relative(resolve(folder), path).split(sep) : path.slice(prefix.length).split('/');
  const progress = progressOf(files.length);

  async function read(file: Location): Promise<Example[]> {
    const [label = '', ...rest] = partsOf(file);
    const leaveOut = (message: string): Example[] => (leftOut.push({ address: file.path, message }), []);
    try {
      if (rest.length === 0) return leaveOut("It is not in a label's subfolder.");
      const { outputs } = await convert(file, { formats: ['md'] }, { source, pool, settings });
      // A copy, so that the whole text can be let go.
      const text = Buffer.from(outputs[0]!.text.trimStart().slice(0, MAX_CHARACTERS)).toString();
      return tokensOf(text).length > 0 ? [{ label, text }] : leaveOut('It has no text.');
    } catch (error) {
      // A model that was trained on the files from before an outage would look complete.
      if (error instanceof Outage) throw error;
      if (error instanceof Refusal || error instanceof Failure) return leaveOut(error.message);
      throw error;
    } finally {
      progress.advance(file);
    }
  }
  return { examples: (await pMap(files, read, { concurrency: 2 * settings.jobs })).flat(), leftOut };
}
