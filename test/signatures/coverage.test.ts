import { degrees, PDFString, type PDFDocument } from '@cantoo/pdf-lib';
import { describe, expect, test } from 'vitest';
import { createIdentity } from '../../scripts/examples/signing/identity.ts';
import { appendRevision, type Signing } from '../../scripts/examples/signing/sign-pdf.ts';
import { overwritten, plainPdf, reportOf, signed, signedBy } from './pdfs.ts';

const seller = { field: { name: 'Seller' }, sign: signedBy(await createIdentity('Ben Oduya', 'ecdsa')) };
const once = await signed();

describe('two signatures', () => {
  test('are both intact, and the last covers the file', async () => {
    expect(await reportOf(await signed(seller, once))).toMatchObject({
      verdict: 'signed',
      digital: [
        { signer: 'Ada Marsh', intact: true, coversWholeFile: false, laterChanges: 'signatures' },
        { signer: 'Ben Oduya', intact: true, coversWholeFile: true },
      ],
    });
  });

  test('are invalid if only the second is broken', async () => {
    const twice = await signed({ ...seller, entries: '/Reason (Agreed)' }, once);
    expect(await reportOf(overwritten(twice, 'Agreed', 'Denied'))).toMatchObject({
      verdict: 'invalid',
      digital: [{ intact: true }, { intact: false }],
    });
  });

  test('need review if the text changed between them', async () => {
    const edited = await appendRevision(once, (document) => document.getPage(0).drawText('The fee is $900.'));
    expect(await reportOf(await signed(seller, edited))).toMatchObject({
      verdict: 'review',
      digital: [{ laterChanges: 'pages' }, { coversWholeFile: true }],
    });
  });

  test("stay signed if the second signer's tool only wraps the page's content", async () => {
    const wrapped = await appendRevision(once, (document) => document.getPage(0).node.normalize());
    expect(await reportOf(await signed(seller, wrapped))).toMatchObject({
      verdict: 'signed',
      digital: [{ laterChanges: 'signatures' }, { coversWholeFile: true }],
    });
  });
});

describe('a revision appended after signing', () => {
  function addComment(document: PDFDocument) {
    const comment = { Subtype: 'FreeText', Rect: [40, 690, 300, 730], Contents: PDFString.of('The fee is $900.') };
    document.getPage(0).node.addAnnot(document.context.register(document.context.obj(comment)));
  }

  test.each<[string, (document: PDFDocument) => void, string]>([
    ['draws text', (document) => document.getPage(0).drawText('The fee is $900.'), 'pages'],
    ['covers text', (document) => document.getPage(0).drawRectangle({ width: 400, height: 800 }), 'pages'],
    ['adds a page', (document) => document.addPage(), 'pages'],
    ['removes a page', (document) => document.removePage(1), 'pages'],
    ['crops a page', (document) => document.getPage(0).setCropBox(0, 0, 400, 600), 'pages'],
    ['turns a page', (document) => document.getPage(1).setRotation(degrees(90)), 'pages'],
    ['adds a comment', addComment, 'annotations'],
  ])('that %s needs review', async (_, change, laterChanges) => {
    expect(await reportOf(await appendRevision(once, change))).toMatchObject({
      verdict: 'review',
      digital: [{ intact: true, coversWholeFile: false, laterChanges }],
    });
  });

  test('that changes a value in a form needs review', async () => {
    const form = await plainPdf({
      change(document) {
        const fee = document.getForm().createTextField('Fee');
        fee.setText('100');
        fee.addToPage(document.getPage(0));
      },
    });
    const changed = await appendRevision(await signed({}, form), (document) =>
      document.getForm().getTextField('Fee').setText('900'),
    );
    expect(await reportOf(changed)).toMatchObject({ verdict: 'review', digital: [{ laterChanges: 'annotations' }] });
  });

  test('that shows nothing leaves the file signed, though not covered', async () => {
    expect(await reportOf(Buffer.concat([once, Buffer.from('\r\n')]))).toMatchObject({
      verdict: 'signed',
      digital: [{ coversWholeFile: false, laterChanges: 'signatures' }],
    });
  });
});

test.each<[string, Signing['byteRange']]>([
  ['the start of the file', ([, length, resume, rest]) => [20, length - 20, resume, rest]],
  ['bytes before the value', ([, length, resume, rest]) => [0, length - 200, resume, rest]],
  ['bytes after the value', ([, length, resume, rest]) => [0, length, resume + 30, rest - 30]],
  ['a second stretch', ([, length, resume, rest]) => [0, 50, 90, length - 90, resume, rest]],
  ['all that follows the value', ([, length]) => [0, length]],
])('a byte range that leaves out %s verifies, but does not cover the file', async (_, byteRange) => {
  expect(await reportOf(await signed({ byteRange }))).toMatchObject({
    verdict: 'review',
    digital: [{ intact: true, coversWholeFile: false, problem: expect.stringContaining('leaves out more') }],
  });
});

test('a byte range that runs past the end does not cover the file', async () => {
  const pdf = await signed({ byteRange: ([, length, resume, rest]) => [0, length, resume, rest + 10] });
  expect(await reportOf(pdf)).toMatchObject({ verdict: 'review', digital: [{ coversWholeFile: false }] });
});
