import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { metricsOf } from '../pipeline/metrics.ts';
import { checkDatabase } from '../steps/check-database.ts';
import type { Store } from '../store/store.ts';
import { Dispatcher } from './dispatcher.ts';
import { eventReceiver } from './events.ts';
import { recordSteps } from './record-steps.ts';
import { serve } from './server.ts';
import { failureSummary } from './step-states.ts';
import { watchWorkflows, type Sighting } from './watch.ts';
import { WorkQueue } from './work-queue.ts';
import { WorkflowApi } from './workflow-api.ts';
import { parseWorkflow, type Workflow } from './workflow.ts';

export interface ControllerDependencies {
  settings: PipelineSettings;
  store: Store;
  log: Log;
  signal: AbortSignal;
}

/** Runs until the signal aborts. It keeps no state of its own: after a restart it reads every Workflow again. */
export async function runController({ settings, store, log, signal }: ControllerDependencies): Promise<void> {
  const api = new WorkflowApi(settings.controller);
  const dispatcher = settings.batches.template ? new Dispatcher({ settings, store, api, log }) : undefined;

  async function reconcile({ workflow, object, deleted }: Sighting & { workflow: Workflow }): Promise<void> {
    // Side by side: the message must also appear when ClickHouse is what failed.
    const summary = deleted ? undefined : failureSummary(workflow);
    const explained = summary && api.setMessage(workflow.name, object.metadata?.resourceVersion, summary);
    await Promise.all([
      explained,
      recordSteps(workflow, deleted, { settings, store, log: log.child({ workflow: workflow.name }) }),
    ]);
  }
  const queue = new WorkQueue(reconcile, (error, workflow) =>
    log.warn({ workflow, cause: messageOf(error) }, 'will try again'),
  );

  function notice(sighting: Sighting): void {
    try {
      const workflow = parseWorkflow(sighting.object);
      dispatcher?.observe(workflow, sighting.deleted);
      queue.add(workflow.name, { ...sighting, workflow });
    } catch (error) {
      log.error({ workflow: sighting.object.metadata?.name, cause: messageOf(error) }, 'the Workflow cannot be read');
    }
  }

  const state = { synced: false, lastStart: Date.now() };
  let hasTables = false;
  async function isReady(): Promise<boolean> {
    if (!hasTables) await checkDatabase(store, settings);
    hasTables = true;
    return state.synced;
  }

  const { healthPort, eventsToken } = settings.controller;
  const server = await serve(
    healthPort,
    state,
    metricsOf(store),
    eventsToken ? eventReceiver(eventsToken, { settings, store, log }) : undefined,
  );
  log.info({ tasks: settings.monitoredSteps }, 'controller started');
  await Promise.all([watchWorkflows(api, notice, { state, log, signal }), dispatcher?.run(isReady, signal)]);

  await queue.stop();
  server.close().closeAllConnections();
  log.info('controller stopped');
}
