import { X509Certificate } from 'node:crypto';
import type { Verification } from './findings.ts';

/** Node gives a list where a name repeats an attribute. */
type DistinguishedName = Partial<Record<string, string | string[]>>;

/** `others` gives the encoded certificates that may link it to a trust store. */
export function identityOf(
  certificate: X509Certificate,
  others: () => Uint8Array[],
): Pick<Verification, 'signer' | 'issuer' | 'certificates'> {
  const { subject, issuer } = certificate.toLegacyObject();
  return {
    signer: shortName({ ...subject }) ?? null,
    issuer: shortName({ ...issuer }),
    certificates: () => [certificate, ...parseCertificates(others())],
  };
}

/** `checkIssued` alone compares only names, key identifiers and key usage. */
export function isIssuedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

/** Leaves out the malformed ones. */
export function parseCertificates(encoded: Uint8Array[]): X509Certificate[] {
  return encoded.flatMap((bytes) => {
    try {
      return new X509Certificate(bytes);
    } catch {
      return [];
    }
  });
}

function shortName(name: DistinguishedName): string | undefined {
  const last = (key: string) => [name[key] ?? []].flat().at(-1);
  const person = [last('GN'), last('SN')].filter(Boolean).join(' ');
  return last('CN') ?? (person || (last('O') ?? last('emailAddress')));
}
