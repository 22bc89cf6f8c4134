import { extract, type Header } from 'tar-stream';
import { checkMemberCount, MOST_MEMBERS } from '../members/limits.ts';
import { memberOf, unreadableMember, type Member } from '../members/member.ts';
import { decodeNames } from './names.ts';

/** macOS packs a second file beside each, which is no member. */
const FILES_PER_MEMBER = 2;

/** A TAR file has no directory, so the files before a damaged place can still be read. */
export async function tarMembers(bytes: Buffer): Promise<Member[]> {
  const archive = extract({ filenameEncoding: 'latin1', allowUnknownFormat: true } as object);
  archive.end(bytes);
  const files: { name: Buffer; content?: Buffer }[] = [];
  let damage: unknown;
  try {
    for await (const entry of archive) {
      const isFile = entry.header.type === 'file' || entry.header.type === 'contiguous-file';
      const file: (typeof files)[number] = { name: rawNameOf(entry.header) };
      if (isFile && files.push(file) > MOST_MEMBERS * FILES_PER_MEMBER) break;
      const chunks: Buffer[] = [];
      for await (const chunk of entry) chunks.push(chunk as Buffer);
      file.content = chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
    }
  } catch (error) {
    if (files.length === 0) throw error;
    damage = error;
    if (files.at(-1)!.content) files.push({ name: Buffer.from('the rest of the archive') });
  }
  checkMemberCount(files.length / FILES_PER_MEMBER);
  const names = await decodeNames(files.map(({ name }) => name));
  return files.map(({ content }, at) =>
    content ? memberOf(names[at]!, content) : unreadableMember(names[at]!, damage),
  );
}

/** A name in a PAX header is in UTF-8, and the library has decoded it as such. */
function rawNameOf({ name, pax }: Header): Buffer {
  return Buffer.from(name, (pax as { path?: string } | null)?.path ? 'utf8' : 'latin1');
}
