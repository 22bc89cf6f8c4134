// The lanes on the test cluster, each beside its reference.
// Usage: npm run bench:cluster [-- burst|stream|per-file], where npm run test:cluster works.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { BATCHED, Release, SWEEP_BY_HAND, type Values } from '../test/cluster/support/release.ts';
import { select, SERVICES } from '../test/cluster/support/services.ts';
import { COMMAND, measureNode } from './measure-node.ts';
import { smallFile } from './small-files.ts';
import { inSeconds, runSuites, type Measured } from './suites.ts';

const FILES = { stream: 1000, burst: 100, perFile: 8 };
const SWEEP_FIRST = { 'eventBus.create': false, ...SWEEP_BY_HAND };
const POLL_MS = 500;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

async function untilRows({ name }: Release, count: number, condition = "status = 'complete'"): Promise<void> {
  const query = `SELECT count() AS found FROM \`${name}\`.documents WHERE ${condition}`;
  // Asking costs the same two cores, so it is done less often while much is left.
  for (let left; (left = count - Number((await select<{ found: number }>(query))[0]?.found)) > 0;)
    await sleep(left > FILES.stream / 2 ? 4 * POLL_MS : POLL_MS);
}

async function untilIdle(release: Release): Promise<void> {
  while (!(await release.isIdle())) await sleep(1000);
}

/** The files are made beforehand, so that only their upload is timed. */
async function uploadOf(release: Release, from: number, count: number): Promise<() => Promise<unknown>> {
  const files = await pMap(Array.from({ length: count }), (_, at) => smallFile(from + at), { concurrency: 1 });
  return () => pMap(files, (file, at) => release.put(`${from + at}.pdf`, file), { concurrency: 4 });
}

/** Seconds from the start of the upload until all files have a row, and until all are complete. The bucket has `from` files. */
async function timeFiles(release: Release, from: number, count: number): Promise<{ rows: number; complete: number }> {
  const upload = await uploadOf(release, from, count);
  await untilIdle(release);
  const rows = await secondsOf(() => upload().then(() => untilRows(release, from + count, '1')));
  return { rows, complete: rows + (await secondsOf(() => untilRows(release, from + count))) };
}

/** Every step becomes a shell that only writes the outputs which let the next ones run. */
async function emptySteps(release: Release): Promise<void> {
  const templates = JSON.parse(await release.kubectl('get', 'workflowtemplates', '-o', 'json'));
  for (const template of templates.items.flatMap((item: { spec: { templates: unknown[] } }) => item.spec.templates)) {
    const outputs: { name: string }[] = template.outputs?.parameters ?? [];
    const script = ['mkdir /tmp/outputs', ...outputs.map(({ name }) => `echo Pending >/tmp/outputs/${name}`)].join(
      '; ',
    );
    if (template.container) Object.assign(template.container, { command: ['sh', '-c', script], args: [] });
  }
  const folder = mkdtempSync(join(tmpdir(), 'docai-bench-'));
  writeFileSync(join(folder, 'templates.json'), JSON.stringify(templates));
  await release
    .kubectl('replace', '-f', join(folder, 'templates.json'))
    .finally(() => rmSync(folder, { recursive: true }));
}

async function using(values: Values, measure: (release: Release) => Promise<Measured>): Promise<Measured> {
  const release = new Release('bench');
  try {
    await release.install(values);
    return await measure(release);
  } finally {
    await release.remove();
  }
}

async function burst(release: Release): Promise<Measured> {
  await release.waitForEvents();
  const auto = await timeFiles(release, 0, FILES.burst);
  await release.upgrade(BATCHED);
  await release.waitForEvents();
  const batched = await timeFiles(release, FILES.burst, FILES.burst);
  const one = await timeFiles(release, 2 * FILES.burst, 1);
  await release.upgrade({ 'batches.onePodFiles': 0 });
  await release.waitForEvents();
  const apart = await timeFiles(release, 2 * FILES.burst + 1, 1);
  return {
    figures: {
      times_batched: auto.complete / batched.complete,
      seconds_to_rows: auto.rows,
      seconds_for_one: one.complete,
      times_pod_per_step: one.complete / apart.complete,
    },
    notes: inSeconds({ auto: auto.complete, batched: batched.complete, one: one.complete, podPerStep: apart.complete }),
  };
}

/** For a release that has no EventBus yet. */
async function timeSweep(release: Release): Promise<number> {
  const upload = await uploadOf(release, 0, FILES.stream);
  await upload();
  const seconds = await secondsOf(() => release.sweep().then(() => untilRows(release, FILES.stream)));
  await untilIdle(release);
  return seconds;
}

async function stream(release: Release): Promise<Measured> {
  const swept = await timeSweep(release);
  const { seconds: ingest } = await measureNode([COMMAND, 'ingest', `s3://${release.name}`, '--table-name', 'local'], {
    ...process.env,
    ...SERVICES,
    CLICKHOUSE_DATABASE: release.name,
  });
  await release.upgrade({ 'eventBus.create': true });
  await release.waitForEvents();
  const byEvents = await timeFiles(release, FILES.stream, FILES.stream);
  return {
    figures: { events_times_sweep: byEvents.complete / swept, sweep_times_ingest: swept / ingest },
    notes: inSeconds({ ingest, swept, byEvents: byEvents.complete, rowsByEvents: byEvents.rows }),
  };
}

async function perFile(release: Release): Promise<Measured> {
  const swept = await timeSweep(release);
  await release.upgrade({ 'eventBus.create': true });
  await release.waitForEvents();
  const one = (await timeFiles(release, FILES.stream, 1)).complete;
  const eachOfSeveral = (await timeFiles(release, FILES.stream + 1, FILES.perFile)).complete / FILES.perFile;
  await untilIdle(release);
  await release.kubectl('scale', 'deployment/docai-controller', '--replicas=0');
  await emptySteps(release);
  const empty = await secondsOf(() => release.put('empty.pdf', '').then(() => release.ended('empty.pdf')));
  return {
    figures: { gain_of_batches: eachOfSeveral / (swept / FILES.stream), times_empty_dag: one / empty },
    notes: inSeconds({ swept, one, eachOfSeveral, empty }),
  };
}

await runSuites({
  burst: [
    () => using({}, burst),
    { name: 'times_batched', atMost: 2 },
    { name: 'seconds_to_rows', atMost: 10 },
    { name: 'seconds_for_one', atMost: 14 },
    { name: 'times_pod_per_step' },
  ],
  stream: [
    () => using(SWEEP_FIRST, stream),
    { name: 'events_times_sweep', atMost: 1.5 },
    { name: 'sweep_times_ingest', atMost: 2 },
  ],
  'per-file': [
    () => using({ ...SWEEP_FIRST, dispatch: 'per-file' }, perFile),
    { name: 'gain_of_batches', atLeast: 50 },
    { name: 'times_empty_dag', atMost: 1.5 },
  ],
});
// The clients keep their connections open.
process.exit();
