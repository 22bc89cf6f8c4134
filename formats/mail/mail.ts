// What EML and MSG have in common, once they are opened.
import { Refusal } from '../../core/errors.ts';
import type { Correspondent, ExtractionSettings, MailFacts } from '../../core/extraction.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { cleanText, oneLine } from '../clean-text.ts';
import type { Member } from '../members/member.ts';
import type { ReaderContext, ReadDocument, ReadPage } from '../reader.ts';

export interface OpenedMail {
  facts: MailFacts;
  /** The same body in several forms. Any of them may be missing. */
  html?: string;
  text?: string;
  rtf?: Buffer;
  attachments: Member[];
}

export function encryptedMail(): Refusal {
  return new Refusal('needs-password', 'The mail is encrypted. Open it in your mail program and save it decrypted.');
}

const tidy = (text: string | undefined): string | undefined => oneLine(cleanText(text ?? '')) || undefined;

export function correspondent(name: string | undefined, address: string | undefined): Correspondent | undefined {
  const found = { name: name === address ? undefined : tidy(name), address: tidy(address) };
  return found.name || found.address ? found : undefined;
}

const shown = ({ name, address }: Correspondent): string =>
  name && address ? `${name} <${address}>` : (name ?? address!);

/** The headers that a mail program shows, and then the body. */
export async function mailDocument(
  { facts, html, text, rtf }: OpenedMail,
  context: ReaderContext,
): Promise<ReadDocument> {
  const mail = { ...facts, subject: tidy(facts.subject) };
  const headers = Object.entries({
    From: mail.from && shown(mail.from),
    To: mail.to.map(shown).join(', '),
    Cc: mail.cc.map(shown).join(', '),
    Bcc: mail.bcc.map(shown).join(', '),
    Date: mail.date,
    Subject: mail.subject,
  }).flatMap(([label, value]): FoundBlock[] => (value ? [{ kind: 'paragraph', text: `${label}: ${value}` }] : []));
  const author = mail.from?.name ?? mail.from?.address;
  const rich = rtf && !text?.trim() ? await (await import('../rtf/read-rtf.ts')).readRtf(rtf, context) : undefined;
  const { blocks, hidden } = rich?.pages[0] ?? (await bodyOf(html, text, context.settings));
  return {
    pages: [{ number: null, method: 'text', blocks: headers.concat(blocks), hidden }],
    properties: { title: mail.subject, author, createdAt: mail.date, mail },
    issues: rich?.issues ?? [],
  };
}

/** The HTML is what the recipient sees, and it has the tables. The plain text may be no more than a stub. */
async function bodyOf(
  html: string | undefined,
  text: string | undefined,
  settings: ExtractionSettings,
): Promise<Pick<ReadPage, 'blocks' | 'hidden'>> {
  const body = html ? (await import('../html/blocks.ts')).blocksOfHtml(html, settings) : { blocks: [] };
  return body.blocks.length > 0 || !text?.trim()
    ? body
    : { blocks: [{ kind: 'verbatim', text: text.replace(/\r\n?/g, '\n') }] };
}
