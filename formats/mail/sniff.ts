import type { UnknownFile } from '../format.ts';

/** Servers put kilobytes of their own headers before those that people see. */
const HEADERS_SEARCHED = 256 * 1024;
const FIRST_LINE = /^(?:From \S|[!-9;-~]+:)/;
const TRANSPORT_HEADER = /^(?:MIME-Version|Message-ID|Received|Return-Path|Content-Type):/im;
const PEOPLE_HEADER = /^(?:From|To|Subject|Date):/im;
/** A mail that was saved under one of these is meant to be read as it stands. */
const PROSE_EXTENSIONS = /^\.(?:txt|text|log|md|markdown|adoc|asciidoc|mht|mhtml)$/;

/** A memo begins with `From:` and `To:` as well, so without the extension there must be a header that only programs write. */
export function isMime({ bytes, extension }: UnknownFile): boolean {
  if (PROSE_EXTENSIONS.test(extension)) return false;
  if (!FIRST_LINE.test(asEightBit(bytes.subarray(0, 512)).toString('latin1'))) return false;
  const start = asEightBit(bytes.subarray(0, HEADERS_SEARCHED)).toString('latin1');
  const [headers = ''] = start.split(/\r?\n\r?\n/, 1);
  const signs = [extension === '.eml', TRANSPORT_HEADER.test(headers), PEOPLE_HEADER.test(headers)];
  return signs.filter(Boolean).length >= 2;
}

const isUtf16 = (bytes: Buffer): boolean => /^(?:\xff\xfe|\xfe\xff)/.test(bytes.toString('latin1', 0, 2));

/** An editor may have saved the whole mail in UTF-16, or put a byte-order mark or blank lines before it. */
export function asEightBit(bytes: Buffer): Buffer {
  const eightBit = isUtf16(bytes)
    ? Buffer.from(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-16be').decode(bytes))
    : bytes;
  return eightBit.subarray(/^(?:\xef\xbb\xbf)?[\r\n]*/.exec(eightBit.toString('latin1', 0, 64))![0].length);
}
