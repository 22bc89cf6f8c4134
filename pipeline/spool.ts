import { randomUUID } from 'node:crypto';
import { open, unlink, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Keeps many files' bytes out of memory. Its one temporary file has no name, so nothing stays behind after a kill. */
export class Spool {
  size = 0;
  readonly #file: FileHandle;
  readonly #places = new Map<string, { start: number; length: number }>();

  private constructor(file: FileHandle) {
    this.#file = file;
  }

  static async open(): Promise<Spool> {
    const path = join(tmpdir(), `docai-${randomUUID()}`);
    const file = await open(path, 'ax+', 0o600);
    await unlink(path);
    return new Spool(file);
  }

  /** Wait for one call before the next. */
  async add(files: [name: string, bytes: Uint8Array][]): Promise<void> {
    for (const [name, { length }] of files) {
      this.#places.set(name, { start: this.size, length });
      this.size += length;
    }
    await this.#file.appendFile(files.length === 1 ? files[0]![1] : Buffer.concat(files.map(([, bytes]) => bytes)));
  }

  async read(name: string): Promise<Buffer | undefined> {
    const place = this.#places.get(name);
    if (!place) return undefined;
    const { buffer, bytesRead } = await this.#file.read(
      Buffer.allocUnsafeSlow(place.length),
      0,
      place.length,
      place.start,
    );
    return buffer.subarray(0, bytesRead);
  }

  /** Reads that are under way finish first. */
  close(): Promise<void> {
    return this.#file.close();
  }
}
