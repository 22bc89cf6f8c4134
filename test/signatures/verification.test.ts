import { createHash, webcrypto } from 'node:crypto';
import { PDFDocument, PDFName } from '@cantoo/pdf-lib';
import { fromBER, OctetString } from 'asn1js';
import { Attribute, ContentInfo, SignedAndUnsignedAttributes } from 'pkijs';
import { describe, expect, test } from 'vitest';
import { hasSignature } from '../../core/signature-report.ts';
import { encodeCms, signContent } from '../../scripts/examples/signing/cms.ts';
import { createIdentity } from '../../scripts/examples/signing/identity.ts';
import { appendRevision } from '../../scripts/examples/signing/sign-pdf.ts';
import { CONTENT_CHANGED, VALUE_MISMATCH } from '../../signatures/findings.ts';
import {
  ada,
  authority,
  CLAIMED_TIME,
  DOCUMENT_TIMESTAMP,
  overwritten,
  recognise,
  reportOf,
  signed,
  signedBy,
  stamp,
  STAMPED_TIME,
  timestampToken,
} from './pdfs.ts';

const narrowed = (pdf: Buffer) => overwritten(pdf, '400 800', '300 800');

describe.each(['rsa', 'rsa-pss', 'ecdsa'] as const)('a signature with %s', async (kind) => {
  const identity = await createIdentity('Zoë Núñez', kind);
  const pdf = await signed({ sign: signedBy(identity) });

  test('is intact and covers the file', async () => {
    const signature = {
      kind: 'approval',
      signer: 'Zoë Núñez',
      issuer: 'Zoë Núñez',
      signedAt: CLAIMED_TIME,
      intact: true,
      coversWholeFile: true,
      field: 'Buyer',
      certificate: 'self-signed',
    };
    expect(await recognise(pdf)).toEqual({
      report: { verdict: 'signed', digital: [signature], handwritten: [], emptyFields: [] },
      issues: [],
    });
  });

  test('is invalid once a signed byte changes', async () => {
    expect(await reportOf(narrowed(pdf))).toMatchObject({
      verdict: 'invalid',
      digital: [{ signer: 'Zoë Núñez', intact: false, problem: CONTENT_CHANGED }],
    });
  });

  test("is invalid when made with a key that is not the certificate's", async () => {
    const { privateKey } = await createIdentity('Somebody Else', kind);
    expect(await reportOf(await signed({ sign: signedBy({ ...identity, privateKey }) }))).toMatchObject({
      verdict: 'invalid',
      digital: [{ intact: false, problem: VALUE_MISMATCH }],
    });
  });
});

describe.each([
  { form: 'PAdES', entries: '/SubFilter /ETSI.CAdES.detached', sign: signedBy() },
  {
    form: 'adbe.pkcs7.sha1',
    entries: '/SubFilter /adbe.pkcs7.sha1',
    sign: async (content: Buffer) =>
      encodeCms(await signContent(createHash('sha1').update(content).digest(), ada, ContentInfo.DATA)),
  },
  {
    form: 'adbe.x509.rsa_sha1',
    entries: `/SubFilter /adbe.x509.rsa_sha1 /Cert <${ada.certificate.toString('hex')}>`,
    async sign(content: Buffer) {
      const valueHex = await webcrypto.subtle.sign('RSASSA-PKCS1-v1_5', ada.privateKey, content);
      return Buffer.from(new OctetString({ valueHex }).toBER());
    },
  },
])('the form $form', ({ entries, sign }) => {
  test('verifies, and notices a change', async () => {
    const pdf = await signed({ entries, sign });
    expect(await reportOf(pdf)).toMatchObject({ verdict: 'signed', digital: [{ signer: 'Ada Marsh', intact: true }] });
    expect(await reportOf(narrowed(pdf))).toMatchObject({ verdict: 'invalid', digital: [{ intact: false }] });
  });
});

describe('kinds', () => {
  test('a certification is a signature', async () => {
    const report = await reportOf(await signed({ entries: '/Reference [<< /TransformMethod /DocMDP >>]' }));
    expect(report).toMatchObject({ verdict: 'signed', digital: [{ kind: 'certification', intact: true }] });
    expect(hasSignature(report)).toBe(true);
  });

  test('a usage-rights signature is left out', async () => {
    const report = await reportOf(await signed({ entries: '/Reference [<< /TransformMethod /UR3 >>]' }));
    expect(report).toMatchObject({ verdict: 'unsigned', digital: [], emptyFields: [] });
  });
});

