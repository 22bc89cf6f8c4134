import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { chunksOf } from '../../core/collections.ts';
import { addExample, follow, inspect, open, page, see, server } from './support/visit.ts';

const NOTES = Array.from({ length: 52 }, (_, at) => `note-${String(at).padStart(2, '0')}.txt`);

const names = () => page.locator(':is(.listing td, .hits li) > a').allTextContents();
const range = (text: string) => page.getByRole('heading', { name: text, exact: true }).waitFor();
const turn = (name: string) => page.getByRole('link', { name, exact: true }).first().click();

async function filterBy(label: string, value: string) {
  await page.getByLabel(label).fill(value);
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
}

beforeAll(async () => {
  await Promise.all([
    ...['lease.pdf', 'invoice.pdf'].map(addExample),
    server.add('=torn.pdf', '%PDF-1.7\nThe rest is missing.'),
  ]);
  for (const some of chunksOf(NOTES, 26)) {
    const sent = await Promise.all(
      some.map((name) => server.send(`notes/${name}`, `The harbour crane was oiled, as ${name} records.`)),
    );
    for (const response of sent) await server.settled(JSON.parse(await response.text()).id);
  }
});

test('the list has a total, and is paged both ways', async () => {
  await open('/documents');
  await range('1–50 of 55 documents');
  const first = await names();
  await inspect('documents');
  await turn('Next');
  await range('51–55 of 55 documents');
  expect(await names()).toEqual(NOTES.slice(-5));
  await turn('Previous');
  await range('1–50 of 55 documents');
  expect(await names()).toEqual(first);
});

test('a refused file is listed with its cause, and is found by its name', async () => {
  await open('/documents?status=refused');
  await see(/^corrupt: \w+/);
  await open('/documents?q=torn.pdf');
  expect((await names())[0]).toBe('=torn.pdf');
  expect(await page.locator('.hits li').first().innerText()).toContain('refused');
});

test('a search is kept in the address, and its hit opens on its page with the passage marked', async () => {
  await open('/documents');
  await page.keyboard.press('/');
  await page.keyboard.type('unpaid rent');
  // It is the file's second class.
  await page.getByLabel('Class').selectOption('lease');
  await page.keyboard.press('Enter');
  await page.waitForURL(/\?q=unpaid\+rent&class=lease$/);
  expect(await page.locator('.hits li').first().locator('mark').allTextContents()).toEqual(['rent', 'unpaid']);
  await inspect('search');
  await follow('lease.pdf');
  await page.waitForURL(/\?page=2&hit=\d+&q=unpaid\+rent$/);
  await page.locator('rect.passage').first().waitFor();
});

test('the form follows the address when one goes back', async () => {
  await open('/documents?q=rent');
  await page.locator('h1').click();
  await Promise.all([page.waitForURL(/class=invoice/), page.getByLabel('Class').selectOption('invoice')]);
  await page.goBack();
  await expect.poll(() => page.getByLabel('Class').inputValue()).toBe('');
  await filterBy('Path starts with', 'x');
  expect(new URL(page.url()).search).toBe('?q=rent&prefix=x');
});

test('a quoted phrase gives each document that holds it once, in pages, with its folder', async () => {
  await open(`/documents?level=document&q=${encodeURIComponent('"harbour crane"')}`);
  const found: string[] = [];
  for (const [at, shown] of ['1–25', '26–50', '51–52'].entries()) {
    if (at > 0) await turn('Next');
    await range(`${shown} of 52 documents`);
    await page.waitForLoadState();
    found.push(...(await names()));
  }
  expect(found.sort()).toEqual(NOTES);
  expect(await page.locator('.hits small a').first().innerText()).toMatch(/notes\/$/);
  await turn('Previous');
  await range('26–50 of 52 documents');
});

test('the page says when no word matches, and when nothing does', async () => {
  await open('/documents?q=lubricating+dockside+machinery');
  await see('No word matches');
  await open(`/documents?q=${encodeURIComponent('"crane harbour"')}`);
  await see('Nothing matches');
  await inspect('no-hits');
});

test('a path is filtered by as the list shows it', async () => {
  await open('/documents?type=TXT');
  const folder = await page.locator('.listing small a').first().innerText();
  await open('/documents');
  await filterBy('Path starts with', `${folder}note-5`);
  expect(await names()).toEqual(['note-50.txt', 'note-51.txt']);
  await follow(folder);
  await range('1–50 of 52 documents');
});

test('the date filter goes by the date that is shown, and a year of five digits is explained', async () => {
  await open('/documents?class=invoice');
  const date = await page.locator('.listing td').last().innerText();
  expect(date).not.toBe(new Date().toISOString().slice(0, 10));
  await open('/documents');
  await page.getByLabel('Date from').fill(date);
  await filterBy('Date to', date);
  expect(await names()).toEqual(['invoice.pdf']);

  await open('/documents?class=invoice&from=20245-01-01');
  await see('“Date from” takes a date such as 2024-12-31, not 20245-01-01.');
  await follow('Go on without it');
  await range('1 document');
});

test('the list is downloaded whole, with its fields and no formula', async () => {
  async function download(path: string) {
    await open(path);
    const started = page.waitForEvent('download');
    await follow('Download CSV');
    return parse<Record<string, string>>(readFileSync(await (await started).path()), { bom: true, columns: true });
  }
  const all = await download('/documents');
  expect(all).toHaveLength(55);
  expect(all.flatMap(Object.values).filter((cell) => cell.startsWith('='))).toEqual([]);
  expect(all[0]).toMatchObject({ status: 'refused', cause: 'corrupt', total: '' });
  const [invoice, ...others] = await download('/documents?class=invoice');
  expect(others).toEqual([]);
  expect(invoice).toMatchObject({
    kind: 'invoice',
    pages: '1',
    invoice_number: 'INV-2026-0142',
    total: expect.stringMatching(/^5375(\.00)?$/),
  });
  expect(invoice).not.toHaveProperty('party');
});
