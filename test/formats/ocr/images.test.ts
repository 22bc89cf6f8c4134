import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { extract } from '../../../formats/extract.ts';
import { readContext } from '../../support/read-context.ts';
import { readFile } from '../read-file.ts';
import { print, scan } from './scans.ts';

const TEXT =
  'The tenant shall pay the rent on the first day of each month, and shall keep the garden and the shed in good order.';
const SECOND_TEXT = 'The landlord shall mend the roof before the winter, and shall bear the whole cost of that work.';

let page: Buffer;
let twoPages: Buffer;
beforeAll(async () => {
  page = await print(TEXT);
  twoPages = await sharp([page, await print(SECOND_TEXT)], { join: { animated: true } })
    .removeAlpha()
    .tiff({ compression: 'lzw' })
    .toBuffer();
});

async function bitmapOf(image: Buffer) {
  const { data, info } = await sharp(image)
    .resize(944)
    .flip()
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true });
  const header = Buffer.alloc(54);
  header.write('BM');
  const fields = { 2: 54 + data.length, 10: 54, 14: 40, 18: info.width, 22: info.height, 26: 1 + (24 << 16) };
  for (const [at, value] of Object.entries(fields)) header.writeUInt32LE(value, Number(at));
  return Buffer.concat([header, data]);
}

describe('a page gives its exact text', () => {
  test.each<[string, () => Promise<Buffer>]>([
    ['as it was printed', () => Promise.resolve(page)],
    ['on its left side', () => sharp(page).rotate(270).toBuffer()],
    ['on its right side', () => sharp(page).rotate(90).toBuffer()],
    ['upside down', () => sharp(page).rotate(180).toBuffer()],
    ['askew', () => scan(page, { skew: 7 })],
    ['upside down and askew', () => scan(page, { skew: 176 })],
    ['in a shadow', () => scan(page, { shadow: 0.55 })],
    ['white on black', () => sharp(page).negate().toBuffer()],
    // No turn undoes a mirror image, so only the tag can have done it.
    [
      'mirrored, with an EXIF tag that says so',
      () => sharp(page).flop().withMetadata({ orientation: 2 }).jpeg().toBuffer(),
    ],
    ['tagged as 10 dpi', () => sharp(page).withMetadata({ density: 10 }).jpeg().toBuffer()],
    ['tagged as 2400 dpi', () => sharp(page).withMetadata({ density: 2400 }).jpeg().toBuffer()],
    ['at 100 dpi', () => print(TEXT, { dpi: 100 })],
    ['at 600 dpi', () => print(TEXT, { dpi: 600 })],
    ['as BMP', () => bitmapOf(page)],
    [
      'as a bilevel TIFF',
      () => sharp(page).threshold().toColourspace('b-w').tiff({ compression: 'ccittfax4', bitdepth: 1 }).toBuffer(),
    ],
    [
      'as black ink on a transparent ground',
      async () => {
        const { width, height } = await sharp(page).metadata();
        const ink = await sharp(page).negate().toColourspace('b-w').toBuffer();
        return sharp({ create: { width, height, channels: 3, background: 'black' } })
          .joinChannel(ink)
          .png()
          .toBuffer();
      },
    ],
  ])('%s', async (_, make) => {
    const { content, codes, pages } = await readFile('scan', await make());
    expect({ content, codes }).toEqual({ content: TEXT, codes: [] });
    expect(pages[0]).toMatchObject({ number: 1, method: 'ocr', reason: 'no-text-layer' });
    expect(pages[0]!.confidence).toBeGreaterThan(0.85);
  });
});

describe('a TIFF file', () => {
  test('has every page read', async () => {
    const { pages, properties } = await readFile('fax.tif', twoPages);
    expect(pages.map(({ number, text }) => [number, text])).toEqual([
      [1, TEXT],
      [2, SECOND_TEXT],
    ]);
    expect(properties.pages).toBe(2);
  });

  test('that is cut short keeps its first page and names the next', async () => {
    const { content, issues } = await readFile('fax.tif', twoPages.subarray(0, -2000));
    expect(content).toBe(TEXT);
    expect(issues).toMatchObject([{ code: 'unread-page', page: 2 }]);
  });

  test('past the page limit is refused', async () => {
    await expect(extract(twoPages, 'fax.tif', readContext({ maxPages: 1 }))).rejects.toMatchObject({
      code: 'too-many-pages',
    });
  });

  test('names each page when OCR is off', async () => {
    const { issues } = await extract(twoPages, 'fax.tif', readContext({ ocr: { enable: false, languages: ['eng'] } }));
    expect(issues).toMatchObject([
      { code: 'needs-ocr', page: 1 },
      { code: 'needs-ocr', page: 2 },
    ]);
  });
});

describe('a result that cannot be trusted says so', () => {
  test('a blurred scan', async () => {
    const { content, codes } = await readFile('scan.jpg', await scan(page, { blur: 3.6, noise: 40 }));
    expect(content).not.toBe(TEXT);
    expect(codes).toEqual([expect.stringMatching(/^(?:low-ocr-confidence|unread-image)$/)]);
  });

  test('an empty sheet', async () => {
    const sheet = await sharp({ create: { width: 900, height: 1200, channels: 3, background: 'white' } })
      .png()
      .toBuffer();
    expect(await readFile('scan.jpg', await scan(sheet))).toMatchObject({ content: '', codes: ['no-text'] });
  });

  test('a picture without words', async () => {
    const disc =
      '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="600"><circle cx="300" cy="300" r="120"/></svg>';
    expect(await readFile('logo.png', await sharp(Buffer.from(disc)).png().toBuffer())).toMatchObject({
      content: '',
      codes: ['unread-image'],
    });
  });
});

describe('an image is refused', () => {
  test('when it unpacks past the limit', async () => {
    await expect(extract(page, 'scan.png', readContext({ maxUnpackedBytes: 100_000 }))).rejects.toMatchObject({
      code: 'unpacks-too-large',
    });
  });

  test.each<[string, () => Promise<Buffer>]>([
    ['PNG', () => Promise.resolve(page)],
    ['JPEG', () => scan(page)],
    ['BMP', () => bitmapOf(page)],
  ])('when it is half of a %s file', async (_, make) => {
    const whole = await make();
    await expect(readFile('scan', whole.subarray(0, whole.length / 2))).rejects.toMatchObject({ code: 'corrupt' });
  });
});
