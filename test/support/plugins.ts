import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../core/package-files.ts';
import { temporaryFolder } from './folders.ts';

/** The plugin that the docs show, word for word. */
export const PAGE_COUNT = /```js\n(.*?)```/s.exec(readFileSync(packageFile('docs/steps.md'), 'utf8'))![1]!;

/** It runs at the end, whatever became of the file. */
export const ANNOUNCER = `export default {
  name: 'announce',
  needs: [],
  after: ['text-extraction', 'classification'],
  version: '1',
  run: async ({ resultOf }) => ({
    type: (await resultOf('text-extraction'))?.fileType ?? null,
    classes: (await resultOf('classification'))?.classes ?? null,
  }),
};`;

export const RESULTS = "JSONExtractRaw(metadata, 'results')";

/** Writes each module to a file, and gives the value of DOCAI_PLUGINS that names them. */
export function pluginFiles(...sources: string[]) {
  const files = Object.fromEntries(sources.map((source, at) => [`plugin-${at}.mjs`, source]));
  const folder = temporaryFolder(files);
  return Object.keys(files)
    .map((name) => join(folder, name))
    .join();
}
