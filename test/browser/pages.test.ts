// One visit, from an empty server to a reviewed archive. With SCREENSHOTS set to a folder, it saves what it sees.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { signatureResult } from '../../store/results/signature-result.ts';
import { stateOf } from '../../store/states.ts';
import { Store } from '../../store/store.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer, type Server } from '../support/server.ts';

const cwd = temporaryFolder({ 'failed.txt': 'This file failed once, for want of memory.' });
const HOSTILE = `<img src=x onerror="window.hit=1"><script>window.hit=1<script>'"`;
const complaints: string[] = [];
let server: Server;
let browser: Browser;
let page: Page;

beforeAll(async () => {
  server = await startServer(cwd);
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  });
  page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(45_000);
  page.on('pageerror', ({ message }) => complaints.push(message));
  page.on('console', (message) => /Content Security/.test(message.text()) && complaints.push(message.text()));
  page.on('request', (request) => request.url().startsWith(server.url) || complaints.push(request.url()));
});
afterAll(() => Promise.all([browser?.close(), server?.stop()]));

/** In light and dark, wide and narrow. */
async function inspect(name: string) {
  await page.waitForLoadState('networkidle');
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ['dark', 380],
    ['light', 1360],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    const { violations } = await page.evaluate<axe.AxeResults>('axe.run()');
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`)).toEqual([]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`) });
  }
  expect(await page.evaluate('window.hit')).toBeUndefined();
  expect(complaints).toEqual([]);
}

/** A page left open would go on asking the old port, which counts as another host once a new server runs. */
async function leaveAndStop() {
  await page.goto('about:blank');
  await server.stop();
}

const open = (path: string) => page.goto(server.url + path);
const see = (text: string | RegExp) => page.locator('main').getByText(text).filter({ visible: true }).first().waitFor();
const follow = (name: string) => page.locator('main').getByRole('link', { name }).first().click();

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
  await (
    await chooser
  ).setFiles(['lease.pdf', 'invoice.pdf', 'signed-contract.pdf', 'scanned-letter.pdf', 'budget.xlsx'].map(example));
  await page.locator('#tray').getByText('text extraction').first().waitFor();
  await page.locator('#tray .badge.complete').nth(4).waitFor();
  await see('Processed per hour');
  await page.locator('.totals a', { hasText: '5 complete' }).waitFor();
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
  await page.waitForLoadState();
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
  await open('/documents?signed=true');
  await follow('signed-contract.pdf');
  await see('The file has not changed since.');
  await inspect('signed');
  await open('/documents?signed=true');
  await follow('scanned-letter.pdf');
  await page.locator('.sheet rect.signature').waitFor();
  await inspect('scan');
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

test('a reviewer answers each doubt with one key', async () => {
  await server.add(
    'a-code.txt',
    'export function total(lines) {\n  let sum = 0;\n  for (const line of lines) { sum += line.amount; }\n  return sum;\n}',
  );
  await server.add(
    'b-broken.json',
    '{"invoice": "Invoice 77, total due $120.00, payment terms 30 days, bill to Acme", ',
  );
  // No fixture is marginal for every version of the detector, so the verdict is written as the step would.
  const [letter] = (await server.json('/api/documents?class=letter')).documents;
  const store = await Store.open(readSettings({ DOCAI_DATA_DIR: join(cwd, '.docai') }), 'guest');
  const { signature_metadata: report } = await server.json(`/api/documents/${letter.id}`);
  const outcome = {
    state: 'Succeeded' as const,
    attempts: 1,
    version: '1',
    issues: [],
    startedAt: new Date(),
    finishedAt: new Date(),
  };
  const result = {
    ...report,
    verdict: 'review',
    handwritten: [],
    possible: [{ ...report.handwritten[0], score: 0.4 }],
  };
  await store.writeCompletion((await stateOf(store, letter.id))!, {
    step: 'signature-recognition',
    storage: signatureResult,
    outcome,
    result,
  });

  // Which fields are doubtful depends on the model, so they are taken out of the queue.
  for (const { id } of (await server.json('/api/documents')).documents)
    await server.post(`/api/documents/${id}/corrections`, { fieldsAccepted: true });

  await open('/review');
  await see('What kind of document is this?');
  await inspect('review-class');
  await page.keyboard.press('1');
  await see('Will the text do?');
  await inspect('review-text');
  await page.keyboard.press('j');
  await see('Is this document signed?');
  await inspect('review-signature');
  await page.keyboard.press('s');
  await follow('Go back to those that you skipped');
  await see('Will the text do?');
  await page.waitForLoadState();
  await page.keyboard.press('a');
  await page.getByText('Will the text do?').waitFor({ state: 'detached' });

  const marks =
    "JSONHas(metadata, 'classification', 'correction'), JSONHas(metadata, 'accepted'), JSONHas(signature_metadata, 'correction')";
  expect(
    await sql(
      `SELECT [${marks}] AS marks FROM documents WHERE match(file_path, 'a-code|b-bro|letter') ORDER BY file_path`,
      { cwd },
    ),
  ).toEqual(
    [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].map((marks) => ({ marks })),
  );
});

test('a dead letter is retried from the overview, and an upload is deleted from its page', async () => {
  await leaveAndStop();
  await docai(['ingest', 'failed.txt'], { cwd, env: { DOCAI_PARSER_MEMORY: '20MiB' } });
  server = await startServer(cwd);
  await open('/');
  await see('1 failed: out of memory');
  await inspect('dead-letters');
  await page.getByRole('button', { name: 'Retry' }).click();
  await page.locator('.totals a', { hasText: '0 failed' }).waitFor();
  await page.locator('.totals a', { hasText: '0 pending' }).waitFor();
  expect(await sql("SELECT status FROM documents WHERE file_path LIKE '%failed.txt'", { cwd })).toEqual([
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
  server = await startServer(cwd, { DOCAI_API_READ_TOKEN: 'token-that-may-only-read' });
  await open('/documents?class=invoice');
  await inspect('sign-in');
  await page.getByLabel('Access token').fill('token-that-may-only-read');
  await page.keyboard.press('Enter');
  await follow('invoice.pdf');
  await see('Extracted text');
  expect(await page.getByRole('button').count()).toBe(0);
});
