import { runController } from '../../controller/controller.ts';
import { createLog } from '../../core/log.ts';
import { EXIT, stopSignal } from '../exit.ts';
import type { Run } from '../program.ts';
import { withStore } from '../with-store.ts';

export const run: Run = async (_words, _options, settings) => {
  await withStore(settings, (store) =>
    runController({ settings, store, log: createLog(settings), signal: stopSignal() }),
  );
  return EXIT.done;
};
