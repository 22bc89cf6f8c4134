import { createHash } from 'node:crypto';
import { gzip, tar, zip } from './archive/format.ts';
import { epub } from './epub/format.ts';
import type { Format } from './format.ts';
import { html, mht } from './html/format.ts';
import { avif, bmp, gif, heic, jpeg, png, tiff, webp } from './image/format.ts';
import { doc, ppt, xls } from './legacy/format.ts';
import { eml, msg } from './mail/format.ts';
import { OCR_VERSION } from './ocr/version.ts';
import { docx, pptx, xlsx } from './office/format.ts';
import { odp, ods, odt } from './open-document/format.ts';
import { pdf } from './pdf/format.ts';
import { rtf } from './rtf/format.ts';
import { asciiDoc, csv, json, markdown, plainText, xml } from './text/format.ts';

/** The first format that recognises a file reads it. A PDF may start with other bytes, and text with any, so they come last. */
export const FORMATS = [
  jpeg,
  png,
  tiff,
  bmp,
  webp,
  gif,
  avif,
  heic,
  odt,
  ods,
  odp,
  epub,
  docx,
  xlsx,
  pptx,
  zip,
  tar,
  gzip,
  msg,
  doc,
  xls,
  ppt,
  rtf,
  pdf,
  mht,
  eml,
  html,
  markdown,
  asciiDoc,
  csv,
  xml,
  json,
  plainText,
] as const;

export type KnownFileType = (typeof FORMATS)[number]['type'];

export const FILE_TYPES: readonly KnownFileType[] = FORMATS.map(({ type }) => type).sort();

export function formatOf(fileType: string | undefined): Format | undefined {
  return FORMATS.find(({ type }) => type === fileType);
}

/**
 * The version that text-extraction stores for one document. A file of no known type gets one that follows the list of
 * formats, so that `backfill` tries it again once a format has been added.
 */
export function readerVersion(fileType: string | undefined, usedOcr: boolean): string {
  const format = formatOf(fileType);
  if (!format) return `formats-${createHash('sha256').update(FILE_TYPES.join()).digest('hex').slice(0, 8)}`;
  return `${format.type.toLowerCase()}-${format.version}${usedOcr ? `+ocr-${OCR_VERSION}` : ''}`;
}

/** Whether a version that `readerVersion` gave, in this release or an earlier one, is that of a file that needed OCR. */
export function versionNamesOcr(version: string): boolean {
  return version.includes('+ocr-');
}
