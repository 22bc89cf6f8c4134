import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { Settings } from '../core/settings.ts';
import type { Store } from '../store/store.ts';
import { serveHealth } from './health.ts';
import { recordSteps } from './record-steps.ts';
import { failureSummary } from './step-states.ts';
import { watchWorkflows, type Sighting } from './watch.ts';
import { WorkQueue } from './work-queue.ts';
import { WorkflowApi } from './workflow-api.ts';
import { parseWorkflow, type Workflow } from './workflow.ts';

export interface ControllerDependencies {
  settings: Settings;
  store: Store;
  log: Log;
  signal: AbortSignal;
}

/** Runs until the signal aborts. It keeps no state of its own: after a restart it reads every Workflow again. */
export async function runController({ settings, store, log, signal }: ControllerDependencies): Promise<void> {
  const api = new WorkflowApi(settings.controller);

  async function reconcile({ object, deleted }: Sighting): Promise<void> {
    const workflowLog = log.child({ workflow: object.metadata?.name });
    let workflow: Workflow;
    try {
      workflow = parseWorkflow(object);
    } catch (error) {
      return workflowLog.error({ cause: messageOf(error) }, 'the Workflow cannot be read');
    }
    // Side by side: the message must also appear when ClickHouse is what failed.
    const summary = deleted ? undefined : failureSummary(workflow);
    const explained = summary && api.setMessage(workflow.name, object.metadata?.resourceVersion, summary);
    await Promise.all([explained, recordSteps(workflow, deleted, { settings, store, log: workflowLog })]);
  }

  const queue = new WorkQueue(reconcile, (error, workflow) =>
    log.warn({ workflow, cause: messageOf(error) }, 'will try again'),
  );
  const state = { synced: false, lastStart: Date.now() };
  const health = await serveHealth(settings.controller.healthPort, state);
  log.info({ tasks: settings.controller.monitoredTasks }, 'controller started');

  await watchWorkflows(api, (sighting) => queue.add(sighting.object.metadata?.name ?? '', sighting), {
    state,
    log,
    signal,
  });

  await queue.stop();
  health.close().closeAllConnections();
  log.info('controller stopped');
}
