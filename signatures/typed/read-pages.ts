import { Refusal } from '../../core/errors.ts';
import type { FileType } from '../../core/extraction.ts';
import type { Page } from '../../core/page-model.ts';
import type { SignatureContext } from '../findings.ts';

/** They hold data, where "/s/" is a value like any other. */
const DATA_FORMATS: readonly string[] = ['CSV', 'JSON', 'XML'];

export function canHoldTypedSignature(type: FileType): boolean {
  return !DATA_FORMATS.includes(type);
}

/**
 * Reads the text for a run in which text-extraction has not stored it yet. `numbers` are the pages that show a sign of
 * a typed signature, and only they may be read by OCR. Gives nothing for a file that its reader refuses.
 */
export async function readPages(
  bytes: Buffer,
  fileName: string,
  context: SignatureContext,
  numbers?: number[],
): Promise<Page[] | undefined> {
  if (numbers?.length === 0) return [];
  const { extract } = await import('../../formats/extract.ts');
  const { settings } = context;
  const ocr = { ...settings.ocr, enable: settings.ocr.enable && numbers !== undefined };
  const pick = numbers?.map((number) => ({ first: number, last: number }));
  try {
    return (await extract(bytes, fileName, { ...context, settings: { ...settings, ocr } }, pick)).pages;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
