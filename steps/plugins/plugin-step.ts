import { Failure } from '../../core/errors.ts';
import type { StepDeclaration } from '../../core/step-graph.ts';
import type { StepName } from '../../core/step-state.ts';
import type { Step } from '../step.ts';
import { PAGE_MODEL } from '../text/views.ts';
import type { PluginQuestion, PluginRequest } from './run-plugin.ts';

/** Makes a user's module a step like the others. Its own code is run by run-plugin.ts, in a child process. */
export function pluginStep(declaration: StepDeclaration, upstream: StepName[]): Step<unknown, PluginRequest, string> {
  const { name, after = [] } = declaration;
  const plugin = declaration.plugin!;
  return {
    ...declaration,
    version: () => plugin.version(),
    reads: declaration.needs.includes(PAGE_MODEL.step) ? [PAGE_MODEL] : [],
    // It is told the file's path and may act on the outside world, so equal bytes do not promise an equal result.
    duplicates: 'ignore',

    async run(input) {
      const { settings, document, fileName } = input;
      const { id, bucket, path, size } = document;

      async function answer(asked: unknown): Promise<unknown> {
        const question = asked as PluginQuestion;
        if (question.for === 'bytes') return input.bytes();
        if (question.for === 'result') return input.resultOf(question.step);
        if (document.outcomes[PAGE_MODEL.step]?.state === 'Succeeded') return input.read(PAGE_MODEL);
        const message = `The plugin ${name} asked for the pages of a file that has none. Add ${PAGE_MODEL.step} to its needs.`;
        throw new Failure('plugin-failed', message, { retryable: false });
      }

      // A plugin that tells another system that the steps are over must not be ahead of the row.
      if (after.length > 0) await input.untilStored();
      const request = {
        path: plugin.path,
        name,
        version: await plugin.version(),
        file: { id, bucket, path, name: fileName, size },
        upstream,
        timeoutSeconds: settings.parser.pluginTimeoutSeconds,
      };
      const json = await input.inParser(request, { answer });
      return { result: JSON.parse(json) as unknown, issues: [], essence: [json] };
    },
  };
}
