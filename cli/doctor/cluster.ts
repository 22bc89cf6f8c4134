import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { WorkflowApi } from '../../controller/workflow-api.ts';
import { leftOutBy, stemsToList } from '../../core/file-filter.ts';
import type { Settings } from '../../core/settings.ts';
import { Sources } from '../../sources/sources.ts';
import { heartbeats } from '../../store/heartbeats.ts';
import { wasObservedSince } from '../../store/observations.ts';
import type { Store } from '../../store/store.ts';
import { check, failure, ok, warning, type Finding } from './finding.ts';

const PROBE = { path: '.docai-probe', tries: 8, seconds: 25 };
const NO_EVENTS =
  'Look at the logs of the EventSource and the Sensor. For a webhook, add the target in MinIO (docs/deploying.md).';
const NO_QUEUED_EVENTS =
  "Look at the controller's log, the bucket's event notification and the queue's policy (docs/s3.md).";
const NO_SWEEP = 'Run it now with "argo submit --from cronworkflow/NAME-sweep", and read its log.';

const resource = z.object({
  metadata: z.object({ name: z.string() }),
  status: z
    .object({
      conditions: z
        .array(z.object({ type: z.string(), status: z.string(), message: z.string().optional() }))
        .optional(),
    })
    .optional(),
});

export async function* checkCluster(
  open: () => Promise<Store>,
  settings: Settings,
  probe: boolean,
): AsyncGenerator<Finding> {
  const api = new WorkflowApi(settings.controller);
  const { source } = settings.events;
  const usesArgoEvents = source === 'listen' || source === 'webhook';
  const install = `Install Argo Workflows${usesArgoEvents ? ' and Argo Events' : ''} to watch this namespace, and run helm upgrade.`;
  for (const plural of [
    'workflowtemplates',
    ...(usesArgoEvents ? (['eventsources', 'sensors'] as const) : []),
  ] as const) {
    yield check(plural, install, async () => {
      const found = (await api.resources(plural)).map((item) => resource.parse(item));
      if (found.length === 0) return failure('The release has none.', 'Run helm upgrade.');
      for (const { metadata, status } of plural === 'workflowtemplates' ? [] : found) {
        if (!status?.conditions) return failure(`Argo Events has not taken up ${metadata.name}.`, install);
        const unmet = status.conditions.find((condition) => condition.status !== 'True');
        if (unmet)
          return failure(
            `${metadata.name} is not ${unmet.type}: ${unmet.message}`,
            'See "kubectl describe" of it, and of the EventBus.',
          );
      }
      return ok(found.map(({ metadata }) => metadata.name).join(', '));
    });
  }
  for (const bucket of settings.buckets) {
    if (source === 'none') {
      yield check(`sweep of ${bucket}`, NO_SWEEP, async () => {
        const last = await lastHeard('sweep', bucket, await open());
        return last ? ok(`The last ended at ${last}.`) : warning('None has ended yet.', NO_SWEEP);
      });
      continue;
    }
    const fix = usesArgoEvents ? NO_EVENTS : NO_QUEUED_EVENTS;
    yield check(`events of ${bucket}`, fix, async () => {
      const store = await open();
      const arrived = probe && usesArgoEvents ? await probeArrives(bucket, store, settings) : undefined;
      if (arrived !== undefined)
        return arrived ? ok('A probe came through.') : failure('No event came for a probe.', NO_EVENTS);
      const last = await lastHeard('event', bucket, store);
      if (last) return ok(`The last came at ${last}.`);
      return warning('None has come yet.', `Upload a file. If none comes then: ${fix}`);
    });
  }
}

async function lastHeard(kind: 'event' | 'sweep', bucket: string, store: Store): Promise<string | undefined> {
  // With no probe to make them, a new release may have no tables yet. The check of the schema tells of that.
  const beats = await heartbeats(store).catch(() => []);
  const last = beats.find((beat) => beat.kind === kind && beat.bucket === bucket);
  return last && new Date(last.time * 1000).toISOString();
}

/** MinIO sends an event for the deletion of a key that is not there. Undefined if it cannot be tried. */
async function probeArrives(bucket: string, store: Store, settings: Settings): Promise<boolean | undefined> {
  const location = { bucket, path: stemsToList(settings.filter, '')[0]!.replace(/[^/]$/, '$&/') + PROBE.path };
  if (leftOutBy(settings.filter)(location)) return undefined;
  const source = await new Sources(settings).of(location);
  if (await source.look(location)) return undefined;
  const since = await store.clock();
  // The EventSource and the Sensor subscribe some time after they have started.
  for (let tries = 0; tries < PROBE.tries; tries++) {
    if (
      await source.remove(location).then(
        () => false,
        () => true,
      )
    )
      return undefined;
    for (let seconds = 0; seconds < PROBE.seconds; seconds++) {
      await sleep(1000);
      // The first event makes the tables.
      if (await wasObservedSince(store, location, since).catch(() => false)) return true;
    }
  }
  return false;
}
