import { LiteParse } from '@llamaindex/liteparse';
import sharp from 'sharp';
import { Typesetter } from '../../../scripts/examples/typesetter.ts';

export interface Print {
  family?: 'sans' | 'serif' | 'mono';
  size?: number;
  /** In points. */
  paper?: [width: number, height: number];
  dpi?: number;
}

export interface Wear {
  /** Clockwise, in degrees. */
  skew?: number;
  blur?: number;
  /** The most that a pixel's grey is off by. */
  noise?: number;
  /** How much of its brightness the right edge loses. */
  shadow?: number;
}

/** A clean page as PNG. It is set in the fonts inside PDFium, so it is the same on every machine. */
export async function print(content: string | ((page: Typesetter) => void), options: Print = {}) {
  const { family = 'serif', size = 12, paper = [340, 130], dpi = 200 } = options;
  const page = await Typesetter.create({ title: '', author: '', date: new Date(0), family, size, paper, margin: 20 });
  if (typeof content === 'string') for (const paragraph of content.split('\n\n')) page.text(paragraph);
  else content(page);
  const [first, overflow] = await new LiteParse({ dpi, quiet: true }).screenshot(await page.save());
  if (overflow) throw new Error('The text does not fit on the paper.');
  return sharp(first!.imageBuffer).removeAlpha().toColourspace('b-w').png().toBuffer();
}

/** The page as a scanner gives it, as JPEG. */
export async function scan(page: Buffer, { skew = 0, blur = 0.5, noise = 12, shadow = 0 }: Wear = {}) {
  const { data, info } = await sharp(page)
    .rotate(skew, { background: 'white' })
    .blur(blur)
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true });
  let seed = 1;
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const worn = Uint8ClampedArray.from(data, (grey, at) => {
    const light = 1 - (shadow * (at % info.width)) / info.width;
    return (25 + 0.83 * grey) * light + noise * (random() - random());
  });
  return sharp(worn, { raw: info }).toColourspace('b-w').jpeg({ quality: 70 }).toBuffer();
}
