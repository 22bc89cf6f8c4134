import { createHash, KeyObject, sign as signBytes, X509Certificate } from 'node:crypto';
import { expect, test } from 'vitest';
import { SignedXml } from 'xml-crypto';
import { ada, authority, reportOf } from './pdfs.ts';
import { answerOf, BEFORE, listOf } from './revocations.ts';

const INCLUSIVE = 'http://www.w3.org/TR/2001/REC-xml-c14n-20010315';
const EXCLUSIVE = 'http://www.w3.org/2001/10/xml-exc-c14n#';
const INVOICE =
  '<?xml version="1.0"?><Invoice xmlns="urn:invoice" xmlns:t="urn:tax"><!-- draft --><Total>100 €</Total><t:Rate>19</t:Rate></Invoice>';

function sign(form: string, xpath = '/*') {
  const signer = new SignedXml({
    privateKey: KeyObject.from(ada.privateKey),
    publicCert: new X509Certificate(Buffer.from(ada.certificate.toSchema().toBER())).toString(),
    signatureAlgorithm: 'http://www.w3.org/2001/04/xmldsig-more#rsa-sha256',
    canonicalizationAlgorithm: form,
  });
  const transforms = ['http://www.w3.org/2000/09/xmldsig#enveloped-signature', form];
  signer.addReference({
    xpath,
    isEmptyUri: xpath === '/*',
    transforms,
    digestAlgorithm: 'http://www.w3.org/2001/04/xmlenc#sha256',
  });
  signer.computeSignature(INVOICE, { prefix: 'ds' });
  return signer.getSignedXml();
}

test.each([INCLUSIVE, EXCLUSIVE])('an enveloped signature verifies in the form %s', async (form) => {
  expect(await reportOf(Buffer.from(sign(form)))).toMatchObject({
    verdict: 'signed',
    digital: [{ signer: 'Ada Marsh', intact: true, coversWholeFile: true }],
  });
  expect((await reportOf(Buffer.from(sign(form).replace('100', '900')))).verdict).toBe('invalid');
});

test('it verifies in UTF-16 too', async () => {
  expect((await reportOf(Buffer.from(`\ufeff${sign(EXCLUSIVE)}`, 'utf16le'))).verdict).toBe('signed');
});

test('a signature of one element does not cover the file', async () => {
  expect(await reportOf(Buffer.from(sign(INCLUSIVE, "//*[local-name()='Total']")))).toMatchObject({
    verdict: 'review',
    digital: [{ intact: true, coversWholeFile: false, problem: 'Only a part of the document is signed.' }],
  });
});

const properties = (inside = '') =>
  `<x:QualifyingProperties xmlns:x="http://uri.etsi.org/01903/v1.3.2#">${inside}</x:QualifyingProperties>`;

test.each([
  ['EncapsulatedCRLValue', listOf],
  ['EncapsulatedOCSPValue', answerOf],
])("XAdES's %s can revoke the signer's certificate", async (element, make) => {
  async function reportWith(revoked: typeof ada) {
    const data = Buffer.from((await make(revoked, ada, BEFORE)).toSchema().toBER()).toString('base64');
    const object = `<ds:Object>${properties(`<x:${element}>${data}</x:${element}>`)}</ds:Object>`;
    return reportOf(Buffer.from(sign(EXCLUSIVE).replace('</ds:Signature>', `${object}$&`)));
  }
  expect(await reportWith(ada)).toMatchObject({
    verdict: 'review',
    digital: [{ intact: true, problem: expect.stringContaining('revoked on 2026-01-05') }],
  });
  expect((await reportWith(authority)).verdict).toBe('signed');
});

test.each([
  ['its indented properties', `\n  ${properties()}\n`, 'signed'],
  ['content after its properties', `${properties()}<Total>900</Total>`, 'review'],
])('a signature that holds what it signs, and %s', async (_, unsigned, verdict) => {
  // Written in canonical form, so the bytes that are signed are these.
  const namespace = 'xmlns="http://www.w3.org/2000/09/xmldsig#"';
  const method = (name: string, algorithm: string) => `<${name}Method Algorithm="${algorithm}"></${name}Method>`;
  const object = `<Object ${namespace} Id="order">100</Object>`;
  const info = [
    `<SignedInfo ${namespace}>${method('Canonicalization', INCLUSIVE)}`,
    method('Signature', 'http://www.w3.org/2001/04/xmldsig-more#rsa-sha256'),
    `<Reference URI="#order">${method('Digest', 'http://www.w3.org/2001/04/xmlenc#sha256')}`,
    `<DigestValue>${createHash('sha256').update(object).digest('base64')}</DigestValue></Reference></SignedInfo>`,
  ].join('');
  const value = signBytes('sha256', Buffer.from(info), KeyObject.from(ada.privateKey)).toString('base64');
  const keyInfo = `<KeyInfo><X509Certificate>${Buffer.from(ada.certificate.toSchema().toBER()).toString('base64')}</X509Certificate></KeyInfo>`;
  const xml = `<?xml version="1.0"?><Signature ${namespace}>${info}<SignatureValue>${value}</SignatureValue>${keyInfo}${object}<Object>${unsigned}</Object></Signature>`;
  expect(await reportOf(Buffer.from(xml))).toMatchObject({ verdict, digital: [{ intact: true }] });
});
