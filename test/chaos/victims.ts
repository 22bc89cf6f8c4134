import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { vi } from 'vitest';
import { PATIENCE, type Release } from '../cluster/support/release.ts';
import { clickhouse, minio } from '../cluster/support/services.ts';
import type { startReceiver } from '../support/receiver.ts';

const OUTAGE_MS = 8000;
const WAIT = { timeout: 120_000, interval: 500 };

/** Each is dead for a while, and calls `meanwhile` then. */
export type Victim = (release: Release, meanwhile: () => Promise<void>) => Promise<void>;

const pods =
  (selector: string): Victim =>
  async (release, meanwhile) => {
    const living = () =>
      release.kubectl('get', 'pods', '-l', selector, '--field-selector=status.phase=Running', '-o', 'name');
    await vi.waitUntil(living, WAIT);
    await release.kubectl(
      'delete',
      'pods',
      '-l',
      selector,
      '--field-selector=status.phase=Running',
      '--force',
      '--grace-period=0',
    );
    await meanwhile();
  };

const fieldsOf = (pid: string, file: string) =>
  readFileSync(`/proc/${pid}/${file}`, 'utf8').split('\0').filter(Boolean);

/** On the test cluster MinIO and ClickHouse are plain processes of the node, whose own process list this is. */
const daemon =
  (command: RegExp, isBack: () => Promise<unknown>): Victim =>
  async (_release, meanwhile) => {
    if (!fieldsOf('1', 'cmdline').join(' ').includes('up.sh'))
      throw new Error("Run this on the test cluster's node, through WORK/in.");
    const matches = (pid: string) => {
      try {
        return command.test(fieldsOf(pid, 'cmdline').join(' '));
      } catch {
        return false;
      }
    };
    const pid = readdirSync('/proc').find((entry) => /^\d+$/.test(entry) && matches(entry));
    if (!pid) throw new Error(`No process of the node matches ${command}.`);
    const [argv0, ...words] = fieldsOf(pid, 'cmdline');
    const env = Object.fromEntries(fieldsOf(pid, 'environ').map((pair) => pair.split(/=(.*)/s).slice(0, 2)));
    const [program, cwd] = [readlinkSync(`/proc/${pid}/exe`), readlinkSync(`/proc/${pid}/cwd`)];

    process.kill(Number(pid), 'SIGKILL');
    const during = meanwhile();
    await sleep(OUTAGE_MS);
    spawn(program, words, { argv0, cwd, env, detached: true, stdio: 'ignore' }).unref();
    await vi.waitFor(isBack, WAIT);
    await during;
  };

/** It goes down once it has had a message, and stays down until a hand-off has been put off. */
export const receiverOutage =
  (receiver: Awaited<ReturnType<typeof startReceiver>>): Victim =>
  async (release, meanwhile) => {
    await vi.waitUntil(() => receiver.taken.length > 0, PATIENCE);
    receiver.stop();
    await meanwhile();
    const isPutOff = async () => JSON.stringify(await release.rows('metadata')).includes('receiver-unavailable');
    await vi.waitUntil(isPutOff, { timeout: PATIENCE.timeout, interval: 5000 });
    await receiver.start();
  };

export const VICTIMS: Record<string, Victim> = {
  'step pods': pods('workflows.argoproj.io/workflow'),
  'the controller': pods('app.kubernetes.io/component=controller'),
  'the EventSource': pods('eventsource-name=docai'),
  'the Sensor': pods('sensor-name=docai'),
  MinIO: daemon(/^minio server /, () => minio.listBuckets()),
  ClickHouse: daemon(/node \S+\/clickhouse\.mjs /, () => clickhouse.command({ query: 'SELECT 1' })),
};
