import { Constructed, Enumerated, GeneralizedTime, OctetString } from 'asn1js';
import * as pki from 'pkijs';
import type { Identity } from '../../scripts/examples/signing/identity.ts';

export const [BEFORE, AFTER] = [new Date('2026-01-05'), new Date('2026-06-05')];

export async function listOf({ certificate }: Identity, issuer: Identity, value: Date) {
  const list = new pki.CertificateRevocationList({
    version: 1,
    issuer: issuer.certificate.subject,
    thisUpdate: new pki.Time({ value: AFTER }),
    revokedCertificates: [
      new pki.RevokedCertificate({
        userCertificate: certificate.serialNumber,
        revocationDate: new pki.Time({ value }),
      }),
    ],
  });
  await list.sign(issuer.privateKey, 'SHA-256');
  return list;
}

export async function answerOf({ certificate }: Identity, issuer: Identity, valueDate: Date) {
  const certID = await pki.CertID.create(certificate, {
    hashAlgorithm: 'SHA-1',
    issuerCertificate: issuer.certificate,
  });
  const certStatus = new Constructed({
    idBlock: { tagClass: 3, tagNumber: 1 },
    value: [new GeneralizedTime({ valueDate })],
  });
  const responses = [new pki.SingleResponse({ certID, certStatus, thisUpdate: AFTER })];
  const basic = new pki.BasicOCSPResponse({
    tbsResponseData: new pki.ResponseData({ responderID: issuer.certificate.subject, producedAt: AFTER, responses }),
  });
  await basic.sign(issuer.privateKey, 'SHA-256');
  const response = new OctetString({ valueHex: basic.toSchema().toBER() });
  return new pki.OCSPResponse({
    responseStatus: new Enumerated({ value: 0 }),
    responseBytes: new pki.ResponseBytes({ responseType: pki.id_PKIX_OCSP_Basic, response }),
  });
}
