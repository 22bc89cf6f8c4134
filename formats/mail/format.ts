import { isOutlookMessage } from '../container-type.ts';
import { asOnePage, type Format } from '../format.ts';
import type { OpenedMail } from './mail.ts';
import { isMime } from './sniff.ts';

export const eml = mailFormat('EML', isMime, async (bytes) => (await import('./eml.ts')).openEml(bytes));
export const msg = mailFormat(
  'MSG',
  ({ bytes, head }) => isOutlookMessage(bytes, head),
  async (bytes) => (await import('./msg.ts')).openMsg(bytes),
);

function mailFormat<Type extends string>(
  type: Type,
  sniff: Format['sniff'],
  open: (bytes: Buffer) => Promise<OpenedMail>,
): Format<Type> {
  // A mail is asked for its text and then for its attachments, and is parsed once for both.
  const opened = new WeakMap<Buffer, Promise<OpenedMail>>();
  const openOnce = (bytes: Buffer): Promise<OpenedMail> =>
    opened.get(bytes) ?? opened.set(bytes, open(bytes)).get(bytes)!;
  return {
    type,
    version: 1,
    sniff,
    read: asOnePage(async () => {
      const { mailDocument } = await import('./mail.ts');
      return async (bytes, context) => mailDocument(await openOnce(bytes), context);
    }),
    members: async (bytes) => (await openOnce(bytes)).attachments,
  };
}
