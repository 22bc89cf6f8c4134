import { isUtf8 } from 'node:buffer';
import type { FileFacts } from '../core/document.ts';

/** The client strips x-amz-meta- from the user's headers, and then lists them among these. */
const NOT_THE_USERS = /^(?:x-amz-|content-(?:type|encoding|disposition|language)$|cache-control$|if-(?:none-)?match$)/;

/** A header is read as Latin-1. A store sends other letters as they came, in UTF-8, or as RFC 2047's encoded words. */
async function textOf(header: string): Promise<string> {
  const bytes = Buffer.from(header, 'latin1');
  const text = isUtf8(bytes) ? bytes.toString() : header;
  return text.includes('=?') ? (await import('postal-mime')).decodeWords(text) : text;
}

/** Takes the `metaData` of the client's answer to HEAD. */
export async function userMetadataIn(headers: Record<string, string>): Promise<Pick<FileFacts, 'user'>> {
  const names = Object.keys(headers).filter((name) => !NOT_THE_USERS.test(name));
  const entries = await Promise.all(names.sort().map(async (name) => [name, await textOf(headers[name]!)] as const));
  return entries.length > 0 ? { user: Object.fromEntries(entries) } : {};
}
