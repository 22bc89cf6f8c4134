import { posix } from 'node:path';
import { Refusal } from '../../../core/errors.ts';
import { officeTypeOf } from '../../container-type.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { withoutBoxes } from '../../../layout/shown.ts';
import type { ReadDocument } from '../../reader.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, type XmlElement } from '../xml.ts';
import { readImportedText } from './imported-text.ts';

const DEEPEST_EMBEDDING = 2;
/** The think-cell add-in leaves an invisible object on every slide. */
const BOOKKEEPING = /^TCLayout\./;

/** An embedded Office file and imported text are read in place, and any embedded file gets a row of its own. Any other object is named as unread. */
export async function readEmbedded(object: XmlElement, part: string, reading: OfficeReading): Promise<FoundBlock[]> {
  const { office } = reading;
  const program = attribute(object, 'ProgID') ?? attribute(object, 'progId') ?? attribute(object, 'w:progId');
  if (BOOKKEEPING.test(program ?? '')) return [];
  const { target = '', external } = (await office.relationships(part)).get(attribute(object, 'r:id') ?? '') ?? {};
  const name = posix.basename(target);
  const leaveUnread = (why: string): FoundBlock[] => {
    const what = [program, name].filter(Boolean).join(', ') || 'of unknown kind';
    reading.report('unread-part', `An embedded object (${what}) was not read. ${why}`);
    return [];
  };
  const inPlace = ({ pages, issues }: ReadDocument): FoundBlock[] => {
    for (const { code, message } of issues) reading.report(code, `In ${name}: ${message}`);
    for (const { hidden } of pages) reading.noteHidden(hidden);
    return withoutBoxes(pages.flatMap((page) => page.blocks));
  };

  if (external || !target) return leaveUnread('The file only links to it: upload that too.');
  if (office.wasOpened(target)) return [];
  const bytes = await office.bytes(target);
  try {
    const isZip = bytes.toString('latin1', 0, 2) === 'PK';
    const type = isZip ? officeTypeOf(bytes, posix.extname(name)) : undefined;
    if (!isZip && object.name === 'w:altChunk') return inPlace(await readImportedText(bytes, name, reading.context));
    if (!type && (await import('../embedded-files.ts')).getsOwnRow(target, bytes)) return [];
    if (!type) return leaveUnread('Save it as a file of its own, and upload that.');
    if (reading.depth >= DEEPEST_EMBEDDING) return leaveUnread('Its text is only in its own row.');
    return inPlace(await reading.readEmbedded(type, bytes));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return leaveUnread(error.message);
  }
}
