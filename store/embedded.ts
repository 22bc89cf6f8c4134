import { readFile, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClickHouseClientConfigOptions } from '@clickhouse/client';
import { makeInDataFolder } from '../core/data-folder.ts';
import { Failure, messageOf, UsageError } from '../core/errors.ts';

type EngineConnection = NonNullable<ClickHouseClientConfigOptions['connection']>;

const FEWEST_FREE_BYTES = 2 ** 20;

export class FolderInUse extends Failure {
  constructor(dataDir: string, holder: number, cause?: unknown) {
    const message =
      `The data folder ${dataDir} is in use by another process (pid ${holder}). ` +
      'Wait for it to end, stop it, or use another --data-dir.';
    super('store-unavailable', message, { cause, retryable: false });
  }
}

export async function openEmbedded(dataDir: string): Promise<EngineConnection> {
  const engine = await import('chdb/connection').catch((error) => {
    throw new UsageError(
      'Embedded ClickHouse (the optional package chdb, for glibc Linux and macOS) is not available here. ' +
        `Set CLICKHOUSE_URL to use a server. Cause: ${messageOf(error).split('\n')[0]}`,
    );
  });
  const path = await makeInDataFolder(dataDir, 'clickhouse');
  try {
    return engine.createChdbConnection({ path }) as EngineConnection;
  } catch (error) {
    const holder = await lockHolder(dataDir);
    if (holder) throw new FolderInUse(dataDir, holder, error);
    const message = `Embedded ClickHouse cannot open ${dataDir}: ${(await isFull(path)) ? 'its disk is full. Free some space.' : messageOf(error)}`;
    throw new Failure('store-unavailable', message, { cause: error, retryable: false });
  }
}

async function isFull(path: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(path);
  return bavail * bsize < FEWEST_FREE_BYTES;
}

/** chdb's error is the same whatever the cause, but the engine names itself in the file that it locks. */
export async function lockHolder(dataDir: string): Promise<number | undefined> {
  try {
    const pid = Number(/^PID: (\d+)/.exec(await readFile(join(dataDir, 'clickhouse', 'status'), 'utf8'))?.[1]);
    process.kill(pid, 0);
    return pid === process.pid ? undefined : pid;
  } catch {
    return undefined;
  }
}
