import { win32 } from 'node:path';
import iconv from 'iconv-lite';
import { checkCompoundFile } from '../compound-file.ts';
import { CompoundFile } from '../legacy/compound-file.ts';

/** An object that is a whole legacy Office file has one of these streams. */
const LEGACY_STREAMS = { WordDocument: '.doc', Workbook: '.xls', Book: '.xls', 'PowerPoint Document': '.ppt' };

/** The file that an OLE object wraps. An object that only its own program can show, such as an equation, has none. */
export function fileInObject(bytes: Buffer, stem: string): { name: string; content: Buffer } | undefined {
  // A broken directory would otherwise pass for an object that holds no file.
  checkCompoundFile(bytes);
  const object = new CompoundFile(bytes);
  const stream = (name: string): Buffer | undefined => (object.has(name) ? object.stream(name) : undefined);

  const packaged = stream('\x01Ole10Native');
  if (packaged) return fileInPackage(packaged);
  const contents = stream('CONTENTS');
  if (contents?.subarray(0, 1024).includes('%PDF-')) return { name: `${stem}.pdf`, content: contents };
  const zipped = stream('Package') ?? stream('package_stream');
  if (zipped) return { name: stem, content: zipped };
  const legacy = Object.entries(LEGACY_STREAMS).find(([name]) => object.has(name));
  return legacy && { name: stem + legacy[1], content: bytes };
}

/** Windows' Packager writes a size, the kind 2, a label, a path, four bytes of flags, a second path, and the file. */
function fileInPackage(stream: Buffer): { name: string; content: Buffer } | undefined {
  if (stream.length < 6 || stream.readUInt16LE(4) !== 2) return undefined;
  const labelEnd = stream.indexOf(0, 6);
  const pathEnd = stream.indexOf(0, labelEnd + 1);
  const start = pathEnd + 9 + stream.readUInt32LE(pathEnd + 5) + 4;
  const end = start + stream.readUInt32LE(start - 4);
  if (end > stream.length) throw new Error('it is cut short');
  const nameIn = (from: number, to: number): string =>
    win32.basename(iconv.decode(stream.subarray(from, to), 'cp1252'));
  return { name: nameIn(labelEnd + 1, pathEnd) || nameIn(6, labelEnd), content: stream.subarray(start, end) };
}
