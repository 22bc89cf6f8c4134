import { constants, crc32, inflateRawSync } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { Refusal } from '../../core/errors.ts';
import { checkMemberCount, isOverflow } from '../members/limits.ts';
import type { Member } from '../members/member.ts';
import { decodeNames } from './names.ts';

const METHOD = { stored: 0, deflate: 8 };
const UNICODE_PATH_FIELD = 0x7075;
const FILE_KIND = { mask: 0o170000, link: 0o120000 };
/** Folders, and what macOS packs beside each file, are entries too. */
const ENTRIES_PER_MEMBER = 4;

export async function zipMembers(bytes: Buffer): Promise<Member[]> {
  // Names are decoded here, because yauzl knows one legacy code page only and rejects a leading slash.
  const zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false, validateEntrySizes: false });
  checkMemberCount(zip.entryCount / ENTRIES_PER_MEMBER);
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  const names = await decodeNames(entries.map(rawNameOf));
  const files = entries
    .map((entry, at) => ({ entry, name: names[at]! }))
    .filter(({ entry, name }) => !/[/\\]$/.test(name) && !isLink(entry));
  if (files.length > 0 && files.every(({ entry }) => entry.isEncrypted()))
    throw new Refusal('needs-password', 'The archive is encrypted. Upload a copy without a password.');
  return files.map(({ entry, name }) => ({
    name,
    size: entry.uncompressedSize,
    read: () => unpack(bytes, zip, entry),
  }));
}

const isLink = (entry: Entry): boolean => ((entry.externalFileAttributes >>> 16) & FILE_KIND.mask) === FILE_KIND.link;

/** Some programs add the name in UTF-8, after a version and a checksum of the legacy name. */
function rawNameOf({ fileNameRaw, extraFields }: Entry): Buffer {
  const unicode = extraFields.find(({ id, data }) => id === UNICODE_PATH_FIELD && data.length > 5)?.data;
  return unicode?.readUInt32LE(1) === crc32(fileNameRaw) ? unicode.subarray(5) : fileNameRaw;
}

async function unpack(archive: Buffer, zip: ZipFile, entry: Entry): Promise<Buffer> {
  const { compressionMethod: method, compressedSize, uncompressedSize: size } = entry;
  if (entry.isEncrypted())
    throw new Refusal('needs-password', 'The file is encrypted in its archive. Pack it again without a password.');
  if (method !== METHOD.stored && method !== METHOD.deflate)
    throw new Refusal('unknown-type', `The file is packed by ZIP method ${method}. Pack it again with Deflate.`);
  const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = archive.subarray(fileDataStart, fileDataStart + compressedSize);
  const bytes = method === METHOD.stored ? packed : inflate(packed, size);
  if (bytes.length !== size || crc32(bytes) !== entry.crc32) throw new Error('its checksum is wrong');
  return bytes;
}

/** One chunk that takes the whole file spares a copy of it. */
function inflate(packed: Buffer, size: number): Buffer {
  try {
    return inflateRawSync(packed, { maxOutputLength: size + 1, chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK) });
  } catch (error) {
    throw isOverflow(error) ? new Error('it is larger than the archive says') : error;
  }
}
