import type { X509Certificate } from 'node:crypto';
import type { DigitalSignature } from '../core/signature-report.ts';
import { isIssuedBy } from './certificate.ts';
import type { FoundSignature, SignatureContext } from './findings.ts';
import { revocationOf } from './revocation.ts';
import { leadsToStore, loadTrustStore, MAX_CERTIFICATES } from './trust-store.ts';

/** Adds what is known of each signer, and whether their certificate was valid when they signed. */
export function judgeSigners(found: FoundSignature[], context: SignatureContext): DigitalSignature[] {
  const store = loadTrustStore(context.signatures.trustStore);
  return found.map((each) => {
    const { certificates, revocationData: _data, isTimeStamped: _stamped, ...signature } = each;
    const carried = certificates?.() ?? [];
    const [own] = carried;
    const trusted = store && leadsToStore(carried, store);
    const lapse = own && signature.intact ? lapseOf(each, chainOf(own, carried, signature.signedAt)) : undefined;
    const problem = [signature.problem, lapse].filter(Boolean).join(' ');
    context.progress();
    return {
      ...signature,
      ...(own && { certificate: trusted ? 'trusted' : isSelfSigned(own) ? 'self-signed' : 'issued' }),
      ...(store && { trusted }),
      ...(problem && { problem }),
    };
  });
}

/** The key decides, since whoever makes a certificate can write any issuer into it. */
function isSelfSigned(certificate: X509Certificate): boolean {
  return certificate.subject === certificate.issuer || certificate.verify(certificate.publicKey);
}

/** The signer's certificate and those of its issuers. Of an authority that was renewed, the one that was valid is taken. */
function chainOf(own: X509Certificate, carried: X509Certificate[], time: string | null): X509Certificate[] {
  const chain = new Set([own]);
  for (const certificate of chain) {
    if (isSelfSigned(certificate)) break;
    const issuers = carried.slice(0, MAX_CERTIFICATES).filter((other) => isIssuedBy(certificate, other));
    const issuer = issuers.find((other) => time && isValidAt(other, time)) ?? issuers[0];
    if (issuer) chain.add(issuer);
  }
  return [...chain];
}

function isValidAt({ validFrom, validTo }: X509Certificate, time: string): boolean {
  return Date.parse(validFrom) <= Date.parse(time) && Date.parse(time) <= Date.parse(validTo);
}

function lapseOf(signature: FoundSignature, chain: X509Certificate[]): string | undefined {
  const { signedAt, isTimeStamped, revocationData } = signature;
  const data = revocationData?.() ?? [];
  const day = (time: string | Date): string => new Date(time).toISOString().slice(0, 10);
  for (const [index, certificate] of chain.entries()) {
    const whose = index === 0 ? "The signer's certificate" : "An issuer's certificate";
    if (Number.isNaN(Date.parse(certificate.validFrom) + Date.parse(certificate.validTo)))
      return `${whose} has malformed dates.`;
    if (signedAt && !isValidAt(certificate, signedAt))
      return `${whose} was not valid at the time of signing, but from ${day(certificate.validFrom)} to ${day(certificate.validTo)}.`;

    const revokedAt = revocationOf(certificate, data);
    if (!revokedAt) continue;
    if (signedAt && revokedAt <= new Date(signedAt))
      return `${whose} was revoked on ${day(revokedAt)}, before the signing.`;
    // Whoever has stolen a key can claim any time.
    if (!isTimeStamped)
      return `${whose} was revoked on ${day(revokedAt)}, and no timestamp shows that the signature is older.`;
  }
  return undefined;
}
