import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seededRandom } from '../../classifier/random.ts';
import { packageFile } from '../../core/package-files.ts';
import { docai, example, sql, startDocai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const KILLS = 20;
const NEW_FILES_PER_RUN = 10;

/** Each run is a process group, which its parsers stay in when they lose their parent. */
const livingIn = (group: number) =>
  execFileSync('ps', ['-A', '-o', 'pgid=,stat='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => new RegExp(`^ *${group} +[^Z]`).test(line));

async function rowsIn(cwd: string, dataDir: string) {
  const rows = await sql<{ metadata: string }>('SELECT * EXCEPT (finished_at) FROM documents ORDER BY file_path', {
    cwd,
    env: { DOCAI_DATA_DIR: dataDir },
  });
  return rows.map((row) => {
    const { steps, ...metadata } = JSON.parse(row.metadata);
    return {
      ...row,
      metadata,
      steps: Object.entries<{ state: string; digest: string }>(steps).map(([name, { state, digest }]) => [
        name,
        state,
        digest,
      ]),
    };
  });
}

test(`kill -9 at ${KILLS} moments ends with the rows of one clean run, and leaves no process`, async () => {
  const cwd = temporaryFolder({ 'in/empty.txt': '', 'in/copy.pdf': readFileSync(example('lease.pdf')) });
  cpSync(packageFile('examples'), join(cwd, 'in'), { recursive: true });
  const random = seededRandom(9);
  const invoice = readFileSync(example('invoice.pdf'));
  let killedAtWork = 0;

  // The first moments fall while the tables are made. Each run gets new files, so that there is always work to cut short.
  for (let run = 0; killedAtWork < KILLS; run++) {
    for (let file = 0; file < NEW_FILES_PER_RUN; file++)
      writeFileSync(join(cwd, `in/${run}-${file}.pdf`), Buffer.concat([invoice, Buffer.from(`%${run}-${file}\n`)]));
    const child = startDocai(['ingest', 'in', '--data-dir', 'killed'], { cwd });
    child.stdout.resume();
    child.stderr.resume();
    const exited = once(child, 'exit');
    await sleep(200 + random() * Math.min(300 * (run + 1), 3500));
    child.kill('SIGKILL');
    const [code, signal] = await exited;
    if (signal) killedAtWork++;
    else expect(code).toBe(0);
    await expect.poll(() => livingIn(child.pid!), { timeout: 10_000 }).toEqual([]);
  }

  for (const dataDir of ['killed', 'clean'])
    expect((await docai(['ingest', 'in', '--data-dir', dataDir], { cwd })).code).toBe(0);
  const clean = await rowsIn(cwd, 'clean');
  expect(clean.length).toBeGreaterThan(KILLS * NEW_FILES_PER_RUN);
  expect(await rowsIn(cwd, 'killed')).toEqual(clean);
});
