import { text } from 'node:stream/consumers';
import { DOMParser } from '@xmldom/xmldom';
import type { Client } from 'minio';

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

/** A space arrives as "+", and a plus as "%2B". */
const decodeKey = (key: string): string => decodeURIComponent(key.replaceAll('+', ' '));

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
  // The parser would close what is left open.
  if (!/<\/ListBucket\w*Result>\s*$/.test(answer)) throw new Error('the listing was cut short');
  const root = new DOMParser().parseFromString(answer, 'text/xml').documentElement;
  const fieldsOf = (parent: Element): Partial<Record<string, string>> =>
    Object.fromEntries(Array.from(parent.childNodes, (node) => [node.nodeName, node.textContent ?? '']));
  const all = (name: string) => Array.from(root.getElementsByTagName(name), fieldsOf);

  const { EncodingType, NextContinuationToken, IsTruncated } = fieldsOf(root);
  const decoded = (key = ''): string => (EncodingType === 'url' ? decodeKey(key) : key);
  const objects = all('Contents').map(({ Key, ETag = '', Size, LastModified = '' }) => ({
    key: decoded(Key),
    hash: ETag.replaceAll('"', ''),
    size: Number(Size),
    modifiedAt: LastModified,
  }));
  const next = NextContinuationToken || undefined;
  if (IsTruncated !== 'false' && !next) throw new Error('the listing was cut short');
  return { objects, folders: all('CommonPrefixes').map(({ Prefix }) => decoded(Prefix)), next };
}
