import { messageOf } from '../../core/errors.ts';
import type { Degradation } from '../../core/issues.ts';
import type { ReadContext, ReadDocument, ReadPage } from '../reader.ts';
import { checkPageCount, corrupt, needsPassword, propertiesOf } from './document.ts';
import { openWithPdfParse } from './pdf-parse.ts';

/** The second try, with pdf-parse: plain lines of text, with no layout, tables or OCR. `cause` is why the first failed. */
export async function readWithFallback(bytes: Buffer, context: ReadContext, cause: string): Promise<ReadDocument> {
  const parser = await openWithPdfParse(bytes);
  try {
    const about = await parser.getInfo().catch((error: unknown) => {
      throw error instanceof Error && error.name === 'PasswordException' ? needsPassword() : corrupt(cause, error);
    });
    checkPageCount(about.total, context.settings.maxPages);

    const message = `The PDF file is damaged (${cause}), so a simpler parser read it, without layout or tables. Export it again for a full result.`;
    const issues: Degradation[] = [{ code: 'fallback-parser', message }];
    const pages: ReadPage[] = [];
    for (let number = 1; number <= about.total; number++) {
      const { text, why } = await parser.getText({ partial: [number] }).then(
        (result) => ({ text: result.pages[0]?.text.trim() ?? '', why: 'it may be a scan' }),
        (error: unknown) => ({ text: '', why: messageOf(error) }),
      );
      pages.push({
        number,
        blocks: [{ kind: 'verbatim', text }],
        method: text ? 'text' : 'unread',
        reason: 'fallback-parser',
      });
      if (!text)
        issues.push({
          code: 'unread-page',
          message: `No text could be read from the page (${why}). Export the file again.`,
          page: number,
        });
      context.progress();
    }
    if (pages.every(({ method }) => method === 'unread')) throw corrupt(cause);

    const info = (about.info ?? {}) as Record<string, unknown>;
    return {
      pages,
      issues,
      properties: propertiesOf((key) => (typeof info[key] === 'string' ? info[key] : ''), about.total),
    };
  } finally {
    await parser.destroy();
  }
}
