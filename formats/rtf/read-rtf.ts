import { FlowReading } from '../flow/reading.ts';
import { plainText } from '../office/blocks.ts';
import type { ReaderContext, ReadDocument } from '../reader.ts';
import { groupsNamed, parseGroups, valueOf, type Group } from './groups.ts';
import { readHeader } from './header.ts';
import { RtfText, type RtfFile } from './text.ts';

/** Tracked changes are read as accepted. */
export async function readRtf(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  const { root, isWhole } = parseGroups(bytes);
  const reading = new FlowReading(context);
  if (!isWhole) reading.report('malformed-content', 'The file is cut short, so its end is missing. Export it again.');
  const file: RtfFile = { header: readHeader(root), reading, pictureCount: 0 };
  const page = await reading.finishPage(null, () => new RtfText(file).read(root));

  const [info] = groupsNamed(root, 'info');
  const text = (name: string): string =>
    plainText(groupsNamed(info, name).flatMap((each) => new RtfText(file).read(each)));
  const properties = {
    title: text('title'),
    author: text('author'),
    createdAt: dateOf(groupsNamed(info, 'creatim')[0]),
    modifiedAt: dateOf(groupsNamed(info, 'revtim')[0]),
    trackedChanges: file.trackedChanges,
  };
  return { pages: [page], properties, issues: reading.issues };
}

function dateOf(group: Group | undefined): string | undefined {
  const [year, month, day, hour, minute] = ['yr', 'mo', 'dy', 'hr', 'min'].map((word) =>
    String(valueOf(group, word) ?? 0).padStart(2, '0'),
  );
  return group && `${year}-${month}-${day}T${hour}:${minute}:00`;
}
