import pMap from 'p-map';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { documentKey } from '../../core/document.ts';
import { FileChanged } from '../../core/errors.ts';
import { readSettings } from '../../core/settings.ts';
import { Sources } from '../../sources/sources.ts';
import { docai, sql } from '../support/docai.ts';
import { clickhouse, minio, removeData, SERVICES, uniqueName } from './support/services.ts';

// The command line against MinIO and a ClickHouse server, with no Kubernetes in between.

const name = uniqueName('servers');
const env = { ...SERVICES, CLICKHOUSE_DATABASE: name };
const sources = new Sources(readSettings(env));
const put = (key: string, content: string) => minio.putObject(name, key, Buffer.from(content));

beforeAll(() => minio.makeBucket(name));
afterAll(() => removeData(name));

test('many processes migrate at once', async () => {
  const results = await Promise.all(Array.from({ length: 6 }, () => docai(['migrate'], { env })));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual(Array(6).fill([0, '']));
  expect(await sql('SELECT count() AS count FROM documents', { env })).toEqual([{ count: 0 }]);
});

test('ingest reads a prefix, and a second run finds nothing to do', async () => {
  await put('in/a b+c #1?.txt', 'First file.');
  await put('in/folder/', '');
  await put('out/other.txt', 'Not under the prefix.');

  const first = await docai(['ingest', `s3://${name}/in/`, '--json'], { env });
  expect(JSON.parse(first.stdout)).toMatchObject({ counts: { complete: 1 }, unchanged: 0 });
  expect(await sql('SELECT bucket, file_path, content FROM documents', { env })).toEqual([
    { bucket: name, file_path: 'in/a b+c #1?.txt', content: 'First file.' },
  ]);
  const second = await docai(['ingest', `s3://${name}/in/`, '--json'], { env });
  expect(JSON.parse(second.stdout)).toMatchObject({ unchanged: 1 });
});

test('a listing keeps every key as it is, also across pages', async () => {
  const awkward = ['007', '1e3', 'true', 'false', ' padded ', 'a&b<c>.txt', 'tab\there', '%41+.txt'];
  const many = Array.from({ length: 1100 }, (_, index) => `many/é+ %${index}`);
  await pMap([...awkward, ...many], (key) => put(key, 'x'), { concurrency: 8 });

  const { files } = await sources.list([`s3://${name}`]);
  const paths = files.map(({ path }) => path).filter((path) => !/^(in|out)\//.test(path));
  expect(paths.sort()).toEqual([...awkward, ...many].sort());
});

test('the bytes of another version are never given for a row', async () => {
  const location = { bucket: name, path: 'changing.txt' };
  await put(location.path, 'Before');
  const { hash, size } = (await sources.look(location))!;
  await put(location.path, 'Behind');
  await expect(sources.read({ ...documentKey(location, hash), size })).rejects.toThrow(FileChanged);
});

test('a missing bucket does not read as a deleted file', async () => {
  await expect(sources.look({ bucket: `${name}-gone`, path: 'a.txt' })).rejects.toThrow(/There is no bucket/);
});

test.for([
  ['CLICKHOUSE_PASSWORD', /refused the password of user/],
  ['AWS_SECRET_ACCESS_KEY', /denied access to the bucket/],
] as const)('a wrong %s is named, and not shown', async ([variable, message]) => {
  const { code, stderr } = await docai(['ingest', `s3://${name}/in/`], {
    env: { ...env, [variable]: 'hunter2-wrong' },
  });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain('hunter2');
});

test("somebody else's table is left alone", async () => {
  await clickhouse.command({ query: `CREATE TABLE \`${name}\`.theirs (n UInt8) ENGINE = Memory` });
  const { code, stderr } = await docai(['migrate', '--table-name', 'theirs'], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining('belongs to something else')]);
});
