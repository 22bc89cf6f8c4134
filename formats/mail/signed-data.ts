import { ContentInfo, SignedData } from 'pkijs';
import { encryptedMail } from './mail.ts';

/** The content that an S/MIME signature encloses. The signature is not checked. */
export function signedContent(envelope: Uint8Array): Buffer {
  const info = ContentInfo.fromBER(new Uint8Array(envelope));
  if (info.contentType !== ContentInfo.SIGNED_DATA) throw encryptedMail();
  const { eContent } = new SignedData({ schema: info.content as unknown }).encapContentInfo;
  if (!eContent) throw new Error('its signature encloses no content');
  return Buffer.from(eContent.getValue());
}
