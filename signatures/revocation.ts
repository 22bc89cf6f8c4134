import { createHash, type X509Certificate } from 'node:crypto';
import { Constructed, fromBER, OctetString, Sequence, UTCTime, type AsnType } from 'asn1js';
import { BasicOCSPResponse, Certificate, CertificateRevocationList } from 'pkijs';

/** A list of 200,000 certificates fits. */
const MAX_ASN1_NODES = 2_000_000;
/** Revocation data lies a dozen levels deep in a signature at most. */
const MAX_DEPTH = 16;
const REVOKED_TAG = 1;
const OCSP_HASHES = ['sha1', 'sha256', 'sha384', 'sha512'];

/**
 * When the certificate was revoked, by the lists and OCSP answers that are in `data` at any depth. Their own signatures
 * are not verified: a forged one can only send a file to review.
 */
export function revocationOf(certificate: X509Certificate, data: Uint8Array[]): Date | undefined {
  // Large lists take seconds to parse, and most do not name the certificate.
  const serial = Buffer.from(certificate.serialNumber, 'hex');
  const times = data
    .filter((bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(serial))
    .flatMap((bytes) => [...sequencesIn(fromBER(bytes, { maxNodes: MAX_ASN1_NODES }).result)])
    .filter(isSignedStructure)
    .flatMap((schema) => [listedIn, answeredIn].flatMap((read) => orNone(() => read(schema, certificate))));
  return times.sort((a, b) => a.getTime() - b.getTime())[0];
}

function* sequencesIn(node: AsnType, depth = 0): Generator<Sequence> {
  if (node instanceof Sequence) yield node;
  // asn1js also parses what an octet string holds, which is where an OCSP answer keeps its substance.
  if (depth < MAX_DEPTH && (node instanceof Constructed || node instanceof OctetString))
    for (const child of node.valueBlock.value ?? []) yield* sequencesIn(child, depth + 1);
}

/** Both kinds start with what is signed, and then name the algorithm. */
function isSignedStructure({ valueBlock: { value } }: Sequence): boolean {
  return value.length >= 3 && value[0] instanceof Sequence && value[1] instanceof Sequence;
}

/** pkijs throws for a structure of another kind. */
function orNone(read: () => Date[]): Date[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function listedIn(schema: Sequence, { raw }: X509Certificate): Date[] {
  const list = new CertificateRevocationList({ schema });
  const { issuer, serialNumber } = Certificate.fromBER(new Uint8Array(raw));
  return (list.issuer.isEqual(issuer) ? (list.revokedCertificates ?? []) : [])
    .filter(({ userCertificate }) => userCertificate.isEqual(serialNumber))
    .map(({ revocationDate }) => revocationDate.value);
}

function answeredIn(schema: Sequence, { raw }: X509Certificate): Date[] {
  const { responses } = new BasicOCSPResponse({ schema }).tbsResponseData;
  const { issuer, serialNumber } = Certificate.fromBER(new Uint8Array(raw));
  const issuerHashes = OCSP_HASHES.map((hash) =>
    createHash(hash).update(new Uint8Array(issuer.valueBeforeDecode)).digest(),
  );
  return responses.flatMap((response) => {
    const { certID } = response;
    const status: unknown = response.certStatus;
    const time =
      status instanceof Constructed && status.idBlock.tagNumber === REVOKED_TAG && status.valueBlock.value[0];
    const isAboutIt =
      certID.serialNumber.isEqual(serialNumber) &&
      issuerHashes.some((hash) => hash.equals(certID.issuerNameHash.valueBlock.valueHexView));
    return isAboutIt && time instanceof UTCTime ? [time.toDate()] : [];
  });
}
