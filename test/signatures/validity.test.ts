import { PDFName } from '@cantoo/pdf-lib';
import { fromBER } from 'asn1js';
import * as pki from 'pkijs';
import { describe, expect, test } from 'vitest';
import { standingOf } from '../../core/signature-report.ts';
import { encodeCms, signContent } from '../../scripts/examples/signing/cms.ts';
import { createIdentity } from '../../scripts/examples/signing/identity.ts';
import { appendRevision } from '../../scripts/examples/signing/sign-pdf.ts';
import { ada, reportOf, signed, signedBy, stamp } from './pdfs.ts';
import { AFTER, answerOf, BEFORE, listOf } from './revocations.ts';

const root = await createIdentity('Test Root', 'ecdsa', { isAuthority: true });
const department = await createIdentity('Test Department', 'ecdsa', { isAuthority: true, issuer: root });
const clerk = await createIdentity('Noor Haddad', 'ecdsa', { issuer: department });

async function stored(key: string, data: pki.PkiObject, sign = signedBy(clerk)) {
  const pdf = await appendRevision(await signed({ sign }), ({ catalog, context }) => {
    const stream = context.register(context.flateStream(new Uint8Array(data.toSchema().toBER())));
    catalog.set(PDFName.of('DSS'), context.obj({ [key]: [stream] }));
  });
  return reportOf(pdf);
}

const forReview = (cause: string) => ({
  verdict: 'review',
  digital: [{ intact: true, problem: expect.stringContaining(cause) }],
});

test.each(['2024-12-31', '2045-01-02'])('a signature of %s, outside its certificate, needs review', async (time) => {
  expect(await reportOf(await signed({ time: new Date(time) }))).toMatchObject(
    forReview('not valid at the time of signing, but from 2025-01-01 to 2045-01-01'),
  );
});

describe('revocation data in the file', () => {
  test.each([
    ['CRLs', listOf],
    ['OCSPs', answerOf],
  ])('is read from the %s of the security store', async (key, make) => {
    expect(await stored(key, await make(clerk, department, BEFORE))).toMatchObject(
      forReview("The signer's certificate was revoked on 2026-01-05, before the signing."),
    );
    expect(await stored(key, await make(department, root, BEFORE))).toMatchObject(forReview("An issuer's certificate"));
    expect((await stored(key, await make(ada, department, BEFORE))).verdict).toBe('signed');
  });

  test('is read from the signature', async () => {
    const crls = [await listOf(clerk, department, BEFORE)];
    const sign = async (content: Buffer) => encodeCms(Object.assign(await signContent(content, clerk), { crls }));
    expect(await reportOf(await signed({ sign }))).toMatchObject(forReview('revoked on 2026-01-05'));
  });

  test("does not count when it is another authority's", async () => {
    expect((await stored('CRLs', await listOf(clerk, root, BEFORE))).verdict).toBe('signed');
  });

  test('of a later day counts unless a timestamp shows that the signature is older', async () => {
    async function withTimestamp(content: Buffer) {
      const signedData = await signContent(content, clerk);
      const signer = signedData.signerInfos[0]!;
      const token = fromBER(await stamp(Buffer.from(signer.signature.valueBlock.valueHexView))).result;
      const attributes = [new pki.Attribute({ type: '1.2.840.113549.1.9.16.2.14', values: [token] })];
      signer.unsignedAttrs = new pki.SignedAndUnsignedAttributes({ type: 1, attributes });
      return encodeCms(signedData);
    }
    const list = await listOf(clerk, department, AFTER);
    expect(await stored('CRLs', list)).toMatchObject(forReview('no timestamp shows'));
    expect((await stored('CRLs', list, withTimestamp)).verdict).toBe('signed');
  });
});

test.each([
  ['self-signed', 'self-signed', ada],
  ['issued', 'issued by Test Department, not checked', clerk],
])('without a trust store a certificate is %s', async (certificate, words, identity) => {
  const [signature] = (await reportOf(await signed({ sign: signedBy(identity) }))).digital;
  expect([signature!.certificate, standingOf(signature!)]).toEqual([certificate, words]);
});
