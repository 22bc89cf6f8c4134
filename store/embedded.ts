import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClickHouseClientConfigOptions } from '@clickhouse/client';
import { Failure, messageOf, UsageError } from '../core/errors.ts';

type EngineConnection = NonNullable<ClickHouseClientConfigOptions['connection']>;

export async function openEmbedded(dataDir: string): Promise<EngineConnection> {
  const path = join(dataDir, 'clickhouse');
  const engine = await import('chdb/connection').catch((error) => {
    throw new UsageError(
      'Embedded ClickHouse (the optional package chdb, for glibc Linux and macOS) is not available here. ' +
        `Set CLICKHOUSE_URL to use a server. Cause: ${messageOf(error).split('\n')[0]}`,
    );
  });
  await mkdir(path, { recursive: true }).catch((error) => {
    throw new UsageError(`The data folder ${dataDir} cannot be created: ${messageOf(error)}`);
  });
  try {
    return engine.createChdbConnection({ path }) as EngineConnection;
  } catch (error) {
    const holder = await lockHolder(path);
    const message = holder
      ? `The data folder ${dataDir} is in use by another process (pid ${holder}). ` +
        'Embedded ClickHouse serves one at a time: wait for it, or use another --data-dir.'
      : `Embedded ClickHouse cannot open ${dataDir}: ${messageOf(error)}`;
    throw new Failure('store-unavailable', message, { cause: error, retryable: false });
  }
}

/** chdb's error is the same whatever the cause, but the engine names itself in the file that it locks. */
async function lockHolder(path: string): Promise<number | undefined> {
  try {
    const pid = Number(/^PID: (\d+)/.exec(await readFile(join(path, 'status'), 'utf8'))?.[1]);
    process.kill(pid, 0);
    return pid === process.pid ? undefined : pid;
  } catch {
    return undefined;
  }
}
