// Holds what every reader gives for the examples and for the documents in fixtures/. `npm run golden` renews expected/.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { contentOf, type Extraction } from '../../core/extraction.ts';
import { packageFile } from '../../core/package-files.ts';
import type { Box } from '../../core/page-model.ts';
import { extract } from '../../formats/extract.ts';
import { detectFormat } from '../../formats/file-type.ts';
import { FILE_TYPES } from '../../formats/index.ts';
import { readContext } from '../support/read-context.ts';

const EXPECTED = packageFile('test/golden/expected');
const DOCUMENTS = ['examples', 'test/golden/fixtures']
  .flatMap((folder) => readdirSync(packageFile(folder)).map((name) => packageFile(`${folder}/${name}`)))
  .map((path) => [basename(path), readFileSync(path)] as const);

/** A line for each block and cell, so that a diff shows what has changed. */
function structureOf({ fileType, properties, issues, pages, tables }: Extraction) {
  // The last digits of what OCR measures differ between processors. test/formats/boxes.test.ts holds a scan's boxes.
  const isScanned = pages.some(({ method }) => method === 'ocr');
  const line = ({ box, ...item }: { box?: Box }, ...hidden: string[]) =>
    JSON.stringify({ ...item, box: isScanned ? undefined : box }, (key, value: unknown) =>
      ['confidence', ...hidden].includes(key) ? undefined : value,
    );
  const lines = [
    line({ fileType, properties, issues: issues.map(({ code }) => code) } as object),
    ...pages.flatMap((page) => [
      `page ${line(page as object, 'text', 'blocks', 'words')}`,
      ...page.blocks.map((block) => `  ${line(block)}`),
    ]),
    ...tables.flatMap((table) => [`table ${line(table, 'cells')}`, ...table.cells.map((cell) => `  ${line(cell)}`)]),
  ];
  return `${lines.join('\n')}\n`;
}

test.each(DOCUMENTS)('%s', async (name, bytes) => {
  const extraction = await extract(bytes, name, readContext());
  await expect.soft(contentOf(extraction.pages)).toMatchFileSnapshot(join(EXPECTED, `${name}.md`));
  await expect.soft(structureOf(extraction)).toMatchFileSnapshot(join(EXPECTED, `${name}.blocks`));
});

test('every format has a document, and every expected file too', async () => {
  const types = await Promise.all(DOCUMENTS.map(async ([name, bytes]) => (await detectFormat(bytes, name)).type));
  expect(new Set(types)).toEqual(new Set(FILE_TYPES));
  const names = DOCUMENTS.flatMap(([name]) => [`${name}.md`, `${name}.blocks`]);
  expect(readdirSync(EXPECTED).filter((name) => !names.includes(name))).toEqual([]);
});
