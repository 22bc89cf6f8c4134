/** A file inside a file: an attachment, a member of an archive, or an embedded object. */
export interface Member {
  /** As the container gives it. It is only ever data, and never a path on a disk. */
  name: string;
  /** What the container declares. `read` never gives more. */
  size: number;
  /** Its container's reader has read it in place, so its text is part of the container's too. */
  isInText?: boolean;
  /** Throws when this one member cannot be unpacked. */
  read(): Promise<Buffer>;
}

export interface MemberContext {
  fileName: string;
  /** How many bytes the members may unpack to. A lister that must unpack to learn a size stops there. */
  room: number;
}

/** Gives the members in the container's own order. */
export type MemberLister = (bytes: Buffer, context: MemberContext) => Promise<Member[]>;

export function memberOf(name: string, content: Uint8Array): Member {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  return { name, size: bytes.length, read: () => Promise.resolve(bytes) };
}

/** For a member whose fault shows while it is listed. It still gets a row, which says why it was not read. */
export function unreadableMember(name: string, cause: unknown): Member {
  return { name, size: 0, read: () => Promise.reject(cause as Error) };
}
