import { Refusal } from '../../core/errors.ts';
import { formatSize } from '../../core/sizes.ts';

/** Of XML elements. A table in a table takes three levels, and a text box about twelve. */
export const DEEPEST_NESTING = 256;

/** Real XML packs 5 to 50 times. What packs far tighter is filler, and gets only a share of the limit. */
const FILLER = { ratio: 200, shareOfLimit: 1 / 16 };

export interface PartSize {
  fileName: string;
  compressedSize: number;
  uncompressedSize: number;
}

export function nestedTooDeep(): Refusal {
  return new Refusal(
    'nested-too-deep',
    `The file's XML is nested more than ${DEEPEST_NESTING} levels deep. ` +
      'Flatten its nested tables or groups and save it again.',
  );
}

export function checkPageCount(count: number, unit: 'pages' | 'slides' | 'sheets', maxPages: number): void {
  if (count <= maxPages) return;
  throw new Refusal(
    'too-many-pages',
    `The file has more than ${maxPages} ${unit}. Split it, or raise the page limit (DOCAI_MAX_PAGES).`,
  );
}

/** Judges by the sizes that the archive declares. A part that outgrows its own is stopped while it unpacks. */
export function checkDeclaredSizes(parts: readonly PartSize[], limit: number): void {
  const total = (some: readonly PartSize[]): number => some.reduce((sum, part) => sum + part.uncompressedSize, 0);
  checkUnpackedSize(total(parts), limit);
  const filler = parts.filter(
    (part) => /\.(?:xml|rels)$/i.test(part.fileName) && part.uncompressedSize > FILLER.ratio * part.compressedSize,
  );
  checkUnpackedSize(total(filler), limit * FILLER.shareOfLimit, ` for XML that is packed over ${FILLER.ratio} times`);
}

export function checkUnpackedSize(size: number, limit: number, scope = ''): void {
  if (size <= limit) return;
  throw new Refusal(
    'unpacks-too-large',
    `The file unpacks to at least ${formatSize(size)}, past the limit of ${formatSize(limit)}${scope}. ` +
      'Split it, or raise the limit (DOCAI_MAX_UNPACKED_SIZE).',
  );
}
