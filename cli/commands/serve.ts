import type { PipelineSettings } from '../../core/step-graph.ts';
import { checkExposure } from '../../web/access.ts';
import { runServer } from '../../web/server.ts';
import { EXIT } from '../exit.ts';
import { withWork } from '../lane-run.ts';
import type { Run } from '../program.ts';

export const run: Run<object, PipelineSettings> = async (_words, _options, settings) => {
  checkExposure(settings.web);
  await withWork(settings, (runner) => runServer(runner, (url) => console.log(`docai is at ${url}`)), 'holder');
  return EXIT.done;
};
