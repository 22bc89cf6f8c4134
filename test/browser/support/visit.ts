// A server and a browser for one test file. With SCREENSHOTS set to a folder, `inspect` saves what it sees.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { useMinio } from '../../services/support/minio.ts';
import { useClickHouse } from '../../support/clickhouse.ts';
import { example } from '../../support/docai.ts';
import { temporaryFolder } from '../../support/folders.ts';
import { startServer, type Server } from '../../support/server.ts';

export const HOSTILE = `<img src=x onerror="window.hit=1"><script>window.hit=1<script>'"`;

/** Where the server runs, and what leads a command to its store. */
export const place = { cwd: temporaryFolder(), env: {} as Record<string, string> };
export let server: Server;
export let page: Page;

const complaints: string[] = [];
let browser: Browser;

// The project `browser-services` has the same visits, with files in MinIO and rows on a ClickHouse server.
if (process.env.TEST_STORE) {
  const [newBucket, clickHouse] = [useMinio(), useClickHouse()];
  beforeAll(async () => {
    const { bucket, env } = await newBucket();
    Object.assign(place.env, env, clickHouse.envOf('default'), { DOCAI_BUCKETS: bucket });
  });
}

beforeAll(async () => {
  await start();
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

export async function start(env: Record<string, string> = {}) {
  server = await startServer(place.cwd, { ...place.env, ...env });
}

/** A page left open would go on asking the old port, which counts as another host once a new server runs. */
export async function leaveAndStop() {
  await page.goto('about:blank');
  await server.stop();
}

/** In light and dark, wide and narrow. */
export async function inspect(name: string) {
  await page.waitForLoadState();
  const areLoaded = '[...document.images].every((image) => image.complete || image.loading === "lazy")';
  await expect.poll(() => page.evaluate(areLoaded), { timeout: 45_000 }).toBe(true);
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

export const addExample = (name: string) => server.add(name, readFileSync(example(name)));

export const open = (path: string) => page.goto(server.url + path);
export const see = (text: string | RegExp) =>
  page.locator('main').getByText(text).filter({ visible: true }).first().waitFor();
export const follow = (name: string) => page.locator('main').getByRole('link', { name }).first().click();
