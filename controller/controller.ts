import type { Location } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { keepQueueingHandOffs } from '../pipeline/hand-offs.ts';
import { metricsOf } from '../pipeline/metrics.ts';
import { Sources } from '../sources/sources.ts';
import { checkDatabase } from '../steps/check-database.ts';
import type { Store } from '../store/store.ts';
import { Dispatcher } from './dispatcher.ts';
import { eventReceiver } from './events.ts';
import { FileWorkflows } from './file-workflows.ts';
import { Intake } from './intake.ts';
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
  const state = { synced: false, lastStart: Date.now() };
  const files = new FileWorkflows({ settings, api, state });
  const intake = new Intake({ settings, store, source: new Sources(settings), files, log });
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
      files.observe(workflow, sighting.deleted);
      queue.add(workflow.name, { ...sighting, workflow });
    } catch (error) {
      log.error({ workflow: sighting.object.metadata?.name, cause: messageOf(error) }, 'the Workflow cannot be read');
    }
  }

  let tables: Promise<void> | undefined;
  const prepareTables = (): Promise<void> =>
    (tables ??= checkDatabase(store, settings).catch((error: unknown) => {
      tables = undefined;
      throw error;
    }));
  const isReady = (): Promise<boolean> => prepareTables().then(() => state.synced);
  const accept = (locations: Location[]): Promise<void> => prepareTables().then(() => intake.accept(locations));

  const { healthPort, eventsToken } = settings.controller;
  const { queueUrl } = settings.events;
  const server = await serve(
    healthPort,
    state,
    metricsOf(store, settings),
    eventsToken ? eventReceiver(eventsToken, accept, log) : undefined,
  );
  log.info({ tasks: settings.monitoredSteps }, 'controller started');
  await Promise.all([
    watchWorkflows(api, notice, { state, log, signal }),
    intake.run(prepareTables, signal),
    dispatcher?.run(isReady, signal),
    queueUrl && import('./sqs-reader.ts').then(({ readSqs }) => readSqs(queueUrl, accept, { settings, log, signal })),
    dispatcher && keepQueueingHandOffs({ settings, store, log, signal }),
  ]);

  await queue.stop();
  server.close().closeAllConnections();
  log.info('controller stopped');
}
