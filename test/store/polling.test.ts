import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import { packageFile } from '../../core/package-files.ts';
import { outcome, useStores } from '../support/store.ts';

const newStore = useStores();
const QUERY = /### Polling[^]*?```sql\n([^`]+)```/.exec(readFileSync(packageFile('docs/schema.md'), 'utf8'))![1]!;

test("the cookbook's polling misses no row that is written late, shares its time, or comes back", async () => {
  const { store } = await newStore();
  const seen = new Set<string>();
  let latest = Date.UTC(2026, 0, 1);
  async function poll() {
    const news: string[] = [];
    for (let [time, id, isFull] = [latest - 600_000, '', true]; isFull;) {
      const query = QUERY.replace('FROM documents', `FROM ${store.names.of('documents')}`)
        .replace('2026-01-01 00:00:00.000', new Date(time).toISOString().slice(0, -1).replace('T', ' '))
        .replace("'')", `'${id}')`)
        .replace('LIMIT 1000', 'LIMIT 2');
      const rows = await store.connection.select<{ id: string; file_path: string; finished_at: string }>(query);
      for (const row of rows) {
        [time, id] = [Date.parse(row.finished_at.replace(' ', 'T').replace(/Z?$/, 'Z')), row.id];
        latest = Math.max(latest, time);
        if (!seen.has(id + time) && seen.add(id + time)) news.push(row.file_path);
      }
      isFull = rows.length === 2;
    }
    return news.sort();
  }
  async function look(paths: string[], isThere = true) {
    const found = isThere ? { hash: 'h', size: 1, modifiedAt: new Date() } : undefined;
    const at = await store.clock();
    await store.register(paths.map((path) => ({ bucket: 'inbox', path, at, found, wanted: { indexing: true } })));
  }
  const finish = (path: string, second: number) =>
    store.writeCompletion(documentKey({ bucket: 'inbox', path }, 'h'), { step: 'indexing', outcome: outcome(second) });

  await look(['a', 'b', 'c', 'late', 'last']);
  await Promise.all(['a', 'b', 'c'].map((path) => finish(path, 100)));
  expect(await poll()).toEqual(['a', 'b', 'c']);
  await finish('late', 50);
  await finish('last', 5000);
  expect(await poll()).toEqual(['last', 'late']);
  await look(['a'], false);
  expect(await poll()).toEqual([]);
  await look(['a']);
  expect(await poll()).toEqual(['a']);
});
