import { posix } from 'node:path';
import { Refusal } from '../../../core/errors.ts';
import type { Block, ReadContext, ReadDocument } from '../../reader.ts';
import type { Reading } from '../reading.ts';
import { attribute, type XmlElement } from '../xml.ts';

type OfficeReader = (bytes: Buffer, context: ReadContext, outer: Reading) => Promise<ReadDocument>;

const READERS: [RegExp, () => Promise<OfficeReader>][] = [
  [/\.doc[xm]$/i, async () => (await import('../docx.ts')).readDocx],
  [/\.xls[xm]$/i, async () => (await import('../xlsx.ts')).readXlsx],
  [/\.(?:ppt|sld)[xm]$/i, async () => (await import('../pptx.ts')).readPptx],
];
const DEEPEST_EMBEDDING = 2;
/** The think-cell add-in leaves an invisible object on every slide. */
const BOOKKEEPING = /^TCLayout\./;

/** An embedded Office file is read in place. Any other object is named as unread. */
export async function readEmbedded(object: XmlElement, part: string, reading: Reading): Promise<Block[]> {
  const { office, context } = reading;
  const program = attribute(object, 'ProgID') ?? attribute(object, 'progId') ?? attribute(object, 'w:progId');
  if (BOOKKEEPING.test(program ?? '')) return [];
  const { target = '', external } = (await office.relationships(part)).get(attribute(object, 'r:id') ?? '') ?? {};
  const leaveUnread = (why: string): Block[] => {
    const name = [program, posix.basename(target)].filter(Boolean).join(', ') || 'of unknown kind';
    reading.report('unread-part', `An embedded object (${name}) was not read. ${why}`);
    return [];
  };

  if (external) return leaveUnread('It is only a link to another file: upload that too.');
  const load = READERS.find(([name]) => name.test(target))?.[1];
  if (!load || reading.depth >= DEEPEST_EMBEDDING) return leaveUnread('Save it as a file of its own, and upload that.');
  if (office.wasOpened(target)) return [];
  const bytes = await office.bytes(target);
  try {
    const { pages, issues } = await (await load())(bytes, context, reading);
    for (const { code, message } of issues) reading.report(code, `In ${posix.basename(target)}: ${message}`);
    return pages.flatMap((page) => page.blocks);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return leaveUnread(error.message);
  }
}
