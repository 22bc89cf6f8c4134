import { constants, createHash, verify, X509Certificate } from 'node:crypto';
import { fromBER, OctetString, UTCTime, type AsnType } from 'asn1js';
import {
  Certificate,
  ContentInfo,
  IssuerAndSerialNumber,
  RSASSAPSSParams,
  SignedData,
  TSTInfo,
  type AlgorithmIdentifier,
  type SignedAndUnsignedAttributes,
  type SignerInfo,
} from 'pkijs';
import { identityOf } from '../certificate.ts';
import { CONTENT_CHANGED, isoTime, unverifiable, VALUE_MISMATCH, type Verification } from '../findings.ts';

const OID = {
  messageDigest: '1.2.840.113549.1.9.4',
  signingTime: '1.2.840.113549.1.9.5',
  timestampInfo: '1.2.840.113549.1.9.16.1.4',
  timestampToken: '1.2.840.113549.1.9.16.2.14',
  subjectKeyIdentifier: '2.5.29.14',
  rsaPss: '1.2.840.113549.1.1.10',
  plainEcdsaFamily: '0.4.0.127.0.7.1.1.4.1.',
};

const HASHES: Partial<Record<string, string>> = {
  '1.3.14.3.2.26': 'sha1',
  '1.3.36.3.2.1': 'ripemd160',
  '2.16.840.1.101.3.4.2.1': 'sha256',
  '2.16.840.1.101.3.4.2.2': 'sha384',
  '2.16.840.1.101.3.4.2.3': 'sha512',
  '2.16.840.1.101.3.4.2.4': 'sha224',
  '2.16.840.1.101.3.4.2.8': 'sha3-256',
  '2.16.840.1.101.3.4.2.9': 'sha3-384',
  '2.16.840.1.101.3.4.2.10': 'sha3-512',
  // Some signers give the signature algorithm where the digest's belongs.
  '1.2.840.113549.1.1.5': 'sha1',
  '1.2.840.113549.1.1.11': 'sha256',
  '1.2.840.113549.1.1.12': 'sha384',
  '1.2.840.113549.1.1.13': 'sha512',
};

/** asn1js stops at 10,000 by default, which one embedded revocation list exceeds. */
const MAX_ASN1_NODES = 500_000;

export interface CmsCheck {
  content: Buffer[];
  /** Whether the value must be an RFC 3161 timestamp, or must not be one. */
  isTimestamp: boolean;
  /** Where else to look for certificates. Called only if they are needed. */
  storedCertificates(): Uint8Array[];
}

export function verifyCms(value: Buffer, check: CmsCheck): Verification {
  // CMS, Adobe and CAdES each have their own place for revocation data, so all of the value is searched for it.
  return { ...verifySignedData(decodeAsn1(value), check), revocationData: () => [value] };
}

/** `adbe.x509.rsa_sha1`: a bare RSA signature, which despite its name may use any of these hashes. */
export function verifyBareRsa(value: Buffer, [certificateBytes, ...chain]: Buffer[], content: Buffer[]): Verification {
  const signature = decodeAsn1(value);
  if (!(signature instanceof OctetString)) throw new Error('its value is not an RSA signature');
  if (!certificateBytes) throw new Error("the signer's certificate is missing");
  const certificate = new X509Certificate(certificateBytes);
  const data = Buffer.concat(content);
  const intact = ['sha1', 'sha256', 'sha384', 'sha512', 'ripemd160'].some((hash) =>
    verify(hash, data, certificate.publicKey, signature.valueBlock.valueHexView),
  );
  return {
    ...identityOf(certificate, () => chain),
    signedAt: null,
    intact,
    ...(!intact && { problem: CONTENT_CHANGED }),
  };
}

function decodeAsn1(bytes: Uint8Array): AsnType {
  const { offset, result } = fromBER(bytes, { maxNodes: MAX_ASN1_NODES });
  if (offset < 0) throw new Error(`its value is malformed (${result.error})`);
  return result;
}

function verifySignedData(asn1: unknown, check: CmsCheck): Verification {
  const { content, isTimestamp } = check;
  const signedData = signedDataOf(asn1);
  const [signerInfo] = signedData.signerInfos;
  if (!signerInfo) throw new Error('it names no signer');
  const certificate =
    certificateOf(signerInfo, signedData.certificates ?? []) ??
    certificateOf(
      signerInfo,
      check.storedCertificates().map((bytes) => Certificate.fromBER(new Uint8Array(bytes))),
    );
  if (!certificate) throw new Error("the signer's certificate is missing");

  const { eContent, eContentType } = signedData.encapContentInfo;
  const enclosed = Buffer.from(eContent?.getValue() ?? new ArrayBuffer(0));
  const timestamp = eContentType === OID.timestampInfo ? TSTInfo.fromBER(enclosed) : undefined;
  // An authority stamps any digest for anyone, so its token must never pass for its approval.
  if (isTimestamp !== Boolean(timestamp)) throw new Error(`its value is ${timestamp ? 'only a' : 'no'} timestamp`);
  const time = timestamp
    ? { signedAt: isoTime(timestamp.genTime), isTimeStamped: true }
    : signingTime(signerInfo, check);
  const others = () => [
    ...(signedData.certificates ?? []).map((each) => new Uint8Array(each.toSchema().toBER())),
    ...check.storedCertificates(),
  ];
  const identity = { ...identityOf(certificate, others), ...time };

  try {
    const message = enclosed.length > 0 ? [enclosed] : content;
    const problem =
      enclosed.length > 0 && !isDigestOf(content, enclosed, timestamp)
        ? CONTENT_CHANGED
        : signerProblem(signerInfo, certificate, message);
    return { ...identity, intact: !problem, ...(problem && { problem }) };
  } catch (error) {
    return { ...unverifiable(error), ...identity };
  }
}

