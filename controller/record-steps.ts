import { z } from 'zod';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { sqlName } from '../core/variables.ts';
import { Names } from '../store/names.ts';
import { stateOf } from '../store/states.ts';
import { Store } from '../store/store.ts';
import { attemptAt, rowIdOf } from './step-states.ts';
import type { Workflow } from './workflow.ts';

const NEW_FOR_MS = 60_000;

/** Writes the attempts of the monitored tasks. Repeating it changes nothing. */
export async function recordSteps(
  workflow: Workflow,
  deleted: boolean,
  { settings, store: ownStore, log }: { settings: PipelineSettings; store: Store; log: Log },
): Promise<void> {
  // The pods of a batch write their own attempts, and the dispatcher settles the rest.
  if (workflow.batch) return;
  if (workflow.offloaded) return log.warn("the Workflow's nodes are offloaded, so its steps cannot be recorded");
  const attempts = settings.monitoredSteps.flatMap((step) => {
    const attempt = attemptAt(workflow, step, deleted);
    return attempt ? [{ step, attempt }] : [];
  });
  if (attempts.length === 0) return;

  const id = z.guid().safeParse(rowIdOf(workflow)).data;
  const tableName = sqlName.safeParse(workflow.tableName ?? settings.tableName).data;
  if (!id || !tableName) return log.warn('the Workflow names no valid row and table');
  const store =
    tableName === settings.tableName ? ownStore : new Store(ownStore.connection, new Names({ ...settings, tableName }));

  const document = await stateOf(store, id);
  if (!document) {
    // A replica may lag, so the caller tries again. The row of a deleted Workflow that is not new has been purged instead.
    const isNew = attempts.some(({ attempt }) => Date.now() - attempt.startedAt.getTime() < NEW_FOR_MS);
    if (deleted && !isNew) return;
    throw new Error(`There is no row with the id ${id}.`);
  }
  await Promise.all(attempts.map(({ step, attempt }) => store.writeAttempt(document, step, attempt)));
  for (const { step, attempt } of attempts) {
    log[attempt.error ? 'warn' : 'debug'](
      { id, step, state: attempt.state, code: attempt.error?.code },
      'attempt recorded',
    );
  }
}
