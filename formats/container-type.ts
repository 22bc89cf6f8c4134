import { Refusal } from '../core/errors.ts';
import { unknownType } from './unsupported.ts';

export type OfficeType = 'DOCX' | 'XLSX' | 'PPTX';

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
  [/META-INF\/manifest\.xml/, 'an OpenDocument file', 'Save it as .docx, .xlsx, .pptx or PDF.'],
  [/META-INF\/container\.xml/, 'an EPUB book', 'Convert it to PDF or .docx.'],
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
const LEGACY_STREAMS = [
  { stream: 'WordDocument', format: 'Word document (.doc)', modern: '.docx' },
  { stream: 'Workbook', format: 'Excel workbook (.xls)', modern: '.xlsx' },
  { stream: 'Book', format: 'Excel workbook (.xls)', modern: '.xlsx' },
  { stream: 'PowerPoint Document', format: 'PowerPoint presentation (.ppt)', modern: '.pptx' },
];

/** A message may hold an Office file, and the other way round. The streams of an embedded object come after the file's own. */
export function isOutlookMessage(bytes: Buffer, head: string): boolean {
  if (!isContainer(head) || isZip(head)) return false;
  const first = (streams: string[]): number =>
    Math.min(...streams.map((stream) => entryOffset(bytes, stream) ?? Infinity));
  return first(['__properties_version1.0', '__nameid_version1.0']) < first(LEGACY_STREAMS.map(({ stream }) => stream));
}

/** No OLE compound file is read. The names of its streams tell what to advise. */
export function refusalOfOle(bytes: Buffer, extension: string): Refusal {
  if (entryOffset(bytes, 'EncryptedPackage') !== undefined) {
    const message = 'The Office file is encrypted. Open it with its password and save a copy without one.';
    return Object.assign(new Refusal('needs-password', message), { fileType: OFFICE_EXTENSIONS[extension] });
  }
  // The streams of an embedded object come after the file's own.
  const [legacy] = LEGACY_STREAMS.flatMap((kind) => {
    const offset = entryOffset(bytes, kind.stream);
    return offset === undefined ? [] : [{ ...kind, offset }];
  }).sort((a, b) => a.offset - b.offset);
  if (!legacy && !/^\.(?:doc|xls|ppt)x?$/.test(extension)) {
    return unknownType('an OLE compound file, such as a Visio or Publisher one', 'Export it as PDF.');
  }
  const { format, modern } = legacy ?? { format: 'Office file', modern: '.docx, .xlsx or .pptx' };
  return new Refusal(
    'legacy-format',
    `The file is a legacy ${format}. Open it in Office or LibreOffice and save it as ${modern}; renaming it is not enough.`,
  );
}

/** A directory entry starts with its name, on a boundary of its own length. */
function entryOffset(bytes: Buffer, stream: string): number | undefined {
  const name = Buffer.from(`${stream}\0`, 'utf16le');
  let offset = bytes.indexOf(name);
  while (offset >= 0 && offset % OLE_ENTRY_LENGTH !== 0) offset = bytes.indexOf(name, offset + 1);
  return offset < 0 ? undefined : offset;
}
