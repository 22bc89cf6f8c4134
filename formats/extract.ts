import { Refusal } from '../core/errors.ts';
import type { Extraction, FileType } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import { isPicked, type PageRanges } from '../core/page-ranges.ts';
import { fillCellValues } from './cell-value.ts';
import { cleanBlocks } from './clean-blocks.ts';
import { detectFormat } from './file-type.ts';
import { settleHidden } from './hidden.ts';
import { readerVersion } from './index.ts';
import { membersIn } from './members/index.ts';
import { toPageModel } from './page-model.ts';
import { PageSchedule, type PartRequest } from './page-schedule.ts';
import { completeProperties } from './properties.ts';
import { blame } from './reader-errors.ts';
import type { ReadContext, ReadDocument } from './reader.ts';
import { spellTypedCheckBoxes } from './typed-check-boxes.ts';

const NO_TEXT: Degradation = {
  code: 'no-text',
  message: 'The file is valid, but no text was found in it. Check that it is the one you meant to upload.',
};

const MEMBERS_LEFT: Degradation = {
  code: 'unread-member',
  message: 'The files inside it are not part of this text. "docai ingest" gives each of them a row.',
};

/** `version` is that of `readerVersion` for this document. `holdsMore` says that files inside it are not in its text. */
export type PartResult = { extraction: Extraction; version: string; holdsMore: boolean } | { awaitingOcr: number[] };

/** Reads a file of any supported type, or the pages of it that are picked. Throws a `Refusal` when the file is at fault. */
export async function extract(
  bytes: Buffer,
  fileName: string,
  context: ReadContext,
  pick?: PageRanges,
): Promise<Extraction> {
  const result = await extractPart(bytes, fileName, context, { drafts: [], mayOcr: true, pick });
  if (!('extraction' in result)) throw new Error('The reader left pages out, although it was asked for all of them.');
  const { extraction } = result;
  if (result.holdsMore) extraction.issues.push({ ...MEMBERS_LEFT });
  return extraction;
}

/** Reads the pages that the request still lacks. Under `only` it never gives an extraction. */
export async function extractPart(
  bytes: Buffer,
  fileName: string,
  context: ReadContext,
  request: PartRequest,
): Promise<PartResult> {
  const format = await detectFormat(bytes, fileName);
  const pages = new PageSchedule(request, () => context.progress());
  const document = await format.read(bytes, { ...context, pages }).catch((error: unknown) => {
    const blamed = blame(error, format.type);
    if (blamed instanceof Refusal) blamed.fileType ??= format.type;
    throw blamed;
  });
  if (!document || request.only) return { awaitingOcr: pages.awaitingOcr };
  const { members, issues } = await membersIn(format, bytes, fileName, context.settings);
  document.properties.members = members.length || undefined;
  document.issues.push(...issues);
  return {
    extraction: await assemble(request.pick ? picked(document, request.pick) : document, format.type, context),
    version: readerVersion(format.type, pages.usedOcr),
    holdsMore: members.some(({ isInText }) => !isInText),
  };
}

function picked({ pages, properties, issues }: ReadDocument, pick: PageRanges): ReadDocument {
  return {
    pages: pages.filter(({ number }) => isPicked(number, pick)),
    properties: { ...properties, pages: properties.pages ?? pages.at(-1)?.number ?? undefined },
    issues: issues.filter(({ page }) => !page || isPicked(page, pick)),
  };
}

async function assemble(document: ReadDocument, fileType: FileType, context: ReadContext): Promise<Extraction> {
  document.properties.hidden = settleHidden(document.pages);
  for (const page of document.pages) {
    page.blocks = cleanBlocks(page.blocks);
    spellTypedCheckBoxes(page, fileType);
  }
  const { pages, tables } = toPageModel(document.pages);
  context.progress();
  fillCellValues(tables);
  context.progress();

  const issues = document.issues.map((issue) => ({ ...issue, message: issue.message.toWellFormed() }));
  if (issues.length === 0 && !document.properties.members && pages.every((page) => page.text === ''))
    issues.push({ ...NO_TEXT });
  return { fileType, pages, tables, properties: await completeProperties(document, pages, fileType), issues };
}
