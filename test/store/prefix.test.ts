import { expect, test } from 'vitest';
import { isUnder } from '../../core/prefix.ts';
import { listDocuments } from '../../store/browse.ts';
import { purge } from '../../store/purge.ts';
import { allLocations } from '../../store/sweep-rows.ts';
import { useStores } from '../support/store.ts';

const newStore = useStores();
const PATHS = ['hr', 'hr-archive/b.txt', 'hr.txt', 'hr/a.txt', 'x*/c.txt', 'xy/d.txt'];

test('a folder is not a prefix of its neighbour, in a sweep, a filter or a purge', async () => {
  const { store } = await newStore();
  const observe = (at: number, found?: { hash: string; size: number; modifiedAt: Date }) =>
    store.register(PATHS.map((path) => ({ bucket: 'inbox', path, at, found, wanted: {} })));
  const cases = Object.entries({
    '': PATHS,
    h: [],
    hr: ['hr', 'hr/a.txt'],
    'hr/': ['hr/a.txt'],
    'hr*': PATHS.slice(0, 4),
    'hr/a.txt': ['hr/a.txt'],
    'x*/': ['x*/c.txt'],
  });

  await observe(1, { hash: '1', size: 1, modifiedAt: new Date(0) });
  for (const [prefix, expected] of cases) {
    const { value: swept = [] } = await allLocations(store, { bucket: 'inbox', prefix }).next();
    const listed = await listDocuments(store, { prefix }, { limit: 10 });
    expect(PATHS.filter((path) => isUnder(path, prefix))).toEqual(expected);
    expect(swept.map(({ path }: { path: string }) => path).sort()).toEqual(expected);
    expect(listed.map(({ file_path }) => file_path)).toEqual(expected);
  }
  await observe(2);
  for (const [prefix, expected] of cases)
    expect((await purge(store, { prefix, dryRun: true })).files).toBe(expected.length);
});
