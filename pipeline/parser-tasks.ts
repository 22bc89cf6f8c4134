// What a parser process can do. Results cross a process boundary, so the large ones leave as strings.
import type { Extraction, ExtractionSettings } from '../core/extraction.ts';
import type { StepName } from '../core/step-state.ts';
import type { Tree } from '../core/tree.ts';
import type { PageImageRequest } from '../formats/page-image.ts';
import type { PluginDescription } from '../steps/plugins/plugin-module.ts';
import type { PluginRequest } from '../steps/plugins/run-plugin.ts';
import type { ParserContext } from '../steps/step.ts';
import type { Conversion, ConversionRequest } from './conversion.ts';
import type { UnpackRequest } from './unpack-task.ts';

export interface ExtractionRequest {
  bytes: Buffer;
  fileName: string;
  settings: ExtractionSettings;
}

export const PARSER_TASKS = {
  /** Runs the `inParser` of a built-in step. */
  step: async (
    { name, request }: { name: StepName; request: unknown },
    progress: () => void,
    ask: ParserContext['ask'],
  ): Promise<unknown> => (await import('../steps/index.ts')).builtInStep(name)!.inParser!(request, { progress, ask }),

  plugin: async (request: PluginRequest, progress: () => void, ask: ParserContext['ask']): Promise<string> =>
    (await import('../steps/plugins/run-plugin.ts')).runPlugin(request, { progress, ask }),

  unpack: async (request: UnpackRequest, progress: () => void, ask: ParserContext['ask']): Promise<Tree> =>
    (await import('./unpack-task.ts')).unpackInParser(request, { progress, ask }),

  describePlugin: async (path: string): Promise<PluginDescription> =>
    (await import('../steps/plugins/plugin-module.ts')).describePlugin(path),

  extractUnpacked: async (
    { bytes, fileName, settings }: ExtractionRequest,
    progress: () => void,
  ): Promise<Extraction> => (await import('../formats/extract.ts')).extract(bytes, fileName, { settings, progress }),

  convert: async (request: ConversionRequest, progress: () => void): Promise<Conversion> =>
    (await import('./conversion.ts')).convertBytes(request, progress),

  pageImage: async (request: PageImageRequest): Promise<Buffer> =>
    (await import('../formats/page-image.ts')).pageImage(request),
};

export type TaskName = keyof typeof PARSER_TASKS;
export type TaskRequest<Name extends TaskName> = Parameters<(typeof PARSER_TASKS)[Name]>[0];
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof PARSER_TASKS)[Name]>>;
