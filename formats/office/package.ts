import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { ReadContext } from '../reader.ts';
import { checkDeclaredSizes, checkUnpackedSize } from './limits.ts';
import { parseXml, type Take, type XmlOptions } from './parse-xml.ts';
import { attribute, type XmlElement } from './xml.ts';

export interface Relationship {
  id: string;
  /** The last word of its type, such as `slide` or `image`. */
  type: string;
  /** A part's name, or an address outside the file. */
  target: string;
  external: boolean;
}

/** What a file has unpacked so far, together with the files embedded in it. */
export interface Unpacked {
  bytes: number;
}

const BYTES_PER_PROGRESS = 1024 ** 2;
const LONGEST_MENTION = 100;
const LARGE_PART = 8 * 1024 ** 2;

/** The ZIP archive of an Office file. Parts are unpacked on demand, and XML as a stream. */
export class OfficePackage {
  readonly unpacked: Unpacked;
  readonly #zip: ZipFile;
  readonly #context: ReadContext;
  readonly #entries: Map<string, Entry>;
  readonly #opened = new Set<Entry>();
  readonly #relationships = new Map<string, Map<string, Relationship>>();

  private constructor(zip: ZipFile, entries: Entry[], context: ReadContext, unpacked: Unpacked) {
    this.unpacked = unpacked;
    this.#zip = zip;
    this.#context = context;
    this.#entries = new Map(entries.map((entry) => [keyOf(entry.fileName), entry]));
  }

  static async open(bytes: Buffer, context: ReadContext, unpacked: Unpacked = { bytes: 0 }): Promise<OfficePackage> {
    const entries: Entry[] = [];
    let zip: ZipFile;
    try {
      // Names are decoded here because yauzl rejects a leading slash, which matters only when unpacking to a disk.
      zip = await yauzl.fromBufferPromise(bytes, { decodeStrings: false });
      for await (const entry of zip.eachEntry()) {
        entry.fileName = entry.fileNameRaw.toString();
        entries.push(entry);
      }
    } catch (error) {
      throw new Damage('its ZIP archive is cut short or broken', error);
    }
    if (entries.some((entry) => entry.isEncrypted())) {
      throw new Refusal('needs-password', 'The file is an encrypted archive. Save a copy without a password.');
    }
    checkDeclaredSizes(entries, context.settings.maxUnpackedBytes);
    return new OfficePackage(zip, entries, context, unpacked);
  }

  has(part: string): boolean {
    return this.#entries.has(keyOf(part));
  }

  sizeOf(part: string): number | undefined {
    return this.#entries.get(keyOf(part))?.uncompressedSize;
  }

  wasOpened(part: string): boolean {
    const entry = this.#entries.get(keyOf(part));
    return entry !== undefined && this.#opened.has(entry);
  }

