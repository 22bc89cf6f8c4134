import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { docai, example, sql } from '../support/docai.ts';
import { follow, HOSTILE, inspect, leaveAndStop, open, page, place, see, start } from './support/visit.ts';

test('empty pages and errors say what to do', async () => {
  const pages = {
    overview: ['/', 'No documents yet'],
    documents: ['/documents', 'No documents yet'],
    review: ['/review', 'Nothing to review'],
    error: ['/documents/x', 'There is no document'],
  };
  for (const [name, [path, text]] of Object.entries(pages)) {
    await open(path!);
    await see(text!);
    await inspect(`empty-${name}`);
  }
});

test('uploaded files go through the steps while the page follows', async () => {
  await open('/');
  const chooser = page.waitForEvent('filechooser');
  await page.locator('main').getByRole('button', { name: 'Upload files' }).click();
  await (await chooser).setFiles(['lease.pdf', 'invoice.pdf', 'signed-contract.pdf', 'budget.xlsx'].map(example));
  await page.locator('#tray').getByText('text extraction').first().waitFor();
  await page.locator('#tray .badge.complete').nth(3).waitFor();
  await see('Processed per hour');
  await page.locator('.totals a', { hasText: '4 complete' }).waitFor();
  await inspect('overview');
});

test('a search is kept in the address, and its result opens on the right page', async () => {
  await open('/documents');
  await inspect('documents');
  await page.keyboard.press('/');
  await page.keyboard.type('unpaid rent');
  await page.getByLabel('Class').selectOption('contract');
  await page.keyboard.press('Enter');
  await page.waitForURL(/\?q=unpaid\+rent&class=contract$/);
  expect(await page.locator('.hits li').first().locator('mark').allTextContents()).toEqual(['rent', 'unpaid']);
  await inspect('search');
  await follow('lease.pdf');
  await see('Page 2 of 2');
});

test('a dropped file whose name, text and label are HTML stays text', async () => {
  await open('/documents');
  const content = `# ${HOSTILE}\n\n[x](javascript:window.hit=1) ![y](http://127.0.0.1:1/y)\n\n| ${HOSTILE} | b |\n| --- | --- |\n| walrus | ${HOSTILE} |`;
  const dataTransfer = await page.evaluateHandle(
    `(() => { const data = new DataTransfer(); data.items.add(new File([${JSON.stringify(content)}], ${JSON.stringify(`${HOSTILE}.md`)})); return data; })()`,
  );
  await page.dispatchEvent('h1', 'drop', { dataTransfer });
  await page.locator('#tray .badge.complete').waitFor();
  await follow(`${HOSTILE}.md`);
  await page.getByText('Correct the class').click();
  await page.getByLabel('Another label').fill(HOSTILE);
  await page.keyboard.press('Enter');
  await see('set by a person');
  for (const path of [
    new URL(page.url()).pathname,
    '/',
    '/documents',
    `/documents?q=${encodeURIComponent(`walrus ${HOSTILE}`.slice(0, -1))}`,
  ]) {
    await open(path);
    await see('<img src=x onerror=');
    expect(await page.locator('main :is(script, img, a[href^=javascript])').count()).toBe(0);
    await inspect('hostile');
  }
});

test('a dead letter is retried from the overview, and an upload is deleted from its page', async () => {
  await leaveAndStop();
  writeFileSync(join(place.cwd, 'failed.txt'), 'This file failed once, for want of memory.');
  await docai(['ingest', 'failed.txt'], { ...place, env: { ...place.env, DOCAI_PARSER_MEMORY: '20MiB' } });
  await start();
  await open('/');
  await see('1 failed: out of memory');
  await inspect('dead-letters');
  await page.getByRole('button', { name: 'Retry' }).click();
  await page.locator('.totals a', { hasText: '0 failed' }).waitFor();
  await page.locator('.totals a', { hasText: '0 pending' }).waitFor();
  expect(await sql("SELECT status FROM documents WHERE file_path LIKE '%failed.txt'", place)).toEqual([
    { status: 'complete' },
  ]);

  await open('/documents?type=XLSX');
  await follow('budget.xlsx');
  await inspect('sheet');
  page.once('dialog', (dialog) => void dialog.accept());
  await page.getByRole('button', { name: 'Delete' }).click();
  await see('invoice.pdf');
  expect(await page.getByText('budget.xlsx').count()).toBe(0);
});

test('a read-only token signs in, and is offered no change', async () => {
  await leaveAndStop();
  await start({ DOCAI_API_READ_TOKEN: 'token-that-may-only-read' });
  await open('/documents?class=invoice');
  await inspect('sign-in');
  await page.getByLabel('Access token').fill('token-that-may-only-read');
  await page.keyboard.press('Enter');
  await follow('invoice.pdf');
  await see('Extracted text');
  expect(await page.getByRole('button').count()).toBe(0);
});
