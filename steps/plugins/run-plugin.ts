// The half of a plugin's step that runs in the child process. plugin-step.ts is the other.
import { Failure, messageOf } from '../../core/errors.ts';
import type { Page } from '../../core/page-model.ts';
import { formatSize } from '../../core/sizes.ts';
import type { StepName } from '../../core/step-state.ts';
import { unpackPages, type PackedPages } from '../../store/packed-pages.ts';
import type { ParserContext } from '../step.ts';
import { PAGE_MODEL } from '../text/views.ts';
import { importPlugin, type PluginFile, type PluginInput } from './plugin-module.ts';
import { pluginTimedOut } from './time-limit.ts';

/** The result is part of `metadata`, which every query on that column reads whole. */
const LARGEST_RESULT_BYTES = 2 ** 20;
const LONGEST_CAUSE = 1000;

export interface PluginRequest {
  path: string;
  /** What the module declared when the main process started. The result is stored under these. */
  name: StepName;
  version: string;
  file: PluginFile;
  /** The steps that are sure to be over. The result of any other would be there in one lane, and missing in the next. */
  upstream: StepName[];
  timeoutSeconds: number;
}

/** Bytes, pages and results are large, so they cross to the child only when the plugin asks for them. */
export type PluginQuestion = { for: 'bytes' } | { for: 'pages' } | { for: 'result'; step: StepName };

/** Gives the plugin's result as JSON text. */
export async function runPlugin(request: PluginRequest, { ask }: ParserContext): Promise<string> {
  const { name, timeoutSeconds } = request;
  const signal = AbortSignal.timeout(timeoutSeconds * 1000);
  const failure = (what: string, retryable = false): Failure =>
    new Failure('plugin-failed', `The plugin ${name} ${what}`, { retryable });

  // A module that was sound at the start, and has been edited since, must not end a run that other steps share.
  const plugin = await importPlugin(request.path).catch((error: unknown) => {
    throw failure(`can no longer be loaded. ${messageOf(error)}`);
  });
  if (plugin.name !== name || plugin.version !== request.version)
    throw failure('has changed since docai started. Start docai again, and run "docai retry".');

  let result: unknown;
  try {
    result = await plugin.run(inputFor(request, ask, signal));
  } catch (error) {
    if (signal.aborted) throw pluginTimedOut(name, timeoutSeconds);
    throw failure(`threw: ${messageOf(error).slice(0, LONGEST_CAUSE)}`, true);
  }

  if (result === undefined) throw failure('returned nothing. Return null where there is no result.');
  let json: string;
  try {
    json = JSON.stringify(result, refuseWhatJsonLoses);
  } catch (error) {
    throw failure(`returned a result that is not JSON: ${messageOf(error).split('\n')[0]}.`);
  }
  const size = Buffer.byteLength(json);
  if (size > LARGEST_RESULT_BYTES)
    throw failure(`returned ${formatSize(size)} of JSON. The limit is ${formatSize(LARGEST_RESULT_BYTES)}.`);
  return json;
}

function inputFor({ file, upstream }: PluginRequest, ask: ParserContext['ask'], signal: AbortSignal): PluginInput {
  let bytes: Promise<Buffer> | undefined;
  let pages: Promise<Page[]> | undefined;
  const askFor = <Answer>(question: PluginQuestion): Promise<Answer> => ask(question) as Promise<Answer>;

  function askAbout<Answer>(step: StepName, question: PluginQuestion): Promise<Answer> {
    if (upstream.includes(step)) return askFor(question);
    return Promise.reject(new Error(`It asked for the result of "${step}", which is not among its needs.`));
  }

  return {
    file,
    signal,
    resultOf: (step) => askAbout(step, { for: 'result', step }),
    pages: () => (pages ??= askAbout<PackedPages>(PAGE_MODEL.step, { for: 'pages' }).then(unpackPages)),
    bytes: () => (bytes ??= askFor({ for: 'bytes' })),
  };
}

/** `JSON.stringify` would silently turn these into null or `{}`, or leave them out. */
function refuseWhatJsonLoses(key: string, value: unknown): unknown {
  const kind = kindUnlessJson(value);
  if (kind) throw new Error(`${key ? `"${key.slice(0, 100)}"` : 'it'} is ${kind}`);
  return value;
}

function kindUnlessJson(value: unknown): string | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? undefined : String(value);
  if (['function', 'symbol', 'bigint'].includes(typeof value)) return `a ${typeof value}`;
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const tag = Object.prototype.toString.call(value).slice('[object '.length, -1);
  return tag === 'Object' ? undefined : `of the type ${tag}`;
}
