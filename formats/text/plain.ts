import type { ReadDocument } from '../reader.ts';
import { decodeText, textDocument } from './decode.ts';

export function readPlainText(bytes: Buffer): Promise<ReadDocument> {
  const source = decodeText(bytes);
  return Promise.resolve(textDocument(source, [{ kind: 'verbatim', text: source.text }]));
}
