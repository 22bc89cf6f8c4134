// XML Signature (https://www.w3.org/TR/xmldsig-core1/). xml-crypto makes the canonical forms, and OpenSSL does the arithmetic.
import { constants, createHash, verify, type X509Certificate } from 'node:crypto';
import { identityOf, parseCertificates } from '../certificate.ts';
import { CONTENT_CHANGED, isoTime, unverifiable, VALUE_MISMATCH, type Verification } from '../findings.ts';
import { canonical, childrenNamed, descendantsNamed, isCanonicalForm } from './dom.ts';

export const XML_SIGNATURE = 'http://www.w3.org/2000/09/xmldsig#';
const ENVELOPED = `${XML_SIGNATURE}enveloped-signature`;
const DIGEST_METHOD = /#(sha1|sha224|sha256|sha384|sha512|ripemd160)$/;
const SIGNATURE_METHOD = /#(?:(?:rsa|ecdsa|dsa)-(sha\d+|ripemd160)|(sha\d+)-rsa-MGF1)$/;
/** Each costs a pass over the document. Office makes five at most. */
const MAX_REFERENCES = 50;
const MAX_CERTIFICATES = 100;

export interface XmlVerification extends Verification {
  /** What the signature vouches for, if it is intact. Nothing else in it may be believed. */
  signed: Element[];
}

/** One `Reference`: what is signed, how it is prepared, and its digest. */
export interface Reference {
  uri: string;
  transforms: Element[];
  hash: string;
  digest: Buffer;
}

export function referenceOf(element: Element): Reference {
  const method = childrenNamed(element, 'DigestMethod')[0]?.getAttribute('Algorithm') ?? '';
  const hash = DIGEST_METHOD.exec(method)?.[1];
  if (!hash) throw new Error(`its hash algorithm ${method} is not supported`);
  return {
    uri: element.getAttribute('URI') ?? '',
    transforms: childrenNamed(childrenNamed(element, 'Transforms')[0], 'Transform'),
    hash,
    digest: bytesOf(childrenNamed(element, 'DigestValue')[0]),
  };
}

export function matches({ hash, digest }: Reference, bytes: Buffer): boolean {
  return createHash(hash).update(bytes).digest().equals(digest);
}

/** Verifies the value, and the references into the signature's own document. */
export function verifyXmlSignature(signature: Element): XmlVerification {
  const encoded = descendantsNamed(childrenNamed(signature, 'KeyInfo')[0], 'X509Certificate')
    .slice(0, MAX_CERTIFICATES)
    .map(bytesOf);
  const certificates = parseCertificates(encoded);
  // They come in any order, and the signer's is the one that issued no other.
  const leaves = certificates.filter(
    (each) => !certificates.some((other) => other !== each && other.checkIssued(each)),
  );
  const others = () => [...encoded, ...descendantsNamed(signature, 'EncapsulatedX509Certificate').map(bytesOf)];
  const identify = (certificate = leaves[0] ?? certificates[0]) => ({
    ...(certificate ? identityOf(certificate, others) : { signer: null }),
    signedAt: claimedTime([signature]),
    revocationData: () =>
      ['EncapsulatedCRLValue', 'EncapsulatedOCSPValue'].flatMap((name) =>
        descendantsNamed(signature, name).map(bytesOf),
      ),
  });

  try {
    const [signedInfo, ...more] = childrenNamed(signature, 'SignedInfo');
    const references = childrenNamed(signedInfo, 'Reference');
    if (!signedInfo || more.length > 0 || references.length === 0) throw new Error('it does not say what it signs');
    if (references.length > MAX_REFERENCES) throw new Error(`it has more than ${MAX_REFERENCES} references`);
    if (certificates.length === 0) throw new Error("the signer's certificate is missing");
    const signer = signerAmong(certificates, signedInfo, bytesOf(childrenNamed(signature, 'SignatureValue')[0]));
    if (!signer) return { ...identify(), intact: false, problem: VALUE_MISMATCH, signed: [] };

    const signed = references.map((element) => checkedTarget(referenceOf(element), signature));
    return signed.every((target) => target !== undefined)
      ? { ...identify(signer), signedAt: claimedTime(signed), intact: true, signed }
      : { ...identify(signer), intact: false, problem: CONTENT_CHANGED, signed: [] };
  } catch (error) {
    return { ...unverifiable(error), ...identify(), signed: [] };
  }
}

function signerAmong(certificates: X509Certificate[], signedInfo: Element, value: Buffer): X509Certificate | undefined {
  const method = childrenNamed(signedInfo, 'SignatureMethod')[0]?.getAttribute('Algorithm') ?? '';
  const [, plainHash, pssHash] = SIGNATURE_METHOD.exec(method) ?? [];
  const hash = plainHash ?? pssHash;
  if (!hash) throw new Error(`its algorithm ${method} is not supported`);
  const message = canonical(signedInfo, childrenNamed(signedInfo, 'CanonicalizationMethod')[0]);
  const options = { dsaEncoding: 'ieee-p1363', ...(pssHash && { padding: constants.RSA_PKCS1_PSS_PADDING }) } as const;
  return certificates.find(({ publicKey }) => {
    const kind = publicKey.asymmetricKeyType === 'ec' ? 'ecdsa' : publicKey.asymmetricKeyType?.replace('-pss', '');
    return new RegExp(`[#-]${kind}-`).test(method) && verify(hash, message, { key: publicKey, ...options }, value);
  });
}

/** The element that a reference names, if its digest holds. */
function checkedTarget(reference: Reference, signature: Element): Element | undefined {
  const document = signature.ownerDocument;
  const target = reference.uri === '' ? document.documentElement : elementNamedBy(reference.uri, document);
  if (!target) return undefined;
  const algorithms = reference.transforms.map((transform) => transform.getAttribute('Algorithm') ?? '');
  const unknown = algorithms.find((algorithm) => algorithm !== ENVELOPED && !isCanonicalForm(algorithm));
  if (unknown !== undefined) throw new Error(`its transform ${unknown} is not supported`);

  const { parentNode, nextSibling } = signature;
  const isLeftOut = algorithms.includes(ENVELOPED) && signature !== document.documentElement;
  if (isLeftOut) parentNode!.removeChild(signature);
  try {
    const form = reference.transforms[algorithms.findIndex(isCanonicalForm)];
    return matches(reference, canonical(reference.uri === '' ? document : target, form, { keepComments: false }))
      ? target
      : undefined;
  } finally {
    if (isLeftOut) parentNode!.insertBefore(signature, nextSibling);
  }
}

function elementNamedBy(uri: string, document: Document): Element | undefined {
  if (!uri.startsWith('#') || uri.includes('('))
    throw new Error(`it signs ${uri}, which is not an element of the file`);
  const [found, ...twins] = Array.from(document.getElementsByTagName('*')).filter((element) =>
    ['Id', 'ID', 'id'].some((name) => element.getAttribute(name) === uri.slice(1)),
  );
  // One could be verified, and the other shown.
  if (twins.length > 0) throw new Error(`two of its elements have the id ${uri.slice(1)}`);
  return found;
}

/** XAdES has one place for it, and Office another. */
function claimedTime(elements: Element[]): string | null {
  const [time] = elements.flatMap((element) => [
    ...descendantsNamed(element, 'SigningTime'),
    ...descendantsNamed(element, 'SignatureTime').flatMap((each) => childrenNamed(each, 'Value')),
  ]);
  return isoTime(new Date(time?.textContent?.trim() ?? NaN));
}

function bytesOf(element: Element | undefined): Buffer {
  return Buffer.from(element?.textContent ?? '', 'base64');
}
