import mammoth from 'mammoth';
import type { Block, ReadContext, ReadDocument } from '../reader.ts';
import { OfficePackage } from './package.ts';

export async function readDocx(bytes: Buffer, context: ReadContext): Promise<ReadDocument> {
  await OfficePackage.open(bytes, context);
  const { value } = await mammoth.extractRawText({ buffer: bytes });
  const blocks = value.split('\n\n').map((text): Block => ({ kind: 'paragraph', text }));
  return { pages: [{ number: null, method: 'text', blocks }], properties: {}, issues: [] };
}
