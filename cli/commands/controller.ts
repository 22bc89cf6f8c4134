import { runController } from '../../controller/controller.ts';
import { WorkflowApi } from '../../controller/workflow-api.ts';
import { createLog } from '../../core/log.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { EXIT, stopSignal } from '../exit.ts';
import type { Run } from '../program.ts';
import { withStore } from '../../pipeline/with-store.ts';

export const run: Run<{ cleanUp?: boolean }, PipelineSettings> = async (_words, { cleanUp }, settings) => {
  if (cleanUp) {
    await new WorkflowApi(settings.controller).deleteAll();
    return EXIT.done;
  }
  await withStore(settings, (store) =>
    runController({ settings, store, log: createLog(settings), signal: stopSignal() }),
  );
  return EXIT.done;
};
