import PostalMime, { type Address, type Attachment, type Email } from 'postal-mime';
import type { Correspondent } from '../../core/extraction.ts';
import { memberOf, type Member } from '../members/member.ts';
import { decorationTest } from './decoration.ts';
import { correspondent, encryptedMail, type OpenedMail } from './mail.ts';
import { asEightBit } from './sniff.ts';

const DETACHED_SIGNATURE = /^application\/(?:x-)?(?:pkcs7|pgp)-signature$/;
const ENVELOPE = /^application\/(?:x-)?pkcs7-mime\b/i;
/** A mail may be signed, and then signed again by a gateway. */
const MOST_ENVELOPES = 3;
/** The extension tells the text formats apart, so a part without a name needs the right one. */
const EXTENSIONS: Partial<Record<string, string>> = {
  'message/rfc822': '.eml',
  'application/pdf': '.pdf',
  'text/html': '.html',
  'text/csv': '.csv',
  'text/calendar': '.ics',
  'text/plain': '.txt',
};

export async function openEml(bytes: Buffer): Promise<OpenedMail> {
  // A mail that was saved from a mailbox starts with a line that is no header.
  const raw = asEightBit(bytes);
  const email = await parse(raw.toString('latin1', 0, 5) === 'From ' ? raw.subarray(raw.indexOf('\n') + 1) : raw);
  const { html, text, attachments } = await withoutEnvelopes(email);
  const isDecoration = decorationTest(html);
  const members: Member[] = [];
  let inlinePictures = 0;
  for (const attachment of attachments.filter(({ mimeType }) => !DETACHED_SIGNATURE.test(mimeType))) {
    const { mimeType, contentId, disposition, related } = attachment;
    const isInline = Boolean(related) || (disposition === 'inline' && contentId !== undefined);
    const content = contentOf(attachment);
    if (mimeType.startsWith('image/') && (await isDecoration({ contentId, isInline, content }))) inlinePictures++;
    else members.push(memberOf(attachment.filename || `attachment${EXTENSIONS[mimeType] ?? ''}`, content));
  }
  const sent = new Date(email.date ?? NaN);
  const facts = {
    from: peopleOf(email.from && [email.from])[0],
    to: peopleOf(email.to),
    cc: peopleOf(email.cc),
    bcc: peopleOf(email.bcc),
    subject: email.subject,
    date: Number.isNaN(sent.getTime()) ? undefined : sent.toISOString().replace('.000', ''),
    messageId: email.messageId?.toWellFormed(),
    inlinePictures: inlinePictures || undefined,
  };
  return { facts, html, text, attachments: members };
}

const parse = (raw: Uint8Array): Promise<Email> => PostalMime.parse(raw, { forceRfc822Attachments: true });

const contentOf = ({ content }: Attachment): Uint8Array =>
  typeof content === 'string' ? Buffer.from(content) : new Uint8Array(content);

function peopleOf(addresses: Address[] = []): Correspondent[] {
  return addresses
    .flatMap((each) => each.group ?? [each])
    .flatMap(({ name, address }) => correspondent(name, address) ?? []);
}

/** S/MIME can pack the whole body into its signature, where it is a mail of its own without the headers. */
async function withoutEnvelopes(outer: Email): Promise<Email> {
  let email = outer;
  for (let opened = 0; opened < MOST_ENVELOPES; opened++) {
    const type = email.headers.find(({ key }) => key === 'content-type')?.value ?? '';
    if (/^multipart\/encrypted\b/i.test(type)) throw encryptedMail();
    if (!ENVELOPE.test(type) || !email.attachments[0]) break;
    email = await parse((await import('./signed-data.ts')).signedContent(contentOf(email.attachments[0])));
  }
  return email;
}
