import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { createLog } from '../../core/log.ts';
import { readSettings } from '../../core/settings.ts';
import { localLane } from '../../pipeline/lanes/local-lane.ts';
import { withSteps } from '../../pipeline/load-steps.ts';
import { ParserPool } from '../../pipeline/parser-pool.ts';
import type { Job } from '../../pipeline/plan.ts';
import { Sweep, type SweepOptions } from '../../pipeline/sweep.ts';
import { Sources } from '../../sources/sources.ts';
import { runReports } from '../../store/run-records.ts';
import { temporaryFolder } from './folders.ts';
import { useStores } from './store.ts';

/** For one test file. Each call of the result gives a folder of files, new tables, and the local lane on them. */
export function usePipelines(newStore = useStores()) {
  const pool = new ParserPool(readSettings({ DOCAI_JOBS: '1' }));
  afterAll(() => pool.close());

  return async (files: Record<string, string | Uint8Array> = {}, env: Record<string, string> = {}) => {
    const folder = temporaryFolder(files);
    const { store, settings } = await newStore({ DOCAI_JOBS: '1', DOCAI_RETRIES: '0', ...env });
    const source = new Sources(settings);
    const runner = { settings, store, source, pool, log: createLog(settings), signal: new AbortController().signal };

    async function work(jobs: AsyncIterable<Job[]>, given = runner) {
      const lane = localLane('test', given);
      await lane.take(jobs);
      return runReports(store, lane.run);
    }
    return {
      ...runner,
      runner,
      folder,
      work,
      with: (changes: Record<string, string>) => ({
        ...runner,
        settings: withSteps(
          readSettings({
            DOCAI_TABLE_NAME: settings.tableName,
            DOCAI_JOBS: '1',
            DOCAI_RETRIES: '0',
            ...env,
            ...changes,
          }),
          settings.graph.steps.filter(({ plugin }) => plugin),
        ),
      }),
      put(name: string, content: string | Uint8Array) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), content);
      },
      remove: (...names: string[]) =>
        names.forEach((name) => rmSync(join(folder, name), { force: true, recursive: true })),
      async sync(options: SweepOptions = {}, given = runner) {
        const sweep = new Sweep(folder, given, options);
        await work(sweep.jobs(), given);
        return sweep.result;
      },
      /** One value for each row, by the file's name within the folder. */
      async column(expression: string, view: 'documents' | 'versions' = 'documents') {
        const rows = await store.connection.select<{ path: string; value: unknown }>(
          `SELECT file_path AS path, ${expression} AS value FROM ${store.names.of(view)}`,
        );
        return Object.fromEntries(rows.map(({ path, value }) => [path.slice(folder.length + 1), value]));
      },
    };
  };
}

export const CAUSE = "JSONExtractString(metadata, 'reason', 'code')";
export const ofStep = (step: string, key: string) => `JSONExtractRaw(metadata, 'steps', '${step}', '${key}')`;
