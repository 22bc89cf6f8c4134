import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { extract } from '../../../formats/extract.ts';
import { findLanguages } from '../../../ocr/languages/installed.ts';
import { temporaryFolder } from '../../support/folders.ts';
import { readContext } from '../../support/read-context.ts';
import { readFile } from '../read-file.ts';
import { print, scan } from './scans.ts';

const FRENCH = 'Le propriétaire a reçu la clé du dépôt en février, et la société réglera les frais dès cet été.';
const GERMAN = 'Die Mieter müssen die Schlüssel für alle Räume spätestens im März in der Hauptstraße zurückgeben.';
const SPANISH = 'La compañía pagará el depósito después de la inspección, según el artículo que firmó el dueño.';

describe('with no setting, accents are kept', () => {
  test.each([
    ['fr', FRENCH],
    ['de', GERMAN],
    ['es', SPANISH],
    ['en', 'The lease for the office was signed on Monday by Jürgen Müller, who spoke for all of the tenants.'],
  ])('in %s', async (language, text) => {
    const { content, codes, properties } = await readFile('scan.jpg', await scan(await print(text), { skew: 1 }));
    expect({ content, codes, language: properties.language?.code }).toEqual({ content: text, codes: [], language });
  });

  test('on a page in three languages', async () => {
    const text = [GERMAN, FRENCH, SPANISH].join('\n\n');
    const { content } = await readFile('scan.jpg', await scan(await print(text, { paper: [340, 200] })));
    expect(content).toBe(text);
  });
});

describe('an added language', () => {
  const german = gunzipSync(
    readFileSync(findLanguages(readContext().settings).find(({ code }) => code === 'deu')!.file),
  );

  async function readWith(data: Buffer | undefined) {
    const modelsDir = temporaryFolder();
    mkdirSync(join(modelsDir, 'tessdata'));
    if (data) writeFileSync(join(modelsDir, 'tessdata', 'deu_own.traineddata'), data);
    const ocr = { enable: true, languages: ['eng', 'deu_own'] };
    return extract(await print(GERMAN), 'scan.png', readContext({ modelsDir, ocr }));
  }

  test('is read from the models folder', async () => {
    expect((await readWith(german)).pages[0]!.text).toBe(GERMAN);
  });

  test('without a file names the command that fetches it', async () => {
    await expect(readWith(undefined)).rejects.toThrow(/no OCR data .*docai models pull ocr-deu_own/);
  });

  test('with half a file says so', async () => {
    await expect(readWith(german.subarray(0, german.length / 2))).rejects.toThrow(
      /deu_own.traineddata cannot be used .* ends too early/,
    );
  });
});
