import { execFileSync } from 'node:child_process';
import sharp from 'sharp';

const PACKAGES = 'fonts-liberation, fonts-noto-core and fonts-wqy-microhei';
/** In inches. */
const PAPER = { textWidth: 5, margin: 0.3 };

/** A paragraph in any script as a clean PNG, in a font of this machine. `size` is in points. */
export async function typeset(text: string, family: string, size: number, dpi: number): Promise<Buffer> {
  if (!execFileSync('fc-list', [family], { encoding: 'utf8' }))
    throw new Error(`The font ${family} is missing. Install Debian's ${PACKAGES}.`);
  const margin = Math.round(PAPER.margin * dpi);
  const ink = await sharp({
    text: { text, font: `${family} ${size}`, dpi, width: PAPER.textWidth * dpi, spacing: Math.round(dpi / 40) },
  })
    .png()
    .toBuffer();
  const paper = await sharp(ink)
    .extend({ top: margin, bottom: margin, left: margin, right: margin, background: 'black' })
    .toBuffer();
  return sharp(paper).removeAlpha().negate().toColourspace('b-w').png().toBuffer();
}
