import { describe, expect, test } from 'vitest';
import { autographPng } from '../../scripts/examples/signing/autograph.ts';
import {
  cell,
  docx,
  filesOf,
  frame,
  para,
  part,
  pptx,
  run,
  shape,
  sheet,
  slide,
  table,
  wordDrawing,
  xlsx,
  zip,
  type Part,
} from '../formats/office/build.ts';
import { scanOf } from '../formats/pdf/make-pdf.ts';
import { letter, near, signedLetter } from './pages.ts';
import { recognise, reportOf } from './recognise.ts';

const image = (content: Buffer | string, name = 'media/image1.png') => ({ image: { name, type: 'image', content } });
const autograph = image(await autographPng(6));
const BLIP = '<a:blip r:embed="image"/>';
const SIGNATURE = wordDrawing(`<pic:blipFill>${BLIP}</pic:blipFill>`, [2, 0.56]);
const WHOLE = near([0, 0, 1, 1], 0.15);
const file = (main: Part) => zip(filesOf(main));

describe('in Word', () => {
  test('a pasted signature is found, on the page that the breaks give', async () => {
    const body =
      para('Terms') +
      para('<w:r><w:br w:type="page"/></w:r>') +
      para('<w:r><w:lastRenderedPageBreak/></w:r>' + SIGNATURE);
    expect(await reportOf(file(docx(body, autograph)))).toMatchObject({
      verdict: 'signed',
      handwritten: [{ page: 2, picture: 'media/image1.png', box: WHOLE }],
    });
  });

  test('a deleted one is not', async () => {
    expect((await reportOf(file(docx(para(`<w:del>${SIGNATURE}</w:del>`), autograph)))).verdict).toBe('unsigned');
  });

  test('only what a cropped picture shows counts', async () => {
    const page = image(await scanOf(signedLetter));
    const cropped = (sides: string, size: [number, number]) =>
      file(docx(para(wordDrawing(`<pic:blipFill>${BLIP}<a:srcRect ${sides}/></pic:blipFill>`, size)), page));
    expect((await reportOf(cropped('l="11000" t="44500" r="62500" b="49000"', [2.2, 0.7]))).handwritten).toMatchObject([
      { box: near([0, 0, 1, 1], 0.22) },
    ]);
    expect((await reportOf(cropped('b="60000"', [6, 3.2]))).verdict).toBe('unsigned');
  });

  test('ink is found by the picture stored beside it', async () => {
    const ink = `<mc:AlternateContent><mc:Choice Requires="wpi"><w:r><w:drawing><wps:contentPart/></w:drawing></w:r></mc:Choice><mc:Fallback>${SIGNATURE}</mc:Fallback></mc:AlternateContent>`;
    expect((await reportOf(file(docx(para(ink), autograph)))).verdict).toBe('signed');
  });

  test('a vector picture is named as unchecked', async () => {
    expect(await recognise(file(docx(para(SIGNATURE), image('EMF', 'media/image1.emf'))))).toMatchObject({
      report: { verdict: 'unchecked' },
      issues: [{ code: 'unchecked-page', message: expect.stringContaining('image1.emf') }],
    });
  });

  const LINE = '_'.repeat(25);
  const TAB = '<w:r><w:tab/></w:r>';
  const floating = (inches: number) =>
    SIGNATURE.replaceAll('wp:inline', 'wp:anchor').replace(
      '<wp:extent',
      `<wp:positionH><wp:posOffset>${inches * 914_400}</wp:posOffset></wp:positionH>$&`,
    );
  const sideBySide = para(run(LINE) + TAB + run(LINE)) + para(run('Landlord') + TAB + run('Tenant'));
  test.each([
    ['one under the other', para(SIGNATURE) + para(LINE) + para('Landlord') + para(LINE) + para('Tenant'), ['Tenant']],
    [
      'after labels',
      para(run('Signature: ') + SIGNATURE) + para(`Witness signature: ${LINE}   Date: ${LINE}`),
      ['Witness signature'],
    ],
    ['side by side, signed on the right', para(floating(3.5)) + sideBySide, ['Landlord']],
    ['side by side, both signed', para(floating(0) + floating(3.5)) + sideBySide, []],
    [
      'in a table',
      table([cell(para(SIGNATURE) + para(LINE)), cell(para('') + para(LINE))], [cell('Buyer'), cell('Seller')]),
      ['Seller'],
    ],
    [
      'as an underlined tab',
      para(SIGNATURE) + para(run('By:') + '<w:r><w:rPr><w:u w:val="single"/></w:rPr><w:tab/></w:r>').repeat(2),
      ['By'],
    ],
    [
      'above the headings of a table',
      para(SIGNATURE) +
        para('Orders') +
        '<w:p><w:pPr><w:pBdr><w:bottom w:val="single"/></w:pBdr></w:pPr></w:p>' +
        table([cell('Customer'), cell('Amount')], [cell('Acme'), cell('120')]),
      [],
    ],
    ['for other things', para(SIGNATURE) + para(`Name: ${LINE}`) + para(`Date of signature: ${LINE}`), []],
  ])('blank lines: %s', async (_, body, captions) => {
    const { verdict, blankLines = [] } = await reportOf(file(docx(body, autograph)));
    expect(blankLines).toEqual(captions.map((caption) => ({ caption, page: 1 })));
    expect(verdict).toBe(captions.length > 0 ? 'partly-signed' : 'signed');
  });
});

