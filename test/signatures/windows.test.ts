import sharp from 'sharp';
import { expect, test } from 'vitest';
import { areaOf } from '../../core/geometry.ts';
import { toGrey } from '../../core/grey-image.ts';
import { AUTOGRAPH, autographPath } from '../../scripts/examples/signing/autograph.ts';
import { windowsOf } from '../../signatures/handwritten/windows.ts';

const PICTURE = { x0: 40, y0: 100, x1: 460, y1: 400 };
const CHART = `<path d="M60 120 V380 H440" fill="none" stroke="black"/>
  <rect x="90" y="200" width="40" height="180" fill="grey"/><circle cx="380" cy="170" r="50" fill="grey"/>`;

const pageWith = (shapes: string) =>
  toGrey(
    sharp(
      Buffer.from(`<svg width="496" height="640"><rect width="496" height="640" fill="white"/>${shapes}</svg>`),
    ).removeAlpha(),
  );

test('a chart is not searched', async () => {
  expect(windowsOf(await pageWith(CHART), [PICTURE])).toEqual([]);
});

test('a pale signature in a large picture is searched, with little else', async () => {
  const signature = `<path transform="translate(200 280)" d="${autographPath(1)}" fill="none" stroke="#999"/>`;
  const [window, ...others] = windowsOf(await pageWith(CHART + signature), [PICTURE]);
  expect(others).toEqual([]);
  expect(window).toSatisfy(
    ({ x0, y0, x1, y1 }) => x0 < 200 && y0 < 280 && x1 > 200 + AUTOGRAPH.width && y1 > 280 + AUTOGRAPH.height,
  );
  expect(areaOf(window!)).toBeLessThan(areaOf(PICTURE) / 2);
});

test('small pictures are searched each by itself, and bullets not at all', async () => {
  const at = (y0: number, width: number, height: number) => ({ x0: 100, y0, x1: 100 + width, y1: y0 + height });
  expect(windowsOf(await pageWith(''), [at(50, 120, 40), at(300, 5, 5), at(550, 120, 40)])).toEqual([
    { x0: 60, y0: 10, x1: 260, y1: 130 },
    { x0: 60, y0: 510, x1: 260, y1: 630 },
  ]);
});
