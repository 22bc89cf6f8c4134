import { createUnzip, unzipSync, type ZlibOptions } from 'node:zlib';
import { isOverflow, pastRoom } from './limits.ts';

/** So much is unpacked at the first go. Anything larger is measured first, so that a bomb never lies in memory. */
const UNMEASURED_BYTES = 32 * 2 ** 20;
const MEASURING_CHUNK = 256 * 1024;

/** Unpacks gzip or zlib data, whose size is not known beforehand. Throws a `Refusal` if that is more than `room`. */
export async function inflateWithin(packed: Uint8Array, room: number, options: ZlibOptions = {}): Promise<Buffer> {
  try {
    return unzipSync(packed, { ...options, maxOutputLength: Math.max(1, Math.min(room, UNMEASURED_BYTES)) });
  } catch (error) {
    if (!isOverflow(error)) throw error;
    let size = 0;
    for await (const chunk of createUnzip({ ...options, chunkSize: MEASURING_CHUNK }).end(packed))
      if ((size += (chunk as Buffer).length) > room) throw pastRoom(room, error);
    // One chunk that takes the whole file spares a copy of it.
    return unzipSync(packed, { ...options, chunkSize: size + MEASURING_CHUNK });
  }
}
