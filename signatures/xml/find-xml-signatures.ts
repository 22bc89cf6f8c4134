import {
  checkSignatureCount,
  nothingFound,
  type Findings,
  type FoundSignature,
  type SignatureContext,
} from '../findings.ts';

/** In UTF-8 and in UTF-16. */
const NAMESPACE_SPELLINGS = (['latin1', 'utf16le'] as const).map((encoding) =>
  Buffer.from('2000/09/xmldsig#', encoding).subarray(0, -1),
);

/** The signatures inside an XML file, such as an electronic invoice. */
export async function findXmlSignatures(bytes: Buffer, context: SignatureContext): Promise<Findings> {
  if (!NAMESPACE_SPELLINGS.some((spelling) => bytes.includes(spelling))) return nothingFound();
  const { decodeBytes } = await import('../../formats/text/decode.ts');
  const { parseDom } = await import('./dom.ts');
  const { verifyXmlSignature, XML_SIGNATURE } = await import('./xml-signature.ts');
  const document = parseDom(decodeBytes(bytes).text);
  const root = document.documentElement;
  const signatures = Array.from(document.getElementsByTagNameNS(XML_SIGNATURE, 'Signature'));
  checkSignatureCount(signatures.length);

  const digital = signatures.map((signature): FoundSignature => {
    context.progress();
    const { signed, ...verification } = verifyXmlSignature(signature);
    // A signature may also be the root, and hold what it signs.
    const holdsAll =
      signature === root &&
      Array.from(root.getElementsByTagNameNS(XML_SIGNATURE, 'Object')).every(
        (object) => signed.includes(object) || holdsOnlyProperties(object),
      );
    const coversWholeFile = verification.intact === true && (signed.includes(root) || holdsAll);
    const problem =
      verification.intact && !coversWholeFile ? 'Only a part of the document is signed.' : verification.problem;
    return { kind: 'approval', ...verification, coversWholeFile, ...(problem && { problem }) };
  });
  return { ...nothingFound(), digital };
}

/** XAdES describes the signature in an object of its own, which is no content. */
function holdsOnlyProperties(object: Element): boolean {
  return Array.from(object.childNodes).every(
    (node) => (node as Element).localName === 'QualifyingProperties' || node.nodeValue?.trim() === '',
  );
}
