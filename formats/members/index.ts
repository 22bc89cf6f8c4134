import { posix } from 'node:path';
import { sum } from '../../core/collections.ts';
import { Refusal } from '../../core/errors.ts';
import type { ExtractionSettings } from '../../core/extraction.ts';
import type { Degradation } from '../../core/issues.ts';
import { isLitter, isSystemEntry } from '../../core/litter.ts';
import { detectHolder } from '../file-type.ts';
import type { Format } from '../format.ts';
import { blame } from '../reader-errors.ts';
import { checkMemberCount, pastRoom, roomFor } from './limits.ts';
import type { Member } from './member.ts';

const LONGEST_NAME = 500;

export interface Members {
  members: Member[];
  /** Why a document's attachments could not be listed. */
  issues: Degradation[];
}

type Limits = Pick<ExtractionSettings, 'maxUnpackedBytes'>;

/** The files directly inside a file of any type. Throws a `Refusal` past a limit, and for an archive that cannot be opened. */
export async function membersOf(bytes: Buffer, fileName: string, limits: Limits): Promise<Members> {
  return membersIn(await detectHolder(bytes, fileName), bytes, fileName, limits);
}

/** The same for a file whose format is known. */
export async function membersIn(
  format: Format | undefined,
  bytes: Buffer,
  fileName: string,
  { maxUnpackedBytes }: Limits,
): Promise<Members> {
  if (!format?.members) return { members: [], issues: [] };
  const room = roomFor(bytes.length, maxUnpackedBytes);
  try {
    const listed = await format.members(bytes, { fileName, room });
    const members = listed.map((member) => ({ ...member, name: cleanName(member.name) })).filter(isDocument);
    checkMemberCount(members.length);
    if (sum(members, ({ size }) => size) > room) throw pastRoom(room);
    return { members, issues: [] };
  } catch (error) {
    const blamed = blame(error, format.type);
    if (!(blamed instanceof Refusal)) throw blamed;
    blamed.fileType ??= format.type;
    if (format.isArchive || blamed.code !== 'corrupt') throw blamed;
    const message = `The files inside it could not be listed. ${blamed.message}`;
    return { members: [], issues: [{ code: 'unread-part', message }] };
  }
}

/** Whoever takes a row's path for one on a disk must not be led out of their folder. */
function cleanName(name: string): string {
  const parts = name.replace(/\p{Cc}/gu, '').split(/[/\\]/);
  const path = parts.filter((part) => !/^\.{0,2}$/.test(part)).join('/');
  const extension = posix.extname(path).slice(0, 16);
  const short = path.length > LONGEST_NAME ? `${path.slice(0, LONGEST_NAME)}…${extension}` : path;
  return short.toWellFormed() || 'unnamed';
}

/** macOS packs a file's attributes beside it, under its name after `._`. */
function isDocument({ name }: Member): boolean {
  const base = posix.basename(name);
  return !base.startsWith('._') && !isLitter(base) && !name.split('/').some(isSystemEntry);
}
