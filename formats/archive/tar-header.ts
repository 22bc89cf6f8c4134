const HEADER_LENGTH = 512;
const CHECKSUM = { start: 148, end: 156 };
const SPACE = 0x20;

/** The oldest TAR files have no mark, so the checksum of the first header decides. Its own place counts as spaces. */
export function isTar(bytes: Buffer): boolean {
  const digits = /^ *([0-7]{4,7})[ \0]/.exec(bytes.toString('latin1', CHECKSUM.start, CHECKSUM.end))?.[1];
  if (!digits || bytes.length < HEADER_LENGTH) return false;
  const isChecksum = (at: number): boolean => at >= CHECKSUM.start && at < CHECKSUM.end;
  const total = bytes.subarray(0, HEADER_LENGTH).reduce((sum, byte, at) => sum + (isChecksum(at) ? SPACE : byte), 0);
  return total === parseInt(digits, 8);
}
