import { format, resolveConfig } from 'prettier';
import { packageFile } from '../core/package-files.ts';

/** The full path of a generated file, and its text as Prettier would leave it there. */
export async function formatted(name: string, text: string): Promise<[path: string, text: string]> {
  const filepath = packageFile(name);
  return [filepath, await format(text, { ...(await resolveConfig(filepath)), filepath })];
}
