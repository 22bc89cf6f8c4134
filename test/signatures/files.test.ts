import { readFile } from 'node:fs/promises';
import { PDFName, type PDFDocument } from '@cantoo/pdf-lib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { hasSignature, UNCHECKED } from '../../core/signature-report.ts';
import { addBlankSignature, addSignatureField, fillSignature } from '../../scripts/examples/signing/sign-pdf.ts';
import { MAX_SIGNATURES } from '../../signatures/findings.ts';
import { canBeJudged } from '../../signatures/recognise-signatures.ts';
import { CLAIMED_TIME, plainPdf, recognise, reportOf, signed, signedBy } from './pdfs.ts';

const UNSIGNED = { ...UNCHECKED, verdict: 'unsigned' };
const example = (name: string) => readFile(packageFile(`examples/${name}`));
const addTenantField = (document: PDFDocument) =>
  addSignatureField(document, { name: 'Tenant', page: 2, rect: [40, 80, 200, 160] });

test('the example contract is signed by both parties', async () => {
  expect(await reportOf(await example('signed-contract.pdf'))).toMatchObject({
    verdict: 'signed',
    digital: [
      { signer: 'Maren Okafor', intact: true, page: 1 },
      { signer: 'Tomas Lindqvist', intact: true, coversWholeFile: true, page: 1 },
    ],
  });
});

describe('a file with no signature is unsigned', () => {
  test.each([
    'invoice.pdf',
    'receipt.png',
    'memo.docx',
    'budget.xlsx',
    'quarterly-review.pptx',
    'purchase-order.xml',
    'email.txt',
  ])('%s', async (name) => {
    expect(await recognise(await example(name))).toEqual({ report: UNSIGNED, issues: [] });
  });

  test('a text about signatures', async () => {
    const text = 'Notes: a file starts with %PDF-1.7, and a /Sig dictionary has a /ByteRange.';
    expect(await recognise(Buffer.from(text))).toEqual({ report: UNSIGNED, issues: [] });
  });
});

test('a format is judged only if it is searched or cannot be signed, so a new one is never unsigned by omission', () => {
  expect([canBeJudged({ type: 'EML' }), canBeJudged({ type: 'INI', cannotBeSigned: true })]).toEqual([false, true]);
});

test('a mail, whose S/MIME signature is not sought, is unchecked unless it has a typed one', async () => {
  const mail = (text: string) =>
    Buffer.from(
      `From: a@example.com\r\nTo: b@example.com\r\nSubject: Lease\r\nMIME-Version: 1.0\r\nContent-Type: text/plain\r\n\r\n${text}\r\n`,
    );
  expect((await reportOf(mail('Agreed.'))).verdict).toBe('unchecked');
  expect((await reportOf(mail('/s/ Ada Marsh'))).verdict).toBe('signed');
});

test('a file that is refused is unchecked', async () => {
  expect(await recognise(Buffer.alloc(0))).toEqual({ report: UNCHECKED, issues: [] });
});

describe('an empty field', () => {
  const emptyFields = [{ name: 'Tenant', page: 2 }];

  test.each([false, true])('is listed and is no signature (in an object stream: %s)', async (packed) => {
    const report = await reportOf(await plainPdf({ change: addTenantField, packed }));
    expect(report).toEqual({ ...UNSIGNED, emptyFields });
    expect(hasSignature(report)).toBe(false);
  });

  test('beside a signature makes the file partly signed', async () => {
    const pdf = await signed({}, await plainPdf({ change: addTenantField }));
    expect(await reportOf(pdf)).toMatchObject({ verdict: 'partly-signed', emptyFields });
  });

  test('is found after a merge dropped the form', async () => {
    function change(document: PDFDocument) {
      addTenantField(document);
      document.catalog.delete(PDFName.of('AcroForm'));
    }
    expect((await reportOf(await plainPdf({ change }))).emptyFields).toEqual(emptyFields);
  });

  test('is found in a file with only an owner password', async () => {
    function change(document: PDFDocument) {
      addTenantField(document);
      document.encrypt({ ownerPassword: 'owner', userPassword: '' });
    }
    expect((await reportOf(await plainPdf({ change, packed: true }))).emptyFields).toEqual(emptyFields);
  });

  test('behind a password is named as unread', async () => {
    function change(document: PDFDocument) {
      addTenantField(document);
      document.encrypt({ ownerPassword: 'owner', userPassword: 'user' });
    }
    expect(await recognise(await plainPdf({ change }))).toMatchObject({
      report: UNCHECKED,
      issues: [{ code: 'unread-signature' }, { code: 'unchecked-page' }],
    });
  });
});

