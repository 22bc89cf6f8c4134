import { chmodSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { extract } from '../../formats/extract.ts';
import { findLanguages } from '../../ocr/languages/installed.ts';
import { pullLanguage } from '../../ocr/languages/pull.ts';
import { print, scan } from '../formats/ocr/scans.ts';
import { readFile } from '../formats/read-file.ts';
import { temporaryFolder } from '../support/folders.ts';
import { readContext } from '../support/read-context.ts';
import { FIXTURES } from './fixtures.ts';

const FRENCH = 'Le propriétaire a reçu la clé du dépôt en février, et la société réglera les frais dès cet été.';
const GERMAN = 'Die Mieter müssen die Schlüssel für alle Räume spätestens im März in der Hauptstraße zurückgeben.';
const SPANISH = 'La compañía pagará el depósito después de la inspección, según el artículo que firmó el dueño.';

const pictureOf = (name: keyof typeof FIXTURES) => readFileSync(new URL(`fixtures/${name}.png`, import.meta.url));

describe('with no setting', () => {
  test.each([
    ['de', GERMAN],
    ['it', 'La società ha già spedito la merce, che arriverà in città lunedì perché il ponte è chiuso.'],
    ['pt', 'O inquilino não poderá fazer obras na habitação sem a autorização da administração.'],
    ['nl', 'De huurder levert bij beëindiging van de overeenkomst alle sleutels in bij de verhuurder.'],
    ['sv', 'Hyresgästen ska återlämna alla nycklar före månadens slut och städa lägenheten väl.'],
    ['en', 'The lease for the office was signed on Monday by Jürgen Müller, who spoke for all of the tenants.'],
  ])('accents are kept in %s', async (language, text) => {
    const { content, codes, properties } = await readFile('scan.jpg', await scan(await print(text), { skew: 1 }));
    expect({ content, codes, language: properties.language?.code }).toEqual({ content: text, codes: [], language });
  });

  test('a page in three languages keeps the accents of each', async () => {
    const text = [GERMAN, FRENCH, SPANISH].join('\n\n');
    expect((await readFile('scan.jpg', await scan(await print(text, { paper: [340, 200] })))).content).toBe(text);
  });

  test.each(['polish', 'russian', 'arabic', 'twoScripts'] as const)('%s is read exactly', async (name) => {
    expect(await readFile('scan.png', pictureOf(name))).toMatchObject({ content: FIXTURES[name].text, codes: [] });
  });

  test('Chinese has no spaces, also where a line breaks', async () => {
    const { content, codes } = await readFile('scan.png', pictureOf('chinese'));
    expect(content).toMatch(/^承租人应当在每月第一天支付租金\S+不得将房屋转租\S+本合同自双方签字之日起生效。$/);
    expect(codes).toEqual([]);
  });
});

describe('a page in a language that is missing names the command', () => {
  test.each([
    ['turkish', 'tur'],
    ['greek', 'ell'],
    ['hebrew', 'heb'],
  ] as const)('%s', async (name, code) => {
    const { issues } = await readFile('scan.png', pictureOf(name));
    expect(issues).toMatchObject([
      { code: 'missing-language', message: expect.stringContaining(`"docai models pull ocr-${code}"`) },
    ]);
  });
});

describe('an added language', () => {
  const packed = findLanguages(readContext().settings).find(({ code }) => code === 'deu')!.file;
  const german = gunzipSync(readFileSync(packed));
  afterEach(() => vi.unstubAllEnvs());

  async function readWith(data: Buffer | undefined, languages = ['eng', 'deu_own']) {
    const modelsDir = temporaryFolder();
    mkdirSync(join(modelsDir, 'tessdata'));
    if (data) writeFileSync(join(modelsDir, 'tessdata', 'deu_own.traineddata'), data);
    return extract(await print(GERMAN), 'scan.png', readContext({ modelsDir, ocr: { enable: true, languages } }));
  }

  /** Puts a script in the place of npm, so that the test needs no registry. */
  function useNpm(script: string) {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'npm'), `#!/bin/sh\n${script}\n`);
    chmodSync(join(folder, 'npm'), 0o755);
    vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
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

  test('is used with no setting once it is pulled', async () => {
    const file = 'node_modules/@tesseract.js-data/ltz/4.0.0_best_int/ltz.traineddata.gz';
    useNpm(`[ "$2" = @tesseract.js-data/ltz@1.0.0 ] && mkdir -p ${dirname(file)} && cp '${packed}' ${file}`);
    const modelsDir = temporaryFolder();
    const pulled = await pullLanguage('ltz', modelsDir);
    expect(readFileSync(pulled).equals(german)).toBe(true);
    expect(findLanguages(readContext({ modelsDir }).settings).at(-1)).toMatchObject({
      code: 'ltz',
      script: 'Latn',
      file: pulled,
    });
  });

  test('that cannot be pulled says why, and not what npm printed', async () => {
    useNpm('echo "npm error code E404\nnpm error GET https://ada:secret@registry.example/" >&2; exit 1');
    await expect(pullLanguage('xyz', temporaryFolder())).rejects.toThrow(
      /^npm has no package @tesseract.js-data.xyz\. Check(?!.*secret)/,
    );
    await expect(pullLanguage('../eng', temporaryFolder())).rejects.toThrow(/named by Tesseract's code/);
  });
});
