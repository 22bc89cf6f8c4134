import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addExample, follow, inspect, open, page, see } from './support/visit.ts';

test('pages are turned by key, and a table is marked and downloaded', async () => {
  await open(`/documents/${(await addExample('lease.pdf')).id}?page=2`);
  await page.keyboard.press('ArrowLeft');
  await see('Page 1 of 2');
  await inspect('document');
  expect(await page.evaluate("document.querySelector('.sheet img').naturalWidth")).toBeGreaterThan(1000);
  expect(await page.locator('.sheet rect.table').count()).toBe(1);
  const download = page.waitForEvent('download');
  await follow('Download CSV');
  expect(readFileSync(await (await download).path(), 'utf8')).toMatch(/Monthly/);
});

test('a signed document says who signed, and shows where', async () => {
  await Promise.all(['signed-contract.pdf', 'scanned-letter.pdf'].map(addExample));
  await open('/documents?signed=true');
  await follow('signed-contract.pdf');
  await see('The file has not changed since.');
  await inspect('signed');
  await open('/documents?signed=true');
  await follow('scanned-letter.pdf');
  await page.locator('.sheet rect.signature').waitFor();
  await inspect('scan');
});
