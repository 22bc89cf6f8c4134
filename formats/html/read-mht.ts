import { posix } from 'node:path';
import { Refusal } from '../../core/errors.ts';
import type { ReaderContext, ReadDocument } from '../reader.ts';
import { decodePage } from './decode.ts';
import { readPages } from './read-html.ts';

interface Part {
  type: string;
  charset?: string;
  addresses: string[];
  bytes: Buffer;
}

const DEEPEST_NESTING = 8;

/**
 * A page that was saved as one file. Mail parsers join its pages into one body, decode that without regard to the
 * page's own declaration, and drop the addresses of its parts, so the parts are split here.
 */
export async function readMht(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  const text = bytes.toString('latin1');
  const parts = partsOf(text.replace(/^(?:\xef\xbb\xbf)?\s*/, ''), 0);
  const [page, ...frames] = parts
    .filter(({ type, bytes }) => /^(?:text\/html|application\/xhtml)/.test(type) && /\S/.test(bytes.toString('latin1')))
    .map((part) => decodePage(part.bytes, part.charset));
  if (!page) throw new Refusal('corrupt', 'The MHT file is damaged (it holds no page). Save the page again.');

  // A page may give a part's whole address, or only its end.
  const stored = new Map(
    parts.flatMap(({ addresses, bytes }) => addresses.map((address) => [posix.basename(address), bytes] as const)),
  );
  for (const part of parts) for (const address of part.addresses) stored.set(address, part.bytes);
  const document = await readPages(
    [page, ...frames],
    (at) => stored.get(at) ?? stored.get(posix.basename(at)),
    context,
  );
  const boundary = parameterOf(text.slice(0, text.search(/\n\r?\n/)), 'boundary');
  if (boundary && !text.includes(`--${boundary}--`)) {
    const message = 'The file is cut short, so the end of the page may be missing. Save the page again.';
    document.issues.push({ code: 'malformed-content', message });
  }
  return document;
}

function partsOf(entity: string, depth: number): Part[] {
  const gap = /\n\r?\n/.exec(entity);
  if (!gap || depth > DEEPEST_NESTING) return [];
  const header = entity.slice(0, gap.index).replace(/\r?\n[ \t]+/g, ' ');
  const body = entity.slice(gap.index + gap[0].length);
  const field = (name: string): string => new RegExp(`^Content-${name}:(.*)`, 'im').exec(header)?.[1]?.trim() ?? '';
  const type = field('Type');
  const boundary = /^multipart\//i.test(type) && parameterOf(type, 'boundary');
  if (boundary) {
    const [, ...inner] = `\n${body}`.split(`\n--${boundary}`);
    return inner.flatMap((part) => partsOf(part, depth + 1));
  }
  const addresses = [field('Location'), field('ID').replace(/^<(.*)>$/, 'cid:$1')].filter(Boolean);
  const bytes = decoded(body, field('Transfer-Encoding').toLowerCase());
  return [{ type: type.toLowerCase(), charset: parameterOf(type, 'charset'), addresses, bytes }];
}

function parameterOf(field: string, name: string): string | undefined {
  const [, quoted, bare] = new RegExp(`${name}\\s*=\\s*(?:"([^"]+)"|([^\\s;]+))`, 'i').exec(field) ?? [];
  return quoted ?? bare;
}

function decoded(body: string, encoding: string): Buffer {
  if (encoding === 'base64') return Buffer.from(body, 'base64');
  if (encoding !== 'quoted-printable') return Buffer.from(body, 'latin1');
  const unescaped = body.replace(/=(?:([\da-f]{2})|\r?\n)/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '',
  );
  return Buffer.from(unescaped, 'latin1');
}
