import { Refusal } from '../core/errors.ts';
import type { UnknownFile } from './format.ts';
import { unknownType } from './unsupported.ts';

export type OfficeType = 'DOCX' | 'XLSX' | 'PPTX';
export type LegacyType = 'DOC' | 'XLS' | 'PPT';
export type PackageType = 'ODT' | 'ODS' | 'ODP' | 'EPUB';

const OFFICE_EXTENSIONS: Partial<Record<string, OfficeType>> = { '.docx': 'DOCX', '.xlsx': 'XLSX', '.pptx': 'PPTX' };

const END_OF_DIRECTORY = 'PK\x05\x06';
const END_RECORD_LENGTH = 22;
const LONGEST_COMMENT = 0xffff;
/** Room for the names of some 100,000 parts. */
const NAMES_SEARCHED = 8 * 1024 ** 2;

// A name follows the binary header of its entry, and so is not preceded by a folder.
const OFFICE_PARTS: [RegExp, OfficeType][] = [
  [/(?<![/\\])[/\\]?word[/\\]document\w*\.xml/i, 'DOCX'],
  [/(?<![/\\])[/\\]?xl[/\\]workbook\w*\.xml/i, 'XLSX'],
  [/(?<![/\\])[/\\]?ppt[/\\]presentation\w*\.xml/i, 'PPTX'],
];
const OTHER_PARTS: [RegExp, string, string][] = [
  [/xl\/workbook\.bin/, 'an Excel binary workbook (.xlsb)', 'Save it as .xlsx.'],
  [/META-INF\/manifest\.xml/, 'an OpenDocument drawing, formula or database', 'Export it as PDF.'],
  [/Index\/Document\.iwa/, 'a Pages, Numbers or Keynote file', 'Export it as .docx, .xlsx, .pptx or PDF.'],
  [/visio\/document\.xml/, 'a Visio drawing', 'Export it as PDF.'],
  [/\.fdseq/, 'an XPS document', 'Convert it to PDF.'],
];

export function isZip(head: string): boolean {
  return head.startsWith('PK\x03\x04') || head.startsWith(END_OF_DIRECTORY);
}

/** Whether the file is a ZIP archive or an OLE compound file. Either may hold files of any other type. */
export function isContainer(head: string): boolean {
  return isZip(head) || head.startsWith('\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1');
}

/** Tells the Office formats apart by the names of a ZIP file's parts. Nothing is unpacked. */
export function officeTypeOf(bytes: Buffer, extension: string): OfficeType | undefined {
  const names = namesOf(bytes);
  const officeType = OFFICE_PARTS.find(([part]) => part.test(names))?.[1];
  if (officeType || OTHER_PARTS.some(([part]) => part.test(names))) return officeType;
  // A package that is cut short or names its parts oddly is for its reader to judge.
  return !directoryOf(bytes) || names.includes('[Content_Types].xml') ? OFFICE_EXTENSIONS[extension] : undefined;
}

const MEDIA_TYPES: [RegExp, PackageType][] = [
  [/^application\/vnd\.oasis\.opendocument\.text/, 'ODT'],
  [/^application\/vnd\.oasis\.opendocument\.spreadsheet/, 'ODS'],
  [/^application\/vnd\.oasis\.opendocument\.presentation/, 'ODP'],
  [/^application\/epub/, 'EPUB'],
];
const FIRST_PART = { nameAt: 30, extraLengthAt: 28, name: 'mimetype' };

/** These packages start with a part that names their type. One that was zipped again is told by its other parts. */
export function packageTypeOf({ bytes, head, extension }: UnknownFile): PackageType | undefined {
  if (head.startsWith(FIRST_PART.name, FIRST_PART.nameAt)) {
    const stated = head.slice(
      FIRST_PART.nameAt + FIRST_PART.name.length + bytes.readUInt16LE(FIRST_PART.extraLengthAt),
    );
    if (stated.startsWith('application/')) return MEDIA_TYPES.find(([mediaType]) => mediaType.test(stated))?.[1];
  }
  const names = namesOf(bytes);
  if (/(?<!\/)META-INF\/container\.xml/.test(names)) return 'EPUB';
  if (!/(?<!\/)META-INF\/manifest\.xml/.test(names) || !names.includes('content.xml')) return undefined;
  // The reader goes by what the file holds, whichever of the three it is taken for.
  return /^\.o[dt]s$/.test(extension) ? 'ODS' : /^\.o[dt]p$/.test(extension) ? 'ODP' : 'ODT';
}

