import { Gauge, Registry } from 'prom-client';
import { STATUSES } from '../core/document.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { census, isSlowToCount, stepTimes, type Group } from '../store/census.ts';
import { owedHandOffs, STANDINGS } from '../store/hand-offs.ts';
import { heartbeats } from '../store/heartbeats.ts';
import type { Store } from '../store/store.ts';
import { keptForAWhile } from './kept-for-a-while.ts';
import { handsOff } from './plan.ts';

export const METRICS_TYPE: string = Registry.PROMETHEUS_CONTENT_TYPE;
const STEP_WINDOW_SECONDS = 900;

/** Prometheus's text. All is read from ClickHouse, so every process gives the same, and a restart resets nothing. */
export function metricsOf(
  store: Store,
  settings: PipelineSettings,
  counted: () => Promise<Group[]> = () => census(store),
): () => Promise<string> {
  const read = keptForAWhile(
    () =>
      Promise.all([
        counted(),
        stepTimes(store, STEP_WINDOW_SECONDS),
        heartbeats(store),
        handsOff(settings) ? owedHandOffs(store) : undefined,
      ]),
    ([groups]) => isSlowToCount(groups),
  );

  return async () => {
    const registry = new Registry();
    const gauge = (name: string, help: string, ...labelNames: string[]) =>
      new Gauge({ name: `docai_${name}`, help, labelNames, registers: [registry] });
    const reading = await read().catch(() => undefined);
    gauge('clickhouse_up', 'Whether ClickHouse answered. Without it there are no other metrics.').set(reading ? 1 : 0);
    if (!reading) return registry.metrics();
    const [groups, steps, beats, owed] = reading;

    const documents = gauge('documents', 'Current documents.', 'bucket', 'status');
    const deadLetters = gauge('dead_letters', 'Failed documents.', 'bucket', 'cause');
    const oldest = gauge('oldest_pending_age_seconds', 'How long ago the oldest pending file was seen.', 'bucket');
    for (const bucket of new Set(groups.map((group) => group.bucket))) {
      for (const status of STATUSES) documents.set({ bucket, status }, 0);
      const waiting = groups.filter((group) => group.bucket === bucket && group.status === 'pending');
      oldest.set(
        { bucket },
        waiting.reduce((most, group) => Math.max(most, Math.round(Date.now() / 1000) - group.oldest), 0),
      );
    }
    for (const { bucket, status, cause, count } of groups) {
      documents.inc({ bucket, status }, count);
      if (status === 'failed') deadLetters.inc({ bucket, cause }, count);
    }

    if (owed) {
      const handOffs = gauge('hand_offs', 'Messages that the receiver has not taken.', 'state');
      for (const state of STANDINGS) handOffs.set({ state }, owed.counts[state]);
    }

    const durations = gauge(
      'step_duration_seconds',
      'Of the steps that started in the last 15 minutes.',
      'step',
      'percentile',
    );
    const runs = gauge('recent_steps', 'Steps that started in the last 15 minutes, and have ended.', 'step');
    for (const { step, count, seconds } of steps) {
      runs.set({ step }, count);
      durations.set({ step, percentile: '50' }, seconds[0]);
      durations.set({ step, percentile: '95' }, seconds[1]);
    }

    const drift = gauge('sweep_drift', 'Files that the last sweep found out of step.', 'bucket', 'kind');
    const times = {
      event: gauge('last_event_timestamp_seconds', 'When an event last arrived.', 'bucket'),
      sweep: gauge('last_sweep_timestamp_seconds', 'When a sweep last ran to its end.', 'bucket'),
    };
    for (const { kind, bucket, time, figures } of beats) {
      times[kind].set({ bucket }, time);
      for (const [name, count] of Object.entries(figures)) drift.set({ bucket, kind: name }, count);
    }
    return registry.metrics();
  };
}
