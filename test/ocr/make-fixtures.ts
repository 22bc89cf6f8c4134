// Makes the pictures of scripts for which PDFium has no fonts. Usage: tsx test/ocr/make-fixtures.ts
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import { typeset } from '../../bench/ocr/typeset.ts';
import { FIXTURES } from './fixtures.ts';

for (const [name, { text, font }] of Object.entries(FIXTURES)) {
  const file = fileURLToPath(new URL(`fixtures/${name}.png`, import.meta.url));
  await sharp(await typeset(text, font, 12, 200))
    .png({ palette: true, colours: 16 })
    .toFile(file);
}
