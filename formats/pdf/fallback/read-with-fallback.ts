import type { PDFParse } from 'pdf-parse';
import { messageOf } from '../../../core/errors.ts';
import type { Degradation } from '../../../core/issues.ts';
import { hiddenText } from '../../hidden.ts';
import type { ReadContext, ReadDocument, ReadPage } from '../../reader.ts';
import { checkPageCount, corrupt, needsPassword, propertiesOf } from '../document.ts';
import { openWithPdfParse } from '../pdf-parse.ts';
import { redactedText } from './black-boxes.ts';
import { documentOf, drawingOptions } from './pdfjs.ts';

/** The second try, with pdf-parse: plain lines of text, with no layout, tables or OCR. `cause` is why the first failed. */
export async function readWithFallback(bytes: Buffer, context: ReadContext, cause: string): Promise<ReadDocument> {
  const parser = await openWithPdfParse(bytes, drawingOptions());
  try {
    const about = await parser.getInfo().catch((error: unknown) => {
      throw error instanceof Error && error.name === 'PasswordException' ? needsPassword() : corrupt(cause, error);
    });
    checkPageCount(about.total, context.settings.maxPages);

    const message = `The PDF file is damaged (${cause}), so a simpler parser read it, without layout or tables. Export it again for a full result.`;
    const issues: Degradation[] = [{ code: 'fallback-parser', message }];
    const pages: ReadPage[] = [];
    for (let number = 1; number <= about.total; number++) {
      const {
        shown: text,
        covered,
        why,
      } = await textOfPage(parser, number).then(
        (result) => ({ ...result, why: 'it may be a scan' }),
        (error: unknown) => ({ shown: '', covered: '', why: messageOf(error) }),
      );
      pages.push({
        number,
        blocks: [{ kind: 'verbatim', text }],
        hidden: [hiddenText('covered', covered, context.settings)],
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

/** Fails for a page that cannot be drawn, since its text may be redacted. */
async function textOfPage(parser: PDFParse, number: number): Promise<{ shown: string; covered: string }> {
  const { pages } = await parser.getText({ partial: [number] });
  const shown = pages[0]?.text.trim() ?? '';
  const redacted = shown ? await redactedText(await documentOf(parser), number) : undefined;
  return redacted ?? { shown, covered: '' };
}
