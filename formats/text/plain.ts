import type { ReadDocument } from '../reader.ts';
import { decodeText } from './decode.ts';
import { plainDocument } from './document.ts';

export function readPlainText(bytes: Buffer): ReadDocument {
  return plainDocument(decodeText(bytes));
}
