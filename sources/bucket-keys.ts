import { text } from 'node:stream/consumers';
import type { Client } from 'minio';
import { SaxesParser } from 'saxes';
import { decodeKey } from './key-encoding.ts';

export interface ListedKey {
  key: string;
  size: number;
  hash: string;
  /** ISO 8601. */
  modifiedAt: string;
}

export interface KeyPage {
  objects: ListedKey[];
  /** The prefixes of the folders, in a listing by folder. */
  folders: string[];
  /** Undefined on the last page. */
  next: string | undefined;
}

interface KeyQuery {
  prefix: string;
  token?: string;
  most?: number;
  /** Gives only what lies directly under the prefix. */
  byFolder?: boolean;
}

/**
 * One page of ListObjectsV2. The client's own listings lose files: one reads the key "007" as a number,
 * and the other encodes its place twice when a page ends on a key with a space or an accent.
 */
export async function listKeys(
  client: Client,
  bucketName: string,
  { prefix, token, most, byFolder }: KeyQuery,
): Promise<KeyPage> {
  const parameters = {
    'list-type': '2',
    'encoding-type': 'url',
    prefix,
    ...(token && { 'continuation-token': token }),
    ...(most && { 'max-keys': String(most) }),
    ...(byFolder && { delimiter: '/' }),
  };
  // The signature needs RFC 3986, which also escapes these.
  const query = new URLSearchParams(parameters)
    .toString()
    .replaceAll('+', '%20')
    .replaceAll('*', '%2A')
    .replaceAll('%7E', '~');
  const answer = await text(await client.makeRequestAsync({ method: 'GET', bucketName, query }));
  const { own, contents, commonPrefixes } = parseListing(answer);
  const decoded = (key = ''): string => (own.EncodingType === 'url' ? decodeKey(key) : key);
  const objects = contents.map(({ Key, ETag = '', Size, LastModified = '' }) => ({
    key: decoded(Key),
    hash: ETag.replaceAll('"', ''),
    size: Number(Size),
    modifiedAt: LastModified,
  }));
  const next = own.NextContinuationToken || undefined;
  if (own.IsTruncated !== 'false' && !next) throw new Error('the listing was cut short');
  return { objects, folders: commonPrefixes.map(({ Prefix }) => decoded(Prefix)), next };
}

type Fields = Partial<Record<string, string>>;

/** It builds no tree, which would take most of a sweep's time. */
function parseListing(xml: string): { own: Fields; contents: Fields[]; commonPrefixes: Fields[] } {
  if (!/<\/ListBucket\w*Result>\s*$/.test(xml)) throw new Error('the listing was cut short');
  const listing = { own: {} as Fields, contents: [] as Fields[], commonPrefixes: [] as Fields[] };
  let [depth, content] = [0, ''];
  let item: Fields = {};
  // XML 1.0 has no way to write a control character, which a store that does not encode its keys writes as a reference.
  const parser = new SaxesParser({ position: false, defaultXMLVersion: '1.1', forceXMLVersion: true });
  parser.on('opentag', () => {
    if (++depth === 2) item = {};
    content = '';
  });
  parser.on('text', (more) => (content += more));
  parser.on('cdata', (more) => (content += more));
  parser.on('closetag', ({ name }) => {
    if (depth === 3) item[name] = content;
    else if (depth === 2 && name === 'Contents') listing.contents.push(item);
    else if (depth === 2 && name === 'CommonPrefixes') listing.commonPrefixes.push(item);
    else if (depth === 2) listing.own[name] = content;
    depth--;
  });
  parser.write(xml).close();
  return listing;
}
