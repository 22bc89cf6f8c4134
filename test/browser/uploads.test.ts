import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { example } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { follow, HOSTILE, inspect, open, page, see, server } from './support/visit.ts';

const tray = () => page.locator('#tray');
const row = (name: string) => page.locator('.fates li').filter({ has: page.getByText(name, { exact: true }) });
const tally = (text: RegExp) =>
  expect
    .poll(() => page.locator('.tally').allTextContents(), { timeout: 45_000 })
    .toContainEqual(expect.stringMatching(text));
const pathsUnder = async (start: string) =>
  (await server.json('/api/documents')).documents
    .map(({ file_path }: { file_path: string }) => file_path.replace(/.*uploads\//, ''))
    .filter((path: string) => path.startsWith(start));

/** As the desktop does it, so that folders arrive as folders. */
async function drop(...files: string[]) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 90,
      data: { items: [], files, dragOperationsMask: 1 },
    });
  await session.detach();
}
const dropText = (name: string, text: string) => drop(join(temporaryFolder({ [name]: text }), name));

async function choose(button: string, files: string | string[]) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: button }).last().click();
  await (await chooser).setFiles(files);
}

test('empty pages and errors say what to do', async () => {
  const pages = {
    overview: ['/', 'No documents yet'],
    documents: ['/documents', 'No documents yet'],
    review: ['/review', 'Nothing to review'],
    uploads: ['/uploads', 'Drop files or folders on any page'],
    error: ['/documents/x', 'There is no document'],
  };
  for (const [name, [path, text]] of Object.entries(pages)) {
    await open(path!);
    await see(text!);
    await inspect(`empty-${name}`);
  }
});

test('uploaded files go through the steps while the page follows, and come back as they were', async () => {
  await open('/');
  await choose('Upload files', ['lease.pdf', 'budget.xlsx'].map(example));
  await tally(/^2 files2 complete$/);
  await page.locator('.totals a', { hasText: '2 complete' }).waitFor();
  await inspect('overview');
  await tray().getByRole('link', { name: 'lease.pdf' }).click();
  const download = page.waitForEvent('download');
  await page.getByRole('link', { name: 'Download', exact: true }).click();
  expect(readFileSync(await (await download).path())).toEqual(readFileSync(example('lease.pdf')));
});

test('the fate of each file of a folder can be read later', async () => {
  const folder = temporaryFolder({
    'mixed/minutes.txt': 'The minutes of the meeting.',
    'mixed/film.mp4': Buffer.concat([Buffer.from('\0\0\0\x18ftypmp42\0\0\0\0mp42isom'), Buffer.alloc(512)]),
    'mixed/empty.txt': '',
    'mixed/copy.pdf': readFileSync(example('lease.pdf')),
    'mixed/.notes.txt': 'Not meant for anyone.',
    'mixed/.git/HEAD': 'ref: refs/heads/main',
  });
  await open('/documents');
  await drop(join(folder, 'mixed'));
  const summary = /^6 files2 rejected1 already there2 left out1 complete$/;
  await tally(summary);
  await inspect('tray');
  await follow('minutes.txt');
  await page.getByRole('link', { name: 'Uploads' }).click();
  await page.waitForURL('**/uploads');
  await tally(summary);
  expect(await row('mixed/empty.txt').innerText()).toMatch(/rejected\s+.*empty/);
  expect(await row('mixed/film.mp4').innerText()).toMatch(/rejected\s+.*recording/);
  expect(await row('mixed/.notes.txt').innerText()).toMatch(/left out\s+Hidden/);
  await inspect('uploads');
  await follow('mixed/copy.pdf');
  await see('lease.pdf');
  expect(await pathsUnder('mixed/')).toEqual(['mixed/minutes.txt']);
});

test('an upload that was left goes on with the files that were not sent', async () => {
  const folder = join(
    temporaryFolder(Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`left/${n}.txt`, `Note ${n} of five.`]))),
    'left',
  );
  const sent: string[] = [];
  let isStalled = true;
  await page.route('**/api/documents?name=*', (route) => {
    const name = new URL(route.request().url()).searchParams.get('name')!;
    if (isStalled && sent.length === 2) return;
    sent.push(name);
    return route.continue();
  });
  await open('/uploads');
  await choose('Upload a folder', folder);
  await tally(/^5 files3 uploading2 complete$/);
  page.once('dialog', (dialog) => void dialog.accept());
  await page.getByRole('link', { name: 'Overview' }).click();
  await tally(/^5 files3 not sent2 complete$/);
  await inspect('tray-left');

  isStalled = false;
  await choose('Go on', folder);
  await tally(/^5 files5 complete$/);
  expect(sent.sort()).toEqual(await pathsUnder('left/'));
  await page.unrouteAll({ behavior: 'ignoreErrors' });
});

test('of two files with one name, both are kept, or the first is called overwritten', async () => {
  await open('/documents');
  await dropText('agenda.txt', 'The agenda for Monday.');
  await tally(/^1 file1 complete$/);
  await dropText('agenda.txt', 'The agenda for Tuesday.');
  await tally(/1 to decide/);
  await inspect('tray-name-taken');
  await tray().getByRole('button', { name: 'Keep both' }).click();
  await tally(/^2 files2 complete$/);
  await tray().getByText('Kept as agenda (2).txt.').waitFor();

  await dropText('agenda.txt', 'The agenda for Wednesday.');
  await tray().getByRole('button', { name: 'Overwrite' }).click();
  await tally(/^3 files1 overwritten2 complete$/);
  expect(await pathsUnder('agenda')).toEqual(['agenda (2).txt', 'agenda.txt']);
});

test('a dropped file whose name, text and label are HTML stays text', async () => {
  await open('/documents');
  const content = `# ${HOSTILE}\n\n[x](javascript:window.hit=1) ![y](http://127.0.0.1:1/y)\n\n| ${HOSTILE} | b |\n| --- | --- |\n| walrus | ${HOSTILE} |`;
  await dropText(`${HOSTILE}.md`, content);
  await tally(/1 complete/);
  const path = (await tray().getByRole('link', { name: HOSTILE }).getAttribute('href'))!;
  expect((await server.post(`/api${path}/corrections`, { label: HOSTILE, new: true })).status).toBe(200);
  const search = `/documents?q=${encodeURIComponent(`walrus ${HOSTILE}`.slice(0, -1))}`;
  for (const each of [path, '/', '/documents', '/uploads', search]) {
    await open(each);
    await see('<img src=x onerror=');
    expect(await page.locator('main :is(script, img, a[href^=javascript])').count()).toBe(0);
    expect(await page.evaluate('window.hit')).toBeUndefined();
  }
  await inspect('hostile');
});

test('deleting says what stays, and leads back to the list with its filters', async () => {
  await open('/documents?type=TXT');
  await follow('minutes.txt');
  const asked = page.waitForEvent('dialog').then(async (dialog) => (await dialog.accept(), dialog.message()));
  await page.getByRole('button', { name: 'Delete' }).click();
  expect(await asked).toMatch(/text stays .* until a purge/);
  await page.waitForURL(/type=TXT$/);
  await see('agenda (2).txt');
  expect(await page.getByLabel('Type').inputValue()).toBe('TXT');
  expect(await pathsUnder('mixed/')).toEqual([]);
  await open('/uploads');
  await page.locator('.tally', { hasText: '6 files' }).click();
  await tally(/^6 files.*1 deleted$/);
});
