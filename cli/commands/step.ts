import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, messageOf, UsageError } from '../../core/errors.ts';
import { createLog } from '../../core/log.ts';
import { EXIT_NO_RETRY, terminationMessage } from '../../core/pod-exit.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { EXIT, stopSignal } from '../exit.ts';
import { runPodTask, type PodOptions } from '../pod-tasks.ts';
import type { Run } from '../program.ts';

export const run: Run<PodOptions & { outputs?: string; terminationLog?: string }, PipelineSettings> = async (
  [step = ''],
  options,
  settings,
) => {
  const log = createLog(settings).child({ step, workflow: options.workflow, id: options.rowId });
  const leaveReason = async (reason: string): Promise<void> => {
    if (options.terminationLog) await writeFile(options.terminationLog, reason);
  };

  try {
    const { outputs = {}, final } = await runPodTask(step, options, { settings, log, signal: stopSignal() });
    if (options.outputs) {
      await mkdir(options.outputs, { recursive: true });
      for (const [name, value] of Object.entries(outputs)) await writeFile(join(options.outputs, name), value);
    }
    for (const [name, value] of Object.entries(outputs)) console.log(`${name}=${value}`);
    if (!final) return EXIT.done;
    log.error({ code: final.code }, final.message);
    await leaveReason(terminationMessage(final));
    return EXIT_NO_RETRY;
  } catch (error) {
    const message = messageOf(error);
    await leaveReason(error instanceof Failure ? terminationMessage({ code: error.code, message }) : message);
    if (!(error instanceof Failure || error instanceof UsageError)) throw error;
    log.error({ code: error instanceof Failure ? error.code : undefined }, message);
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
};
