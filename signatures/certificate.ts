import type { X509Certificate } from 'node:crypto';
import type { Verification } from './findings.ts';

/** Node gives a list where a name repeats an attribute. */
type DistinguishedName = Partial<Record<string, string | string[]>>;

export function namesOf(certificate: X509Certificate): Pick<Verification, 'signer' | 'issuer'> {
  const { subject, issuer } = certificate.toLegacyObject();
  return { signer: shortName({ ...subject }) ?? null, issuer: shortName({ ...issuer }) };
}

function shortName(name: DistinguishedName): string | undefined {
  const last = (key: string) => [name[key] ?? []].flat().at(-1);
  const person = [last('GN'), last('SN')].filter(Boolean).join(' ');
  return last('CN') ?? (person || (last('O') ?? last('emailAddress')));
}