function signedDataOf(asn1: unknown): SignedData {
  try {
    return new SignedData({ schema: new ContentInfo({ schema: asn1 }).content });
  } catch (cause) {
    throw new Error('its value is not a CMS signature', { cause });
  }
}

/** A timestamp and the legacy `adbe.pkcs7.sha1` form sign a digest of the content, which they enclose. */
function isDigestOf(content: Buffer[], enclosed: Buffer, timestamp: TSTInfo | undefined): boolean {
  if (!timestamp) return digest('sha1', content).equals(enclosed);
  const { hashAlgorithm, hashedMessage } = timestamp.messageImprint;
  return digest(hashName(hashAlgorithm), content).equals(hashedMessage.valueBlock.valueHexView);
}

// Node does the arithmetic, since WebCrypto, which pkijs would use, lacks the Brainpool curves of European ID cards.
function signerProblem(signerInfo: SignerInfo, certificate: X509Certificate, message: Buffer[]): string | undefined {
  const { signedAttrs, digestAlgorithm, signatureAlgorithm, signature } = signerInfo;
  const hash = hashName(digestAlgorithm);
  if (signedAttrs) {
    const signedDigest = attribute(signedAttrs, OID.messageDigest);
    if (!(signedDigest instanceof OctetString)) throw new Error('it holds no digest of the content');
    if (!digest(hash, message).equals(signedDigest.valueBlock.valueHexView)) return CONTENT_CHANGED;
  }

  const key = certificate.publicKey;
  const pss =
    signatureAlgorithm.algorithmId === OID.rsaPss &&
    new RSASSAPSSParams({ schema: signatureAlgorithm.algorithmParams });
  const holds = verify(
    key.asymmetricKeyType?.startsWith('ed') ? null : pss ? hashName(pss.hashAlgorithm) : hash,
    signedAttrs ? new Uint8Array(signedAttrs.encodedValue) : Buffer.concat(message),
    {
      key,
      ...(pss && { padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: pss.saltLength }),
      ...(signatureAlgorithm.algorithmId.startsWith(OID.plainEcdsaFamily) && { dsaEncoding: 'ieee-p1363' }),
    },
    signature.valueBlock.valueHexView,
  );
  if (holds) return undefined;
  return signedAttrs ? VALUE_MISMATCH : CONTENT_CHANGED;
}

function certificateOf(signerInfo: SignerInfo, certificates: unknown[]): X509Certificate | undefined {
  const id: unknown = signerInfo.sid;
  const found = certificates
    .filter((candidate) => candidate instanceof Certificate)
    .find((candidate) =>
      id instanceof IssuerAndSerialNumber
        ? candidate.serialNumber.isEqual(id.serialNumber) && candidate.issuer.isEqual(id.issuer)
        : hasKeyIdentifier(candidate, (id as OctetString).valueBlock.valueHexView),
    );
  return found && new X509Certificate(Buffer.from(found.toSchema().toBER()));
}

function hasKeyIdentifier({ extensions }: Certificate, identifier: Uint8Array): boolean {
  const own: unknown = extensions?.find(({ extnID }) => extnID === OID.subjectKeyIdentifier)?.parsedValue;
  return own instanceof OctetString && Buffer.compare(own.valueBlock.valueHexView, identifier) === 0;
}

/** The time of an intact timestamp on the signature, else the signer's own claim. */
function signingTime(
  { signedAttrs, unsignedAttrs, signature }: SignerInfo,
  check: CmsCheck,
): Pick<Verification, 'signedAt' | 'isTimeStamped'> {
  const token = attribute(unsignedAttrs, OID.timestampToken);
  try {
    const content = [Buffer.from(signature.valueBlock.valueHexView)];
    const stamp = token ? verifySignedData(token, { ...check, content, isTimestamp: true }) : undefined;
    if (stamp?.intact) return { signedAt: stamp.signedAt, isTimeStamped: true };
  } catch {
    // The token is not part of what was signed, so a malformed one says nothing about the signature.
  }
  const claimed = attribute(signedAttrs, OID.signingTime);
  return { signedAt: claimed instanceof UTCTime ? isoTime(claimed.toDate()) : null };
}

function attribute(attributes: SignedAndUnsignedAttributes | undefined, oid: string): unknown {
  return attributes?.attributes.find(({ type }) => type === oid)?.values[0];
}

function hashName({ algorithmId }: AlgorithmIdentifier): string {
  const name = HASHES[algorithmId];
  if (!name) throw new Error(`its hash algorithm ${algorithmId} is not supported`);
  return name;
}

function digest(hash: string, parts: Buffer[]): Buffer {
  return parts.reduce((state, part) => state.update(part), createHash(hash)).digest();
}