test.each([
  [0, [0.1, 0.8, 0.5, 0.9]],
  [90, [0.1, 0.1, 0.2, 0.5]],
  [180, [0.5, 0.1, 0.9, 0.2]],
  [270, [0.8, 0.5, 0.9, 0.9]],
])('the box is where a viewer shows it on a page turned by %i degrees', async (rotation, box) => {
  const pdf = await signed(
    { field: { name: 'Buyer', page: 2, rect: [40, 80, 200, 160] } },
    await plainPdf({ rotation }),
  );
  expect((await reportOf(pdf)).digital).toMatchObject([{ page: 2, box }]);
});

test.each([
  { lock: 'only an owner password', userPassword: '', issues: [] },
  { lock: 'a password', userPassword: 'user', issues: [{ code: 'unread-signature' }, { code: 'unchecked-page' }] },
])('a signature verifies in a file with $lock', async ({ userPassword, issues }) => {
  const signing = { field: { name: 'Bank' }, time: new Date(CLAIMED_TIME), sign: signedBy() };
  function change(document: PDFDocument) {
    addBlankSignature(document, signing);
    document.encrypt({ ownerPassword: 'owner', userPassword });
  }
  expect(await recognise(await fillSignature(await plainPdf({ change }), signing))).toMatchObject({
    report: { verdict: 'signed', digital: [{ signer: 'Ada Marsh', intact: true, coversWholeFile: true }] },
    issues,
  });
});

describe('damage', async () => {
  const pdf = await signed();

  test('a file cut short keeps its signature, which is invalid', async () => {
    expect(await reportOf(pdf.subarray(0, -40))).toMatchObject({
      verdict: 'invalid',
      digital: [{ signer: 'Ada Marsh' }],
    });
  });

  test('a signature is found in a file whose page tree is lost', async () => {
    const broken = Buffer.from(pdf.toString('latin1').replaceAll('/Pages', '/Pagez'), 'latin1');
    expect(await recognise(broken)).toMatchObject({
      report: { verdict: 'invalid', digital: [{ signer: 'Ada Marsh' }] },
      issues: [{ code: 'unread-signature' }, { code: 'unchecked-page' }],
    });
  });

  test('too many signatures are named as unread', async () => {
    function change(document: PDFDocument) {
      for (let index = 0; index <= MAX_SIGNATURES; index++) {
        const value = document.context.register(document.context.obj({ ByteRange: [0, 1] }));
        addSignatureField(document, { name: `Signer ${index}` }, value);
      }
    }
    expect((await recognise(await plainPdf({ change }))).issues).toEqual([
      { code: 'unread-signature', message: expect.stringContaining(`more than ${MAX_SIGNATURES}`) },
    ]);
  });

  test('no change to a signed byte throws or leaves the file signed', async () => {
    const valueStart = pdf.indexOf('/Contents <') + '/Contents '.length;
    const valueLength = pdf.indexOf('>', valueStart) + 1 - valueStart;
    const place = fc.nat(pdf.length - valueLength - 1).map((at) => (at < valueStart ? at : at + valueLength));
    const property = fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, flip) => {
      const damaged = Buffer.from(pdf);
      damaged[at]! ^= flip;
      expect((await reportOf(damaged)).verdict).not.toMatch(/^(?:partly-)?signed/);
    });
    await fc.assert(property, { seed: 5, numRuns: 200 });
  });
});
