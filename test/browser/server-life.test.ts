// What the pages do when the server is held up, stops, or asks for a token. These tests need a data folder.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { docai } from '../support/docai.ts';
import { pluginFiles } from '../support/plugins.ts';
import { follow, inspect, leaveAndStop, open, page, place, see, server, start } from './support/visit.ts';

const [WRITE, READ] = ['token-that-may-write', 'token-that-may-only-read'];
const GATE = join(place.cwd, 'gate');
/** A step that keeps each document pending while the gate is there. */
const GATED = {
  DOCAI_PLUGINS: pluginFiles(`import { existsSync } from 'node:fs';
    import { setTimeout } from 'node:timers/promises';
    async function run() {
      while (existsSync(${JSON.stringify(GATE)})) await setTimeout(100);
      return null;
    }
    export default { name: 'gated', needs: [], version: '1', run };`),
};

const notice = (text: RegExp) => page.locator('#notice', { hasText: text }).waitFor();
const fate = (name: string, state: string) =>
  page.locator('.fates li', { hasText: name }).locator(`> .badge.${state}`).waitFor();

async function choose(...names: string[]) {
  const files = names.map((name) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(`This is ${name}.`) }));
  await page.locator('#tray input').setInputFiles(files);
}

async function signIn(token: string) {
  await page.getByLabel('Access token').fill(token);
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
}

test('a pending file that is overwritten or deleted is called so', async () => {
  await leaveAndStop();
  writeFileSync(GATE, '');
  await start(GATED);
  await open('/documents');
  await choose('first.txt', 'second.txt');
  await Promise.all([fate('first.txt', 'pending'), fate('second.txt', 'pending')]);
  await page
    .locator('#tray')
    .getByText(/\d of 6 steps done/)
    .first()
    .waitFor();
  await inspect('tray-pending');
  await server.send('first.txt', 'This is another text.', '&overwrite=true');
  const second = await page.locator('#tray').getByRole('link', { name: 'second.txt' }).getAttribute('href');
  await server.call(`/api${second}`, { method: 'DELETE' });
  await Promise.all([fate('first.txt', 'overwritten'), fate('second.txt', 'deleted')]);
});

test('the live refresh keeps what was typed and chosen', async () => {
  await open('/documents?status=pending');
  await page.getByLabel('Search', { exact: true }).fill('half a thou');
  await page.getByLabel('Type').selectOption('PDF');
  await page.locator('h1').click();
  await server.send('third.txt', 'It comes while the page is open.');
  await see('third.txt');
  expect(await page.getByLabel('Search', { exact: true }).inputValue()).toBe('half a thou');
  expect(await page.getByLabel('Type').inputValue()).toBe('PDF');
});

test('a run that is killed is interrupted and taken up, and the page says when the server is down', async () => {
  await open('/');
  await page.getByRole('progressbar').first().waitFor();
  await server.stop('SIGKILL');
  await notice(/does not answer/);
  await inspect('server-down');
  rmSync(GATE);
  await start({ ...GATED, DOCAI_LISTEN_PORT: new URL(server.url).port });
  await page.locator('.totals a', { hasText: '2 complete' }).waitFor();
  await page.locator('.badge.completed').first().waitFor();
  expect(await page.locator('#notice').textContent()).toBe('');
  expect(await page.locator('.rows .badge.interrupted').count()).toBeGreaterThan(0);
  expect(await page.locator('.rows .badge.failed').count()).toBe(0);
  await inspect('interrupted');
});

test('a dead letter is listed with its cause, and is retried from the overview', async () => {
  await leaveAndStop();
  writeFileSync(join(place.cwd, 'failed.txt'), 'This file failed once, for want of memory.');
  await docai(['ingest', 'failed.txt'], { ...place, env: { DOCAI_PARSER_MEMORY: '20MiB' } });
  await start();
  await open('/');
  await follow('1 failed: out of memory');
  await see(/^out of memory: \w+/);
  await open('/');
  await inspect('dead-letters');
  await page.getByRole('button', { name: 'Retry' }).click();
  await page.locator('.totals a', { hasText: '3 complete' }).waitFor();
});

test('a read-only token signs in, is offered no change, and signs out', async () => {
  await leaveAndStop();
  await start({ DOCAI_API_TOKEN: WRITE, DOCAI_API_READ_TOKEN: READ });
  await open('/documents?type=TXT');
  await inspect('sign-in');
  await signIn(READ);
  await follow('third.txt');
  await see('It comes while the page is open.');
  expect(await page.locator('[data-url], [data-upload]').count()).toBe(0);
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL('**/sign-in');
  await page.getByLabel('Access token').waitFor();
  expect((await open('/documents'))!.status()).toBe(401);
});

test('an action after the sign-in has ended asks for the token, and comes back', async () => {
  await open('/sign-in?next=/documents');
  await signIn(WRITE);
  await inspect('signed-in');
  await follow('third.txt');
  await see('It comes while the page is open.');
  const address = page.url();
  const [cookie] = await page.context().cookies();
  await page.context().addCookies([{ ...cookie!, value: cookie!.value.replace(/^\d+/, '1') }]);
  page.once('dialog', (dialog) => void dialog.accept());
  await page.getByRole('button', { name: 'Delete' }).click();
  await see('Your sign-in has ended.');
  await signIn(WRITE);
  await see('It comes while the page is open.');
  expect(page.url()).toBe(address);
});

test('a button works from the moment it is shown, also when the scripts are slow to come', async () => {
  await open('/documents');
  await page.route('**/assets/actions.js', async (route) => {
    await setTimeout(2000);
    await route.continue();
  });
  await follow('third.txt');
  page.once('dialog', (dialog) => void dialog.accept());
  await page.getByRole('button', { name: 'Delete' }).click();
  await page.waitForURL('**/documents');
  await see('failed.txt');
  expect(await page.locator('main').getByText('third.txt').count()).toBe(0);
});
