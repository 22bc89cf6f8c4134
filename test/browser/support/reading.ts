// What the tests of a document's page and of the review queue share.
import { expect } from 'vitest';
import { page, server } from './visit.ts';

export const field = (label: string) => page.locator('#fields').getByRole('textbox', { name: label, exact: true });
export const button = (name: string) => page.locator('main').getByRole('button', { name, exact: true });
export const onPage = (number: number) => page.getByAltText(`Page ${number} of the original`).waitFor();

export const drawnWiderThan = (pixels: number) =>
  expect
    .poll(() => page.evaluate("document.querySelector('.sheet img').naturalWidth"), { timeout: 45_000 })
    .toBeGreaterThan(pixels);

/** Presses it once the page takes keys. */
export async function press(key: string) {
  await page.waitForLoadState();
  await page.locator('body:not([aria-busy])').waitFor();
  await page.keyboard.press(key);
}

export async function storedField(id: string, name: string) {
  const fields: { name: string; value: string; box: number[] }[] = await server.json(`/api/documents/${id}/fields`);
  return fields.find((each) => each.name === name);
}

/** Drags from the middle of one word of the shown page to that of another. */
export async function pick(first: string, last = first) {
  const sheet = page.locator('.sheet');
  const words: { text: string; box: number[] }[] = await server.json((await sheet.getAttribute('data-words'))!);
  await drawnWiderThan(0);
  const { width, height } = (await sheet.boundingBox())!;
  const [sourcePosition, targetPosition] = [first, last].map((wanted) => {
    const [x0, y0, x1, y1] = words.find(({ text }) => text === wanted)!.box;
    return { x: (width * (x0! + x1!)) / 2, y: (height * (y0! + y1!)) / 2 };
  });
  await sheet.dragTo(sheet, { sourcePosition, targetPosition });
}
