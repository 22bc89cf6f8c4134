// Files come, change and go while every part of the system is killed in turn. docs/development.md says how to run it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { expect, onTestFinished, test } from 'vitest';
import { seededRandom, shuffled } from '../../classifier/random.ts';
import { BATCHED, Release, type Values } from '../cluster/support/release.ts';
import { HOST_ADDRESS, minio } from '../cluster/support/services.ts';
import { makePdf, PROSE } from '../formats/pdf/make-pdf.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startReceiver, type Received } from '../support/receiver.ts';
import { receiverOutage, VICTIMS } from './victims.ts';

const MINUTE = 60_000;
const SWEEP = { 'sweep.enable': true, 'sweep.schedule': '* * * * *' };
const NO_DAMAGE = { lost: 0, doubled: 0, stale: 0, stuck: 0, different: 0, unannounced: 0 };

type Change = [key: string, content: Buffer | undefined];
type Row = { id: string; file_hash: string; status: string; content: string };

/** Every file is uploaded. Later a fifth of them are overwritten, a fifth deleted, and half of those come back. */
async function changesTo(count: number): Promise<Change[]> {
  const random = seededRandom(count);
  const contentOf = async (key: string, text: string) =>
    key.endsWith('.pdf') ? makePdf((sheet) => sheet.lines([text, ...PROSE], 70, 100)) : Buffer.from(text);
  const timed: { at: number; change: Change }[] = [];
  for (let index = 0; index < count; index++) {
    const key = `dir ${index % 3}/é+${index}.${index % 2 ? 'pdf' : 'txt'}`;
    const first =
      index === 3
        ? readFileSync(example('scanned-letter.pdf'))
        : await contentOf(key, `Invoice ${index}. Total due: 40 EUR.`);
    const history = [
      [first],
      [first, await contentOf(key, `Receipt ${index}.`)],
      [first, undefined, ...(index % 2 ? [first] : [])],
    ][[0, 1, 2, 0, 0][index % 5]!]!;
    const times = history.map(random).sort();
    history.forEach((content, at) => timed.push({ at: times[at]!, change: [key, content] }));
  }
  return shuffled(timed, random)
    .sort((a, b) => a.at - b.at)
    .map(({ change }) => change);
}

async function quietTexts(files: Map<string, Buffer>) {
  const options = { cwd: temporaryFolder(Object.fromEntries([...files].map(([key, bytes]) => [`in/${key}`, bytes]))) };
  await docai(['ingest', 'in', '--steps', 'text-extraction'], options);
  const rows = await sql<{ file_path: string; content: string }>('SELECT file_path, content FROM documents', options);
  return new Map(rows.map(({ file_path, content }) => [file_path.slice(`${options.cwd}/in/`.length), content]));
}

/** The documents of which a receiver that keeps the latest message of each has a wrong idea. */
function wronglyKnown(rows: Row[], messages: Received[]) {
  const inOrder = messages.toSorted((a, b) => a.timestamp.localeCompare(b.timestamp));
  const known = new Map(inOrder.map(({ data }) => [data.id, data.status]));
  const actual = new Map(rows.map(({ id, status }) => [id, status]));
  return [...new Set([...known.keys(), ...actual.keys()])].filter((id) => known.get(id) !== actual.get(id)).length;
}

async function damageIn(
  release: Release,
  files: Map<string, Buffer>,
  texts: Map<string, string>,
  messages?: Received[],
) {
  const rows = await release.rows<Row>('id, file_hash, status, content');
  const keys = new Set(rows.map((row) => row.file_path));
  const current = rows.filter(
    (row) =>
      files.has(row.file_path) && createHash('md5').update(files.get(row.file_path)!).digest('hex') === row.file_hash,
  );
  return {
    lost: [...files.keys()].filter((key) => !keys.has(key)).length,
    doubled: rows.length - keys.size,
    stale: rows.length - current.length,
    stuck: rows.filter(({ status }) => status !== 'complete').length,
    different: current.filter((row) => row.status === 'complete' && row.content !== texts.get(row.file_path)).length,
    unannounced: messages ? wronglyKnown(rows, messages) : 0,
  };
}

async function chaos(count: number, given: Values, limitMinutes: number, { handsOff = false } = {}) {
  const changes = await changesTo(count);
  const files = new Map([...new Map(changes)].filter((file): file is [string, Buffer] => file[1] !== undefined));
  const texts = await quietTexts(files);
  const release = new Release('chaos');
  onTestFinished(() => release.remove());
  const receiver = handsOff ? await startReceiver(HOST_ADDRESS) : undefined;
  onTestFinished(() => receiver?.stop());
  const values: Values = { 'workflows.retries': 3, ...given };
  await (receiver ? release.installFor(receiver, values) : release.install(values));
  await release.waitForEvents();

  const victims = { ...(receiver && { 'the receiver': receiverOutage(receiver) }), ...VICTIMS };
  const share = Math.ceil(changes.length / (2 * Object.keys(victims).length));
  async function applySome() {
    for (const [key, content] of changes.splice(0, share)) {
      await pRetry(
        async () => void (await (content ? release.put(key, content) : minio.removeObject(release.name, key))),
        { retries: 60, factor: 1 },
      );
    }
  }
  const started = Date.now();
  for (const [name, kill] of Object.entries(victims)) {
    await applySome();
    await kill(release, applySome);
    console.log(`Killed ${name}.`);
    await sleep(5000);
  }

  // With nothing left to run and no sweep, waiting changes nothing.
  let damage = await damageIn(release, files, texts, receiver?.taken);
  for (let idle = 0; Object.values(damage).some(Boolean) && idle < 6 && Date.now() - started < limitMinutes * MINUTE;) {
    await sleep(5000);
    damage = await damageIn(release, files, texts, receiver?.taken);
    idle = !values['sweep.enable'] && (await release.isIdle()) ? idle + 1 : 0;
  }
  const counts = Object.entries(damage).map(([kind, number]) => `${number} ${kind}`);
  console.log(
    `${count} files, of which ${files.size} remain, after ${Math.round((Date.now() - started) / 1000)} s: ${counts.join(', ')}.`,
  );
  return damage;
}

test('per file, with 25 files', async () => {
  expect(await chaos(25, { dispatch: 'per-file', ...SWEEP }, 25)).toEqual(NO_DAMAGE);
});

test('auto, with 1,000 files and hand-offs', async () => {
  expect(await chaos(1000, SWEEP, 25, { handsOff: true })).toEqual(NO_DAMAGE);
});

test('with the sweep off, files are lost', async () => {
  expect((await chaos(60, BATCHED, 8)).lost).toBeGreaterThan(0);
});