describe('timestamps', () => {
  const stamping = { field: { name: 'Stamp' }, entries: DOCUMENT_TIMESTAMP, sign: stamp };

  test('one alone is listed, and is no signature', async () => {
    const report = await reportOf(await signed(stamping));
    expect(report).toMatchObject({
      verdict: 'unsigned',
      digital: [{ kind: 'timestamp', signer: 'Test Time Authority', signedAt: STAMPED_TIME, intact: true }],
    });
    expect(hasSignature(report)).toBe(false);
  });

  test('one over changed bytes is invalid', async () => {
    expect(await reportOf(narrowed(await signed(stamping)))).toMatchObject({
      verdict: 'invalid',
      digital: [{ intact: false }],
    });
  });

  test('one after a signature leaves the file signed', async () => {
    expect(await reportOf(await signed(stamping, await signed()))).toMatchObject({
      verdict: 'signed',
      digital: [
        { kind: 'approval', coversWholeFile: false, laterChanges: 'signatures' },
        { kind: 'timestamp', coversWholeFile: true },
      ],
    });
  });

  test("a token does not pass for its authority's approval", async () => {
    expect(await reportOf(await signed({ sign: stamp }))).toMatchObject({
      verdict: 'review',
      digital: [{ signer: null, intact: null, problem: expect.stringContaining('only a timestamp') }],
    });
  });

  test('a certificate that the token lacks is taken from the document security store', async () => {
    const sign = async (content: Buffer) =>
      encodeCms(Object.assign(await timestampToken(content), { certificates: undefined }));
    const bare = await signed({ ...stamping, sign });
    const stored = await appendRevision(bare, ({ catalog, context }) => {
      const certificate = context.flateStream(new Uint8Array(authority.certificate.toSchema().toBER()));
      catalog.set(PDFName.of('DSS'), context.obj({ Certs: [context.register(certificate)] }));
    });
    expect((await reportOf(bare)).digital).toMatchObject([
      { intact: null, problem: expect.stringContaining('certificate is missing') },
    ]);
    expect((await reportOf(stored)).digital).toMatchObject([{ intact: true, signer: 'Test Time Authority' }]);
  });

  test.each([
    { stamped: 'the signature', fits: true, signedAt: STAMPED_TIME },
    { stamped: 'something else', fits: false, signedAt: CLAIMED_TIME },
  ])('a signature that holds a token for $stamped is dated $signedAt', async ({ fits, signedAt }) => {
    async function sign(content: Buffer) {
      const signedData = await signContent(content, ada);
      const signer = signedData.signerInfos[0]!;
      const token = await stamp(fits ? Buffer.from(signer.signature.valueBlock.valueHexView) : content);
      const attribute = new Attribute({ type: '1.2.840.113549.1.9.16.2.14', values: [fromBER(token).result] });
      signer.unsignedAttrs = new SignedAndUnsignedAttributes({ type: 1, attributes: [attribute] });
      return encodeCms(signedData);
    }
    expect((await reportOf(await signed({ sign }))).digital).toMatchObject([{ intact: true, signedAt }]);
  });
});

describe('a malformed signature is reported, and throws nothing', () => {
  const half = async (content: Buffer) => (await signedBy()(content)).subarray(0, 400);

  test.each([
    { fault: 'no CMS', signing: { sign: async () => Buffer.from([0x30, 3, 2, 1, 7]) }, cause: 'not a CMS signature' },
    { fault: 'cut short', signing: { sign: half }, cause: 'its value is' },
    { fault: 'blank', signing: { sign: async () => Buffer.alloc(0) }, cause: 'blank' },
    { fault: 'an odd range', signing: { byteRange: () => [0, 10, 20] }, cause: 'byte range is malformed' },
    {
      fault: 'an overlapping range',
      signing: { byteRange: () => [0, 100, 50, 100] },
      cause: 'byte range is malformed',
    },
    { fault: 'a negative range', signing: { byteRange: () => [0, -5, 50, 100] }, cause: 'byte range is malformed' },
  ])('$fault', async ({ signing, cause }) => {
    const { report, issues } = await recognise(await signed(signing));
    expect(report).toMatchObject({
      verdict: 'review',
      digital: [{ intact: null, coversWholeFile: false, field: 'Buyer' }],
    });
    expect(issues).toEqual([{ code: 'unread-signature', message: expect.stringContaining(cause) }]);
  });
});

test('a signed file that an editor saved anew is invalid', async () => {
  const saved = await (await PDFDocument.load(await signed())).save({ useObjectStreams: true });
  expect(await reportOf(Buffer.from(saved))).toMatchObject({
    verdict: 'invalid',
    digital: [{ signer: 'Ada Marsh', coversWholeFile: false }],
  });
});