  bytes(part: string): Promise<Buffer> {
    return blamingPart(part, () => buffer(this.#chunks(this.#open(part))));
  }

  /** Of a part of any size. */
  digest(part: string, hash: string): Promise<Buffer> {
    return blamingPart(part, async () => {
      const state = createHash(hash);
      for await (const chunk of this.#chunks(this.#open(part))) state.update(chunk);
      return state.digest();
    });
  }

  /** A quick look at a part's bytes, for a short pattern. A part that cannot be read may mention anything. */
  async mayMention(part: string, pattern: RegExp): Promise<boolean> {
    const entry = this.#entries.get(keyOf(part));
    if (!entry) return true;
    let [text, isFound] = ['', false];
    try {
      for await (const chunk of this.#chunks(entry))
        isFound ||= pattern.test((text = text.slice(-LONGEST_MENTION) + chunk.toString('latin1')));
    } catch {
      // The damage is reported when the part is read.
      return true;
    }
    return isFound;
  }

  xml(part: string, take?: Take, options?: XmlOptions): Promise<XmlElement> {
    return blamingPart(part, async () => {
      const entry = this.#open(part);
      // Unpacking takes a twentieth of the time of parsing, so damaged bytes in a large part are looked for first.
      if (entry.uncompressedSize > LARGE_PART) await finished(Readable.from(this.#chunks(entry)).resume());
      return parseXml(this.#chunks(entry), take, options);
    });
  }

  /** By id. Those of the package itself belong to the part `''`. */
  async relationships(part: string): Promise<ReadonlyMap<string, Relationship>> {
    let known = this.#relationships.get(part);
    if (known) return known;
    this.#relationships.set(part, (known = new Map<string, Relationship>()));
    const folder = posix.dirname(part);
    const listing = listingOf(part);
    for (const element of this.has(listing) ? (await this.xml(listing)).children : []) {
      const id = attribute(element, 'Id') ?? '';
      const address = attribute(element, 'Target') ?? '';
      const external = attribute(element, 'TargetMode') === 'External';
      const target = external ? address : posix.resolve('/', folder, address.replaceAll('\\', '/')).slice(1);
      known.set(id, { id, type: posix.basename(attribute(element, 'Type') ?? ''), target, external });
    }
    return known;
  }

  /** The names of the parts of a type that a part refers to. */
  async related(part: string, type: string): Promise<string[]> {
    const all = [...(await this.relationships(part)).values()];
    return all.filter((each) => each.type === type && !each.external).map((each) => each.target);
  }

  /** The part that an `r:id` in a part stands for. */
  async target(part: string, id: string | undefined): Promise<string> {
    const relationship = (await this.relationships(part)).get(id ?? '');
    if (!relationship || relationship.external) throw new Damage(`${part} refers to a part that the file lacks`);
    return relationship.target;
  }

  /** Every part that is referred to by one whose relationships were looked up. */
  referredTo(): Relationship[] {
    return [...this.#relationships.values()].flatMap((some) => [...some.values()].filter((each) => !each.external));
  }

  async mainPart(usualName: string): Promise<string> {
    return (await this.related('', 'officeDocument')).find((part) => this.has(part)) ?? usualName;
  }

  /** Counts against the limit. A small file can name one large part, or one long text, many times over. */
  countUnpacked(bytes: number): void {
    checkUnpackedSize((this.unpacked.bytes += bytes), this.#context.settings.maxUnpackedBytes);
  }

  #open(part: string): Entry {
    const entry = this.#entries.get(keyOf(part));
    if (!entry) throw new Error('it is missing');
    this.#opened.add(entry);
    this.countUnpacked(entry.uncompressedSize);
    return entry;
  }

  async *#chunks(entry: Entry): AsyncGenerator<Buffer> {
    let checksum = 0;
    let sinceProgress = 0;
    for await (const chunk of (await this.#zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      checksum = crc32(chunk, checksum);
      yield chunk;
      if ((sinceProgress += chunk.length) < BYTES_PER_PROGRESS) continue;
      sinceProgress = 0;
      this.#context.progress();
    }
    if (checksum !== entry.crc32) throw new Error('its checksum is wrong');
  }
}

/** A refusal that keeps its cause apart, for when the rest of the file can still be read. */
export class Damage extends Refusal {
  static readonly ADVICE = 'Open the file in Office or LibreOffice and save it again.';
  readonly detail: string;

  constructor(detail: string, cause?: unknown) {
    super('corrupt', `The file is damaged (${detail}). ${Damage.ADVICE}`, { cause });
    this.detail = detail;
  }
}

/** The part that lists a part's relationships. */
export function listingOf(part: string): string {
  return posix.join(posix.dirname(part), '_rels', `${posix.basename(part)}.rels`);
}

/** Part names ignore letter case and may be percent-encoded. Some Windows tools write backslashes. */
export function keyOf(part: string): string {
  return unescape(part).replaceAll('\\', '/').replace(/^\//, '').toLowerCase();
}

async function blamingPart<Result>(part: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    // A RangeError is memory running out, which is not the file's damage.
    if (error instanceof Refusal || error instanceof RangeError) throw error;
    throw new Damage(`${part}: ${messageOf(error)}`, error);
  }
}
