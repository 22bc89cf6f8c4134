import { constants } from 'node:zlib';
import {
  decodePDFRawStream,
  ParseSpeeds,
  PDFArray,
  PDFDict,
  PDFDocument,
  PDFHexString,
  PDFName,
  PDFRawStream,
  PDFString,
  type PDFObject,
} from '@cantoo/pdf-lib';
import { Refusal } from '../../core/errors.ts';
import { inflateWithin } from '../members/inflate.ts';
import { checkMemberCount, pastRoom } from '../members/limits.ts';
import { memberOf, unreadableMember, type Member, type MemberContext } from '../members/member.ts';

/** Acrobat Distiller attaches its own settings. */
const NOT_CONTENT = /\.joboptions$/i;
const NAME_KEYS = ['UF', 'F', 'Unix', 'Mac', 'DOS'];

/** A key of the wrong type counts as absent, so that one bad entry loses no others. */
const at = (dict: PDFObject | undefined, key: string): PDFObject | undefined =>
  dict instanceof PDFDict ? dict.lookup(PDFName.of(key)) : undefined;
const listed = (array: PDFObject | undefined): (PDFObject | undefined)[] =>
  array instanceof PDFArray ? array.asArray().map((_, index) => array.lookup(index)) : [array];

/** The files of the document or portfolio, and then those that are pinned to its pages. Each stream counts once. */
export async function pdfMembers(bytes: Buffer, { room }: MemberContext): Promise<Member[]> {
  // The empty password opens files that have only an owner password.
  const options = { password: '', updateMetadata: false, parseSpeed: ParseSpeeds.Fastest };
  const { catalog } = await PDFDocument.load(bytes, options);
  const specifications = [
    ...nodesUnder(at(at(catalog, 'Names'), 'EmbeddedFiles')).flatMap((node) => listed(at(node, 'Names'))),
    ...listed(at(catalog, 'AF')),
    ...nodesUnder(at(catalog, 'Pages')).flatMap((page) => [
      ...listed(at(page, 'Annots')).map((annotation) => at(annotation, 'FS')),
      ...listed(at(page, 'AF')),
    ]),
  ];
  const streams = new Map<PDFRawStream, string>();
  for (const specification of specifications) {
    const stream = NAME_KEYS.map((key) => at(at(specification, 'EF'), key)).find(
      (each) => each instanceof PDFRawStream,
    );
    const name = NAME_KEYS.map((key) => textOf(at(specification, key))).find(Boolean) ?? 'attachment';
    if (stream && !streams.has(stream) && !NOT_CONTENT.test(name)) streams.set(stream, name);
  }
  checkMemberCount(streams.size);
  const members: Member[] = [];
  let left = room;
  for (const [stream, name] of streams) {
    try {
      const content = await unpack(stream, left);
      left -= content.length;
      members.push(memberOf(name, content));
    } catch (error) {
      if (error instanceof Refusal && error.code === 'unpacks-too-large') throw pastRoom(room, error);
      members.push(unreadableMember(name, error));
    }
  }
  return members;
}

/** In document order, and each once even if the tree has a cycle. */
function nodesUnder(node: PDFObject | undefined, seen = new Set<PDFDict>()): PDFDict[] {
  if (!(node instanceof PDFDict) || seen.has(node)) return [];
  seen.add(node);
  return [node, ...listed(at(node, 'Kids')).flatMap((kid) => nodesUnder(kid, seen))];
}

function textOf(value: PDFObject | undefined): string | undefined {
  return value instanceof PDFString || value instanceof PDFHexString ? value.decodeText() : undefined;
}

/** pdf-lib knows no limit, so it only undoes the filters that make their data smaller. */
async function unpack({ dict, contents }: PDFRawStream, room: number): Promise<Uint8Array> {
  let data = contents;
  for (const filter of listed(at(dict, 'Filter')).filter((each) => each instanceof PDFName)) {
    const name = filter.decodeText();
    if (name === 'FlateDecode') data = await inflateWithin(data, room, { finishFlush: constants.Z_SYNC_FLUSH });
    else if (/^ASCII(?:85|Hex)Decode$/.test(name))
      data = decodePDFRawStream(PDFRawStream.of(dict.context.obj({ Filter: name }), data)).decode();
    else if (name !== 'Crypt')
      throw new Refusal('unknown-type', `The attachment is packed with ${name}. Save it as a file of its own.`);
  }
  return data;
}
