import { Refusal } from '../../core/errors.ts';
import { formatSize } from '../../core/sizes.ts';

export const DEEPEST_LEVEL = 5;
export const MOST_MEMBERS = 10_000;
/** Documents pack up to 50 times. What packs far tighter is filler, and gets only a share of the limit. */
const FILLER = { ratio: 200, shareOfLimit: 1 / 16 };

/** How many bytes the files inside a file of this size may come to. */
export function roomFor(size: number, maxUnpackedBytes: number): number {
  return Math.floor(Math.min(maxUnpackedBytes, Math.max(size * FILLER.ratio, maxUnpackedBytes * FILLER.shareOfLimit)));
}

export function checkMemberCount(count: number): void {
  if (count <= MOST_MEMBERS) return;
  throw new Refusal('too-many-members', `The file holds more than ${MOST_MEMBERS} files. Split it.`);
}

/** `cause` is zlib's error, where only unpacking has shown it. */
export function pastRoom(room: number, cause?: unknown): Refusal {
  return new Refusal(
    'unpacks-too-large',
    `The files inside it unpack to more than ${formatSize(room)}, the limit for a file of its size. ` +
      'Split it, or raise the limit (DOCAI_MAX_UNPACKED_SIZE).',
    { cause },
  );
}

export function tooDeep(): Refusal {
  return new Refusal(
    'nested-too-deep',
    `The file holds files, and is itself ${DEEPEST_LEVEL} levels inside others. Upload it as a file of its own.`,
  );
}

/** Whether zlib stopped at its `maxOutputLength`. */
export function isOverflow(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
}
