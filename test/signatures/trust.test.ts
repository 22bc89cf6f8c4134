import { X509Certificate } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createIdentity, type Identity } from '../../scripts/examples/signing/identity.ts';
import { signaturesVersion } from '../../signatures/version.ts';
import { docx, filesOf, para, zip } from '../formats/office/build.ts';
import { temporaryFolder } from '../support/folders.ts';
import { signOffice } from './office-files.ts';
import { ada, reportOf, signed, signedBy } from './pdfs.ts';

const root = await createIdentity('Test Root', 'ecdsa', { isAuthority: true });
const department = await createIdentity('Test Department', 'rsa', { isAuthority: true, issuer: root });
const clerk = await createIdentity('Noor Haddad', 'ecdsa', { issuer: department });

const der = ({ certificate }: Identity) => Buffer.from(certificate.toSchema().toBER());
const pem = (identity: Identity) => new X509Certificate(der(identity)).toString();

const storeOf = (content: string | Buffer) => ({
  trustStore: join(temporaryFolder({ 'roots.pem': content }), 'roots.pem'),
});

const pdfBy = (identity: Identity) => signed({ sign: signedBy(identity) });

test('without a trust store the key is absent', async () => {
  const { digital, verdict } = await reportOf(await pdfBy(clerk));
  expect(verdict).toBe('signed');
  expect(Object.keys(digital[0]!).sort()).toEqual([
    'certificate',
    'coversWholeFile',
    'field',
    'intact',
    'issuer',
    'kind',
    'signedAt',
    'signer',
  ]);
});

test.each([
  ['its root, among others and after a comment', () => `# Roots\r\n${pem(ada)}${pem(root)}`.replaceAll('\n', '\r\n')],
  ['its root in DER', () => der(root)],
  ['the authority in between', () => pem(department)],
  ['the signer', () => pem(clerk)],
])('a signature is trusted when the store holds %s', async (_, content) => {
  expect(await reportOf(await pdfBy(clerk), storeOf(content()))).toMatchObject({
    verdict: 'signed',
    digital: [{ issuer: 'Test Department', trusted: true, certificate: 'trusted' }],
  });
});

test('a folder is a store, for Office files too', async () => {
  const trustStore = temporaryFolder({ 'ROOT.CER': der(root), 'README.txt': 'Our roots' });
  const file = zip(await signOffice(filesOf(docx(para('Agreed'))), clerk));
  expect((await reportOf(file, { trustStore })).digital).toMatchObject([{ signer: 'Noor Haddad', trusted: true }]);
});

test.each([
  ['is self-signed', async () => ada],
  ['lacks a link of its chain', async () => ({ ...clerk, chain: [] })],
  [
    "comes from another authority with the root's name",
    async () =>
      createIdentity('Noor Haddad', 'ecdsa', {
        issuer: await createIdentity('Test Root', 'ecdsa', { isAuthority: true }),
      }),
  ],
  ['was issued by someone who is no authority', () => createIdentity('The Director', 'ecdsa', { issuer: clerk })],
])('a signature that %s is intact, not trusted, and up for review', async (_, identity) => {
  expect(await reportOf(await pdfBy(await identity()), storeOf(pem(root)))).toMatchObject({
    verdict: 'review',
    digital: [{ intact: true, trusted: false }],
  });
});

test('a store without certificates is a wrong setting', () => {
  const empty = temporaryFolder();
  for (const settings of [
    storeOf('not a certificate'),
    { trustStore: empty },
    { trustStore: join(empty, 'missing') },
  ]) {
    expect(() => signaturesVersion(settings)).toThrow(
      expect.objectContaining({ name: 'UsageError', message: expect.stringContaining(settings.trustStore) }),
    );
  }
});

test("the step's version follows the store's content", () => {
  expect(signaturesVersion(storeOf(pem(root)))).toBe(signaturesVersion(storeOf(der(root))));
  expect(new Set([{}, storeOf(pem(root)), storeOf(pem(ada))].map(signaturesVersion)).size).toBe(3);
});
