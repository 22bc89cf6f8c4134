// Loads a user's module. Only a child process does that, so its code never runs beside the credentials.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { messageOf, UsageError } from '../../core/errors.ts';
import type { Page } from '../../core/page-model.ts';

/** The file that a plugin works on. */
export interface PluginFile {
  /** The id of its row. */
  id: string;
  bucket: string;
  path: string;
  /** The last part of its path. */
  name: string;
  size: number;
}

export interface PluginInput {
  file: PluginFile;
  /** The page model, for a plugin that needs text-extraction. */
  pages: () => Promise<Page[]>;
  /** It is a Buffer. That type is not named, so that the library can be used without Node's types. */
  bytes: () => Promise<Uint8Array>;
  /** The result of a step that the plugin waits for, directly or through another. It is null unless that step has succeeded. */
  resultOf: (step: string) => Promise<unknown>;
  /** Aborts when the plugin's time for this file is up. */
  signal: AbortSignal;
}

/** The default export of a module in `DOCAI_PLUGINS`. */
export interface Plugin {
  name: string;
  /** It runs only when these steps have succeeded. */
  needs: string[];
  /** It also waits for these steps, but runs when they have refused the file or are switched off. */
  after?: string[];
  /** Change it when results change, and `docai backfill` runs the plugin again. */
  version: string;
  /** What it gives must be JSON, and becomes `metadata.results.<name>`. */
  run: (input: PluginInput) => unknown;
}

export type PluginDescription = Required<Omit<Plugin, 'run'>>;

/** The name goes into Kubernetes' names and Argo's expressions, and this pattern is what keeps it harmless there. */
export const PLUGIN_NAME = /^[a-z](-?[a-z0-9]){0,19}$/;

const NAME = 'must be up to 20 small letters and digits, with single hyphens between them, and start with a letter';
const NEEDS = "must be a list of steps, such as ['text-extraction'], or []";
const VERSION = "must be a string of 1 to 100 characters, such as '1'";

const pluginSchema: z.ZodType<Plugin> = z.object(
  {
    name: z.string(NAME).regex(PLUGIN_NAME, NAME),
    needs: z.array(z.string(NEEDS), NEEDS),
    after: z.array(z.string(NEEDS), NEEDS).optional(),
    version: z.string(VERSION).min(1, VERSION).max(100, VERSION),
    run: z.custom<Plugin['run']>((run) => typeof run === 'function', 'must be a function'),
  },
  'must be an object with name, needs, version and run',
);

/** Throws a `UsageError` that says what is wrong with the module. */
export async function importPlugin(path: string): Promise<Plugin> {
  if (!existsSync(path)) throw new UsageError(`There is no file ${path}.`);
  let exported: unknown;
  try {
    exported = ((await import(pathToFileURL(path).href)) as { default?: unknown }).default;
  } catch (error) {
    throw new UsageError(`${path} cannot be loaded: ${messageOf(error)}`);
  }
  const parsed = pluginSchema.safeParse(exported);
  // The export itself is kept, so that `run` can reach its other members through `this`.
  if (parsed.success) return exported as Plugin;
  const problems = parsed.error.issues.map(
    ({ path: [key = 'the default export'], message }) => `${String(key)} ${message}`,
  );
  throw new UsageError(`In ${path}, ${[...new Set(problems)].join('; ')}.`);
}

export async function describePlugin(path: string): Promise<PluginDescription> {
  const { name, needs, after, version } = await importPlugin(path);
  return { name, needs: [...new Set(needs)], after: [...new Set(after)], version };
}