/** Whether a ZIP file is a document of some program, whose parts would make no sense as files of their own. */
export function isOtherPackage(bytes: Buffer): boolean {
  const names = namesOf(bytes);
  return OTHER_PARTS.some(([part]) => part.test(names));
}

/** The names of its parts tell what to advise for a ZIP file that no format reads. */
export function refusalOfZip(bytes: Buffer): Refusal {
  const names = namesOf(bytes);
  const [, seemsToBe = 'a ZIP archive', advice = 'Unpack it and upload the files in it.'] =
    OTHER_PARTS.find(([part]) => part.test(names)) ?? [];
  return unknownType(seemsToBe, advice);
}

function namesOf(bytes: Buffer): string {
  return (directoryOf(bytes) ?? bytes).toString('latin1', 0, NAMES_SEARCHED);
}

function directoryOf(bytes: Buffer): Buffer | undefined {
  const end = bytes.lastIndexOf(END_OF_DIRECTORY, -END_RECORD_LENGTH, 'latin1');
  if (end < 0 || bytes.length - end > END_RECORD_LENGTH + LONGEST_COMMENT) return undefined;
  const start = bytes.readUInt32LE(end + 16);
  return start <= end ? bytes.subarray(start, end) : undefined;
}

const OLE_ENTRY_LENGTH = 128;
const LEGACY_STREAMS: { stream: string; type: LegacyType }[] = [
  { stream: 'WordDocument', type: 'DOC' },
  { stream: 'Workbook', type: 'XLS' },
  { stream: 'Book', type: 'XLS' },
  { stream: 'PowerPoint Document', type: 'PPT' },
];

/** By the streams at the top of the file, since those of an embedded workbook may be stored before a document's own. */
export async function legacyTypeOf({ bytes, head, extension }: UnknownFile): Promise<LegacyType | undefined> {
  if (!isContainer(head) || isZip(head)) return undefined;
  const { CompoundFile } = await import('./legacy/compound-file.ts');
  try {
    const file = new CompoundFile(bytes);
    return LEGACY_STREAMS.find(({ stream }) => file.has(stream))?.type;
  } catch {
    if (entryOffset(bytes, 'EncryptedPackage') !== undefined) return undefined;
    // The reader of the type that the name suggests says what is damaged.
    return LEGACY_STREAMS.find(({ type }) => extension.startsWith(`.${type.toLowerCase()}`))?.type;
  }
}

/** A message may hold an Office file, and the other way round. The streams of an embedded object come after the file's own. */
export function isOutlookMessage(bytes: Buffer, head: string): boolean {
  if (!isContainer(head) || isZip(head)) return false;
  const first = (streams: string[]): number =>
    Math.min(...streams.map((stream) => entryOffset(bytes, stream) ?? Infinity));
  return first(['__properties_version1.0', '__nameid_version1.0']) < first(LEGACY_STREAMS.map(({ stream }) => stream));
}

/** For an OLE compound file that no format reads. */
export function refusalOfOle(bytes: Buffer, extension: string): Refusal {
  if (entryOffset(bytes, 'EncryptedPackage') !== undefined) {
    const message = 'The Office file is encrypted. Open it with its password and save a copy without one.';
    return Object.assign(new Refusal('needs-password', message), { fileType: OFFICE_EXTENSIONS[extension] });
  }
  return /^\.(?:doc|xls|ppt)x?$/.test(extension)
    ? new Refusal('corrupt', 'The Office file is damaged (it holds no document). Export or upload it again.')
    : unknownType('an OLE compound file, such as a Visio or Publisher one', 'Export it as PDF.');
}

/** A directory entry starts with its name, on a boundary of its own length. */
function entryOffset(bytes: Buffer, stream: string): number | undefined {
  const name = Buffer.from(`${stream}\0`, 'utf16le');
  let offset = bytes.indexOf(name);
  while (offset >= 0 && offset % OLE_ENTRY_LENGTH !== 0) offset = bytes.indexOf(name, offset + 1);
  return offset < 0 ? undefined : offset;
}