test('in a workbook it is found on its sheet', async () => {
  const picture = `<xdr:pic><xdr:blipFill>${BLIP}</xdr:blipFill><xdr:spPr><a:xfrm>${frame([0, 0, 2, 0.56])}</a:xfrm></xdr:spPr></xdr:pic>`;
  const drawing = part(
    'xl/drawings/drawing1.xml',
    'drawing',
    'xdr:wsDr',
    `<xdr:oneCellAnchor>${picture}</xdr:oneCellAnchor>`,
    autograph,
  );
  const workbook = xlsx({ Fees: sheet([['Fee']]), Approval: sheet([], '', { drawing }, 2) });
  expect((await reportOf(file(workbook))).handwritten).toMatchObject([
    { page: 2, picture: 'media/image1.png', box: WHOLE },
  ]);
});

describe('on a slide', () => {
  const picture = (place: Parameters<typeof frame>[0], attributes = '') =>
    `<p:pic><p:blipFill>${BLIP}</p:blipFill><p:spPr><a:xfrm ${attributes}>${frame(place)}</a:xfrm></p:spPr></p:pic>`;

  test('the box refers to the slide, also in a group', async () => {
    const group = `<p:grpSp><p:grpSpPr><a:xfrm>${frame([5, 6, 2, 0.6])}${frame([0, 0, 1, 1], 'chOff', 'chExt')}</a:xfrm></p:grpSpPr>${picture([0, 0, 1, 1])}</p:grpSp>`;
    const { handwritten } = await reportOf(file(pptx([slide(shape('Terms')), slide(group, autograph, 2)])));
    expect(handwritten).toEqual([{ page: 2, box: near([0.5, 0.8, 0.7, 0.88]), score: expect.any(Number) }]);
  });

  test('the box turns with the picture', async () => {
    const deck = pptx([slide(picture([0, 0, 10, 7.5], 'rot="10800000"'), image(await scanOf(signedLetter)))]);
    expect((await reportOf(file(deck))).handwritten).toMatchObject([{ box: near([0.633, 0.498, 0.883, 0.55]) }]);
  });

  test('a damaged slide is named, and the others are checked', async () => {
    const slides = [
      { ...slide(''), content: '<p:sld' },
      slide(picture([0, 0, 5.6, 7.5]), image(await scanOf(letter)), 2),
    ];
    expect(await recognise(file(pptx(slides)))).toMatchObject({
      report: { verdict: 'unchecked' },
      issues: [{ code: 'unchecked-page', page: 1 }],
    });
  });
});
