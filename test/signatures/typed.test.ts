import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { toGrey, withPixels } from '../../core/grey-image.ts';
import { hasSignature } from '../../core/signature-report.ts';
import { recogniseSignatures } from '../../signatures/recognise-signatures.ts';
import { mayShowTypedMark } from '../../signatures/typed/scanned-marks.ts';
import { SLASH_SEARCH_PIXELS, slashPairsOf } from '../../signatures/typed/slashes.ts';
import { docx, filesOf, para, zip } from '../formats/office/build.ts';
import { makePdf, scanOf, type Sheet } from '../formats/pdf/make-pdf.ts';
import { readContext } from '../support/read-context.ts';
import { letter, near } from './pages.ts';
import { reportOf } from './recognise.ts';

const LINE = '_'.repeat(24);
const ofText = (text: string) => reportOf(Buffer.from(`The parties agree.\n\n${text}\n`));

test.each<[string, ...(string | null)[]]>([
  ['/s/ Ada Marsh', 'Ada Marsh'],
  ['By:/s/Ada B. Marsh Name: Ada Marsh', 'Ada B. Marsh'],
  ['By: /S/ ADA MARSH, JR., President', 'ADA MARSH, JR.'],
  ['By: ___/s/ Zoë van der Berg___', 'Zoë van der Berg'],
  ['Date: 5/12/09 /s/ Ada Marsh /s/ Ben Oduya', 'Ada Marsh', 'Ben Oduya'],
  ['/ s / Ada Marsh Ada Marsh', 'Ada Marsh'],
  ['s/ Ada Marsh', 'Ada Marsh'],
  ['/s/ de la Cruz', 'de la Cruz'],
  ['Respectfully submitted /s/ Ada Marsh', 'Ada Marsh'],
  ['Very truly yours /s/ Ada Marsh', 'Ada Marsh'],
  ['//s// Ada Marsh', 'Ada Marsh'],
  ['/s/ Ada Marsh on behalf of Ben Oduya', 'Ada Marsh'],
  ['Signature: /Ada Marsh/', 'Ada Marsh'],
  ['Sd/-\n(Ravi Menon)', 'Ravi Menon'],
  ['gez. Jörg Müller', 'Jörg Müller'],
  ['/s/\nAda Marsh', 'Ada Marsh'],
  ['By: /s/ [ILLEGIBLE]', null],
  [`/s/ Ada Marsh\n${LINE}\nSignature`, 'Ada Marsh'],
  [`Signature: /s/ Ada Marsh ${LINE}`, 'Ada Marsh'],
])('%j signs a text', async (text, ...names) => {
  const report = await ofText(text);
  expect(report).toMatchObject({ verdict: 'signed', typed: names.map((name) => ({ name, page: 1 })) });
  expect(hasSignature(report)).toBe(true);
});

test.each([
  'A signature in the form "/s/ Ada Marsh" is binding.',
  'Sign by typing /s/ Ada Marsh in the block.',
  'The filer must write /s/ Ada Marsh.',
  'An electronic signature is shown, for example, as\n/s/ Ada Marsh',
  '/s/ Ada Marsh means that she has signed.',
  'Example: /s/ Ada Marsh',
  'By: /s/ Your Name',
  'By: /s/ [Name]',
  `By: /s/ ${LINE}`,
  'See https://example.com/s/Ada Marsh',
  'Intel, M/S Santa Clara',
  'sed s/Ada Marsh/Ben Oduya/ names.txt',
  'The Buyer /Joint Buyer/ Seller',
])('%j is no signature', async (text) => {
  expect(await ofText(text)).toEqual({ verdict: 'unsigned', handwritten: [], digital: [], emptyFields: [] });
});

describe.each([
  ['a text', (lines: string[]) => Buffer.from(lines.join('\n'))],
  ['a Word file', (lines: string[]) => zip(filesOf(docx(lines.map((line) => para(line)).join(''))))],
  ['a PDF', (lines: string[]) => makePdf((sheet) => lines.forEach((line, at) => sheet.text(line, 70, 400 + 40 * at)))],
])('in %s', (_, make) => {
  test('a blank line beside a typed signature makes it partly signed', async () => {
    const typed = [{ name: 'Ada Marsh', page: 1 }];
    expect(await reportOf(await make(['By: /s/ Ada Marsh', `Date: ${LINE}`]))).toMatchObject({
      verdict: 'signed',
      typed,
    });
    expect(await reportOf(await make(['By: /s/ Ada Marsh', `By: ${LINE}`]))).toMatchObject({
      verdict: 'partly-signed',
      typed,
      blankLines: [{ caption: 'By' }],
    });
  });
});

describe('the box', async () => {
  const signedPage = (sheet: Sheet) => letter(sheet).text('By: /s/ Helen Abara', 70, 400);
  const scan = await scanOf(signedPage);
  const typedOn = (page: number) => [{ name: 'Helen Abara', page, box: near([0.148, 0.488, 0.277, 0.504], 0.01) }];

  test('is given in a PDF', async () => {
    expect((await reportOf(await makePdf(letter, signedPage))).typed).toEqual(typedOn(2));
  });

  test('is given in a scan', async () => {
    expect((await reportOf(await sharp(scan).jpeg().toBuffer())).typed).toEqual(typedOn(1));
    expect((await reportOf(await makePdf(letter, (sheet) => sheet.picture(scan)))).typed).toEqual(typedOn(2));
  });

  test('comes from the stored pages where there are some, and the scan is not read again', async () => {
    const blocks = [{ kind: 'paragraph' as const, text: '/s/ Stored Signer' }];
    const storedPages = [{ number: 1, text: '', method: 'ocr' as const, blocks, words: [] }];
    const { report } = await recogniseSignatures(scan, 'scan.png', { ...readContext(), signatures: {}, storedPages });
    expect(report.typed).toEqual([{ name: 'Stored Signer', page: 1 }]);
  });
});

test('a mark in small print is found on a scan', async () => {
  const scan = await scanOf((sheet) => letter(sheet).text('By: /s/ Helen Abara', 70, 400, { size: 5 }));
  expect(await reportOf(scan)).toMatchObject({ verdict: 'signed', typed: [{ name: 'Helen Abara' }] });
});

test('a signature block on a scan is worth reading with the mark, and not without it', async () => {
  const isWorthReading = async (line: string) => {
    const scan = await scanOf((sheet) => sheet.text('Yours sincerely,', 70, 370).text(line, 70, 400));
    const grey = await toGrey(sharp(scan).removeAlpha());
    const image = await withPixels(grey, SLASH_SEARCH_PIXELS);
    const context = { ...readContext(), signatures: {} };
    return [slashPairsOf(image).length, await mayShowTypedMark(() => grey, context)];
  };
  expect(await isWorthReading('By: /s/ Helen Abara')).toEqual([1, true]);
  expect(await isWorthReading('By: Helen Abara')).toEqual([0, false]);
  expect(await isWorthReading('Our reference: /e/ 2041')).toEqual([1, false]);
});
