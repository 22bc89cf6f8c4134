// The batched lane with the real queue, dispatcher and step code. A test stands in for Argo.
import { expect, vi } from 'vitest';
import { Dispatcher } from '../../controller/dispatcher.ts';
import type { BatchWorkflow } from '../../controller/workflow-api.ts';
import { parseWorkflow } from '../../controller/workflow.ts';
import type { StepName } from '../../core/step-state.ts';
import { runBatchStep } from '../../pipeline/lanes/batch-step.ts';
import { batchedLane } from '../../pipeline/lanes/batched-lane.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { runReports } from '../../store/run-records.ts';
import type { usePipelines } from './pipeline.ts';

type PipelineOn = ReturnType<typeof usePipelines>;

export const texts = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.txt`, `Invoice ${at}. Total due: 40 EUR.`]));

export const lanesOn = (pipelineOn: PipelineOn) => laneOn.bind(null, pipelineOn);

async function laneOn(
  pipelineOn: PipelineOn,
  files: Record<string, string | Buffer>,
  env: Record<string, string> = {},
) {
  const pipeline = await pipelineOn(files, { DOCAI_BATCH_TEMPLATE: 'docai-batch', DOCAI_BATCH_GATHER: '1', ...env });
  const { runner, store, folder } = pipeline;
  const started: BatchWorkflow[] = [];
  const dispatcher = new Dispatcher({
    ...runner,
    api: { createBatch: async (workflow) => void started.push(workflow) },
  });
  const lane = batchedLane('sync', store);
  await lane.take(new Sweep(folder, runner).jobs());

  function end({ name, id, line }: BatchWorkflow, phase = 'Succeeded', deleted = false) {
    const labels = { 'docai/batch': id, 'docai/line': line };
    dispatcher.observe(
      parseWorkflow({ metadata: { name, labels, creationTimestamp: new Date() }, spec: {}, status: { phase } }),
      deleted,
    );
  }
  return {
    ...pipeline,
    started,
    dispatcher,
    end,
    pod: ({ id }: BatchWorkflow, step: StepName, attempt = 1, given = {}) =>
      runBatchStep(step, id, { ...runner, pod: { workflow: '', attempt }, ...given }),
    report: async (step: StepName) => (await runReports(store, lane.run)).find((report) => report.step === step),
    async next() {
      await vi.waitFor(
        async () => {
          await dispatcher.tick();
          expect(started).not.toEqual([]);
        },
        { timeout: 20_000, interval: 200 },
      );
      return started.shift()!;
    },
  };
}

export async function runWhole(lane: Awaited<ReturnType<typeof laneOn>>, workflow: BatchWorkflow) {
  for (const step of workflow.steps) await lane.pod(workflow, step);
  lane.end(workflow);
}
