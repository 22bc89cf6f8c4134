import { createHash } from 'node:crypto';
import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { LOCAL_BUCKET } from '../../core/document.ts';
import { readSettings } from '../../core/settings.ts';
import { FolderSource } from '../../sources/folder.ts';
import { listOneFile } from '../../sources/folder-listing.ts';
import { parseS3Address, Sources } from '../../sources/sources.ts';
import { temporaryFolder } from '../support/folders.ts';

const listPath = (path: string, dataDir = '.docai') =>
  new Sources(readSettings({ DOCAI_DATA_DIR: dataDir })).list([path]);

test('a listing follows links, and names what it leaves out', async () => {
  const folder = temporaryFolder({ 'b.txt': '', 'sub/a.txt': '', '.DS_Store': '', 'data/part.bin': '' });
  symlinkSync(join(folder, 'b.txt'), join(folder, 'link.txt'));
  symlinkSync(join(folder, 'nothing'), join(folder, 'broken'));
  symlinkSync(folder, join(folder, 'sub/loop'));

  const { files, skipped } = await listPath(folder, join(folder, 'data'));
  expect(files.map(({ path }) => relative(folder, path))).toEqual(['b.txt', 'link.txt', 'sub/a.txt']);
  expect(skipped.map(({ address, why }) => [relative(folder, address), why])).toEqual([
    ['.DS_Store', 'hidden'],
    ['broken', 'broken link'],
    ['sub/loop', 'link to a folder above'],
  ]);
});

test('folders that link to each other give each file once, under its own name', async () => {
  const folder = temporaryFolder({
    'a/one.txt': '',
    'b/two.txt': '',
    '.releases/1/three.txt': '',
    'data/part.bin': '',
  });
  const outside = temporaryFolder({ 'four.txt': '' });
  const links = {
    'a/to-b': '../b',
    'b/to-a': '../a',
    current: '.releases/1',
    out: outside,
    'out-again': outside,
    store: 'data',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name));

  const { files, skipped } = await listPath(folder, join(folder, 'data'));
  expect(files.map(({ path }) => relative(folder, path))).toEqual([
    'a/one.txt',
    'b/two.txt',
    'current/three.txt',
    'out/four.txt',
  ]);
  expect(skipped.filter(({ why }) => why === 'listed under another name')).toHaveLength(3);
});

test('what programs leave beside documents is skipped, unless it is named', async () => {
  const litter = ['Thumbs.db', '__MACOSX/memo.docx', 'desktop.ini', '~$budget.xlsx', '~$memo.docx', '~WRL0003.tmp'];
  const documents = ['$5 offer.docx', 'memo.docx', '~$notes.txt', '~draft.docx'];
  const folder = temporaryFolder(Object.fromEntries([...litter, ...documents].map((name) => [name, ''])));
  const { files, skipped } = await listPath(folder);
  expect(files.map(({ path }) => relative(folder, path))).toEqual(documents);
  expect(skipped.map(({ why }) => why)).toEqual(litter.map(() => 'temporary or system file'));
  expect((await listPath(join(folder, '~$memo.docx'))).files).toHaveLength(1);
});

test('a file under a closed folder is not taken for gone', () => {
  const folder = temporaryFolder({ 'a.txt': '' });
  const isRoot = process.geteuid!() === 0;
  chmodSync(folder, 0);
  // No folder is closed to root.
  if (isRoot) process.seteuid!(65534);
  const answer = listOneFile(join(folder, 'a.txt'));
  if (isRoot) process.seteuid!(0);
  chmodSync(folder, 0o700);
  expect([answer, listOneFile(join(folder, 'b.txt'))]).toEqual(['unknown', 'gone']);
});

test('nothing in the key of an s3:// address is syntax', () => {
  expect(parseS3Address('s3://inbox/a b/100%?#.pdf')).toEqual({ bucket: 'inbox', path: 'a b/100%?#.pdf' });
});

test('a file that is rewritten during a look gets the size of the bytes that were hashed', async () => {
  const path = join(temporaryFolder({ 'a.txt': 'A text that is over the size limit.' }), 'a.txt');
  const looking = new FolderSource(readSettings({})).look({ bucket: LOCAL_BUCKET, path });
  // While this thread is blocked, another one answers the stat, but the file is not opened yet.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  writeFileSync(path, 'Short.');
  expect(await looking).toMatchObject({ hash: createHash('md5').update('Short.').digest('hex'), size: 6 });
});
