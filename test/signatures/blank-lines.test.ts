import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { signatureCaption } from '../../signatures/lines/captions.ts';
import { clearRulesOf } from '../../signatures/lines/clear-rules.ts';
import { HEIGHT, makePdf, scanOf, type Sheet } from '../formats/pdf/make-pdf.ts';
import { letter, near, signAt, signedLetter } from './pages.ts';
import { signed } from './pdfs.ts';
import { reportOf } from './recognise.ts';

function ruled(sheet: Sheet, x: number, y: number, caption: string) {
  sheet.page.drawLine({ start: { x, y: HEIGHT - y }, end: { x: x + 190, y: HEIGHT - y }, thickness: 0.7 });
  return sheet.text(caption, x, y + 13);
}

const twoLines = (sheet: Sheet) => ruled(ruled(signedLetter(sheet), 70, 398, 'Landlord'), 330, 398, 'Tenant');

const PAGES: [string, (sheet: Sheet) => unknown, string[]][] = [
  ['a rule with its caption below', twoLines, ['Tenant']],
  ['both signed', (sheet) => signAt(twoLines(sheet), { x: 340, y: 362 }, 2), []],
  ['a name typed on the line', (sheet) => twoLines(sheet).text('/s/ Benjamin Ito, by his attorney Kim', 332, 395), []],
  [
    'underscores after a label',
    (sheet) => signedLetter(sheet).text(`Signature of witness: ${'_'.repeat(25)}`, 70, 480),
    ['Signature of witness'],
  ],
  [
    'dots above a German caption',
    (sheet) => signedLetter(sheet).text('.'.repeat(60), 70, 480).text('Ort, Datum, Unterschrift', 70, 495),
    ['Ort, Datum, Unterschrift'],
  ],
  [
    "a person's name beside a signed line",
    (sheet) => ruled(signedLetter(sheet), 330, 398, 'Tomas Lindqvist'),
    ['Tomas Lindqvist'],
  ],
  [
    'a caption with a second line close under it',
    (sheet) =>
      ruled(signedLetter(sheet), 330, 398, 'Signature of the paying party').text('Quay Holdings, by proxy', 330, 420.5),
    ['Signature of the paying party'],
  ],
  [
    'lines for a date and a name',
    (sheet) => ruled(signedLetter(sheet), 330, 398, 'Date').text(`Print name: ${'_'.repeat(25)}`, 70, 480),
    [],
  ],
  [
    'the headings of a table that has only level rules',
    (sheet) => {
      for (const y of [480, 500, 560])
        sheet.page.drawLine({ start: { x: 70, y: HEIGHT - y }, end: { x: 500, y: HEIGHT - y }, thickness: 0.7 });
      signedLetter(sheet).text('Customer', 72, 494).text('Signature', 250, 494).text('Amount', 420, 494);
      sheet.text('Acme', 72, 520).text('120.00', 420, 520);
    },
    [],
  ],
  [
    "a company's name under a rule across the page",
    (sheet) => {
      sheet.page.drawLine({ start: { x: 20, y: HEIGHT - 60 }, end: { x: 580, y: HEIGHT - 60 }, thickness: 0.7 });
      signedLetter(sheet).text('Northwind Traders', 22, 74);
    },
    [],
  ],
  [
    'a table',
    (sheet) =>
      signedLetter(sheet).table(
        [
          ['', ''],
          ['Signature', 'Tenant'],
        ],
        480,
      ),
    [],
  ],
];

describe.each([
  ['a PDF', makePdf],
  [
    'a scan',
    async (draw: (sheet: Sheet) => unknown) =>
      sharp(await scanOf(draw))
        .rotate(1.2, { background: 'white' })
        .jpeg()
        .toBuffer(),
  ],
])('in %s', (_, make) => {
  test.each(PAGES)('%s', async (_, draw, captions) => {
    const { verdict, blankLines = [] } = await reportOf(await make(draw));
    expect(blankLines.map(({ caption }) => caption)).toEqual(captions);
    expect(verdict).toBe(captions.length > 0 ? 'partly-signed' : 'signed');
  });
});

test('a rule with a ragged edge is one rule', () => {
  const [width, height] = [300, 60];
  const pixels = new Uint8Array(width * height).fill(255);
  for (let x = 20; x < 280; x++) for (const y of x === 60 ? [32] : x > 60 ? [30, 31] : [30]) pixels[y * width + x] = 0;
  expect(clearRulesOf({ pixels, width, height }, 100)).toMatchObject([{ x0: 20, x1: 279 }]);
});

test('a blank line is found on another page, with its box', async () => {
  const pdf = await makePdf(signedLetter, (sheet) => ruled(letter(sheet), 300, 400, 'Guarantor'));
  expect((await reportOf(pdf)).blankLines).toEqual([
    { caption: 'Guarantor', page: 2, box: near([0.5, 0.473, 0.817, 0.508], 0.005) },
  ]);
});

test('a visible digital signature takes the line that it stands on', async () => {
  const form = await makePdf((sheet) => ruled(ruled(letter(sheet), 70, 398, 'Landlord'), 330, 398, 'Tenant'));
  const pdf = await signed({ field: { name: 'First', rect: [330, 400, 520, 440] } }, form);
  expect(await reportOf(pdf)).toMatchObject({ verdict: 'partly-signed', blankLines: [{ caption: 'Landlord' }] });
});

test.each([
  [{ left: 'By:' }, 'By'],
  [{ below: '(Signature du locataire)' }, 'Signature du locataire'],
  [{ below: 'FIRMA DEL ARRENDADOR' }, 'FIRMA DEL ARRENDADOR'],
  [{ below: 'Name and signature' }, 'Name and signature'],
  [{ left: 'Date signed:' }, undefined],
  [{ left: 'Signed at' }, undefined],
  [{ left: 'Tenant:' }, undefined],
  [{ left: 'Date:', below: 'Signature' }, undefined],
  [{ below: 'Signature:' }, undefined],
  [{ below: 'SIGNATURE PAGE' }, undefined],
  [{ below: 'Please return signature page only to' }, undefined],
  [{ below: "termination of Employee's" }, undefined],
  [{ below: "Tenant's name" }, undefined],
  [{ left: 'This agreement, of which each party keeps a copy, was signed by' }, undefined],
])('the caption of %o is %s', (captions, caption) => {
  expect(signatureCaption(captions, false)).toBe(caption);
});

test.each([
  ['Tomas Lindqvist', 'Tomas Lindqvist'],
  ['T.LINDQVIST', 'T.LINDQVIST'],
  ['REF', undefined],
])('beside a signed line, the caption %s is %s', (below, caption) => {
  expect(signatureCaption({ below }, true)).toBe(caption);
});
