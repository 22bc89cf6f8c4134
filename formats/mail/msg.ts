import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import { decompressRTF } from '@kenjiuno/decompressrtf';
import type msgReader from '@kenjiuno/msgreader';
import type { FieldsData } from '@kenjiuno/msgreader';
import iconv from 'iconv-lite';
import type { Correspondent, MailFacts } from '../../core/extraction.ts';
import { checkCompoundFile } from '../compound-file.ts';
import { memberOf, unreadableMember, type Member } from '../members/member.ts';
import { codePageOfLocale, encodingOf } from './code-pages.ts';
import { decorationTest } from './decoration.ts';
import { correspondent, type OpenedMail } from './mail.ts';

// The package's default export differs between module loaders, and is the same for every `require`.
const { default: MsgReader } = createRequire(import.meta.url)('@kenjiuno/msgreader') as typeof msgReader;
type Reader = InstanceType<typeof MsgReader>;

const PICTURE = /\.(?:png|jpe?g|gif|bmp|webp)$/i;

export async function openMsg(bytes: Buffer): Promise<OpenedMail> {
  checkCompoundFile(bytes);
  const reader = readerOf(bytes);
  const message = reader.getFileData();
  if (message.error) throw new Error(message.error);
  const facts = factsOf(message);
  const [envelope] = message.attachments ?? [];
  if (/\.SMIME\b/i.test(message.messageClass ?? '') && envelope) {
    const inner = await openSigned(Buffer.from(reader.getAttachment(envelope).content));
    return { ...inner, facts: { ...facts, inlinePictures: inner.facts.inlinePictures } };
  }

  const html = message.bodyHtml ?? (message.html && decodeHtml(Buffer.from(message.html), message));
  const rtf = html ? undefined : richTextOf(message);
  const isDecoration = decorationTest(html);
  const attachments: Member[] = [];
  for (const attachment of message.attachments ?? []) {
    const name = nameOf(attachment);
    try {
      if (attachment.dataId === undefined && !attachment.innerMsgContent)
        throw new Error('the message holds only a link to it, or an object that only Outlook shows');
      const { content } = reader.getAttachment(attachment);
      const { pidContentId: contentId, attachmentHidden } = attachment;
      // Outlook often keeps the HTML only inside the Rich Text.
      const isInline = Boolean(attachmentHidden || (contentId && rtf?.includes(`cid:${contentId}`)));
      if (PICTURE.test(name) && (await isDecoration({ contentId, isInline, content })))
        facts.inlinePictures = (facts.inlinePictures ?? 0) + 1;
      else attachments.push(memberOf(name, content));
    } catch (error) {
      attachments.push(unreadableMember(name, error));
    }
  }
  return { facts, html, text: message.body, rtf, attachments };
}

/** Older messages keep their texts in a code page, which is only known after a first reading. */
function readerOf(bytes: Buffer): Reader {
  const open = (): Reader => new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length));
  const { messageCodepage, messageLocaleId, internetCodepage } = open().getFileData();
  const codePage = messageCodepage ?? (messageLocaleId ? codePageOfLocale(messageLocaleId) : internetCodepage);
  return Object.assign(open(), { parserConfig: { ansiEncoding: encodingOf(codePage) ?? 'cp1252' } });
}

function richTextOf({ compressedRtf }: FieldsData): Buffer | undefined {
  const packed = Buffer.from(compressedRtf ?? []);
  if (packed.length === 0) return undefined;
  // The library reads as many bytes as the first four declare, whether they are there or not.
  if (packed.readUInt32LE(0) > packed.length) throw new Error('its Rich Text is cut short');
  return Buffer.from(decompressRTF([...packed]));
}

function decodeHtml(html: Buffer, { internetCodepage }: FieldsData): string {
  return isUtf8(html) ? String(html) : iconv.decode(html, encodingOf(internetCodepage) ?? 'cp1252');
}

function nameOf({ innerMsgContent, fileName, fileNameShort, name }: FieldsData): string {
  if (innerMsgContent) return `${(name || 'attachment').replace(/[/\\]/g, ' ').replace(/\.msg$/i, '')}.msg`;
  return fileName || fileNameShort || name || 'attachment';
}

function factsOf(message: FieldsData): MailFacts {
  // Inside Exchange an address is a directory entry, such as /O=COMPANY/CN=ADA.
  const mailAddress = (...addresses: (string | undefined)[]): string | undefined =>
    addresses.find((address) => address?.includes('@'));
  const recipients = (kind: FieldsData['recipType']): Correspondent[] =>
    (message.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === kind)
      .flatMap(({ name, smtpAddress, email }) => correspondent(name, mailAddress(smtpAddress, email)) ?? []);
  const { senderName, senderSmtpAddress, senderEmail, sentRepresentingSmtpAddress } = message;
  const sent = new Date(message.clientSubmitTime ?? message.messageDeliveryTime ?? NaN);
  return {
    from: correspondent(senderName, mailAddress(senderSmtpAddress, senderEmail, sentRepresentingSmtpAddress)),
    to: recipients('to'),
    cc: recipients('cc'),
    bcc: recipients('bcc'),
    subject: message.subject,
    date: Number.isNaN(sent.getTime()) ? undefined : sent.toISOString().replace('.000', ''),
    messageId: message.messageId?.toWellFormed(),
  };
}

/** Outlook keeps a signed mail's content as its one attachment: either as MIME, or inside the signature. */
async function openSigned(envelope: Buffer): Promise<OpenedMail> {
  const isSequence = envelope[0] === 0x30;
  const mime = isSequence ? (await import('./signed-data.ts')).signedContent(envelope) : envelope;
  return (await import('./eml.ts')).openEml(mime);
}
