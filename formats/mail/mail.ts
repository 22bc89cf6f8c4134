// What EML and MSG have in common, once they are opened.
import { Refusal } from '../../core/errors.ts';
import type { Correspondent, ExtractionSettings, MailFacts } from '../../core/extraction.ts';
import type { Degradation } from '../../core/issues.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { cleanText, oneLine } from '../clean-text.ts';
import type { Member } from '../members/member.ts';
import type { ReadDocument, ReadPage } from '../reader.ts';

export interface OpenedMail {
  facts: MailFacts;
  /** The same body in two forms. Either may be missing. */
  html?: string;
  text?: string;
  attachments: Member[];
  issues?: Degradation[];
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
  { facts, html, text, issues = [] }: OpenedMail,
  settings: ExtractionSettings,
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
  const { blocks, hidden } = await bodyOf(html, text, settings);
  return {
    pages: [{ number: null, method: 'text', blocks: headers.concat(blocks), hidden }],
    properties: { title: mail.subject, author, createdAt: mail.date, mail },
    issues,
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
