import { Document, Packer, Paragraph } from 'docx';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { detectFileType } from '../../formats/file-type.ts';
import { readFile } from './read-file.ts';

const gif = await sharp({ create: { width: 40, height: 40, channels: 3, background: 'teal' } })
  .gif()
  .toBuffer();
const bytesOf = (text: string) => Buffer.from(text, 'latin1');

/** The header of an OLE compound file, and a directory that names these streams. */
function oleFile(...streams: string[]) {
  const bytes = Buffer.alloc(1536);
  bytes.write('d0cf11e0a1b11ae1', 'hex');
  ['Root Entry', ...streams].forEach((name, index) => bytes.write(name, 512 + index * 128, 'utf16le'));
  return bytes;
}

/** A ZIP archive of one empty file. */
function zipFile(name: string) {
  const local = Buffer.concat([bytesOf('PK\x03\x04'), Buffer.alloc(26), bytesOf(name)]);
  const entry = Buffer.concat([bytesOf('PK\x01\x02'), Buffer.alloc(42), bytesOf(name)]);
  const end = Buffer.concat([bytesOf('PK\x05\x06'), Buffer.alloc(18)]);
  local.writeUInt16LE(name.length, 26);
  entry.writeUInt16LE(name.length, 28);
  end.writeUInt16LE(1, 10);
  end.writeUInt32LE(entry.length, 12);
  end.writeUInt32LE(local.length, 16);
  return Buffer.concat([local, entry, end]);
}

test.each([
  ['a.docx', '%PDF-1.7\n', 'PDF'],
  ['a.pdf', 'mail header\n%PDF-1.4\n', 'PDF'],
  ['a.png', '\xff\xd8\xff\xe0', 'JPEG'],
  ['a.txt', '\x89PNG\r\n', 'PNG'],
  ['a', 'II*\0', 'TIFF'],
  ['a.jpg', `BM${'\0'.repeat(12)}\x28\0\0\0`, 'BMP'],
  ['a.txt', 'A PDF starts with %PDF-1.7, always.', 'TXT'],
  ['A.TSV', 'a\tb', 'CSV'],
  ['a.xls', 'a\tb', 'CSV'],
  ['a.docx', 'Plain words', 'TXT'],
  ['a', '<?xml version="1.0"?><a/>', 'XML'],
  ['a.json', '<?xml version="1.0"?><a/>', 'XML'],
  ['a.xml', '[{"a":1}]', 'JSON'],
  ['a.md', '<table><tr><td>a</table>', 'MD'],
  ['a.png', gif.toString('latin1'), 'GIF'],
  ['a.doc', '{\\rtf1 text}', 'RTF'],
  ['a.pdf', '<!DOCTYPE html><html>Not found</html>', 'HTML'],
  ['a.xls', '<table><tr><td>a</table>', 'HTML'],
  ['a.log', '{"a":1}', 'TXT'],
  ['a.msg', oleFile('__properties_version1.0', 'WordDocument').toString('latin1'), 'MSG'],
  ['a.docx', zipFile('report.pdf').toString('latin1'), 'ZIP'],
])('%s that holds %j is %s', async (name, data, type) => {
  expect(await detectFileType(bytesOf(data), name)).toBe(type);
});

test('a Word file under another extension is simply read', async () => {
  const docx = await Packer.toBuffer(new Document({ sections: [{ children: [new Paragraph('Still readable.')] }] }));
  expect(await readFile('a.xlsx', docx)).toMatchObject({ fileType: 'DOCX', content: 'Still readable.', issues: [] });
});

test.each([
  ['a.pdf', '', 'empty', /0 bytes/],
  ['a.csv', '\ufeff \r\n', 'empty', /white space/],
  ['a.xlsx', oleFile('EncryptionInfo', 'EncryptedPackage'), 'needs-password', /save a copy without/],
  ['a.odt', zipFile('META-INF/manifest.xml'), 'unknown-type', /OpenDocument/],
  ['a.png', `8BPS\0\x01${'\0'.repeat(40)}`, 'unknown-type', /an image.*Convert it to PNG, JPEG or TIFF\.$/],
  ['a.doc', oleFile('WordDocument'), 'corrupt', /damaged/],
  ['a.txt', 'GIF89a is a format of pictures.', 'unknown-type', /If it is text/],
  ['a.vsd', oleFile('VisioDocument'), 'unknown-type', /Export it as PDF/],
  ['a.txt', Buffer.from(Array.from({ length: 999 }, (_, index) => index * 37)), 'unknown-type', /binary data/],
])('refuses %s (%#) with the cause and what to do', async (name, data, code, message) => {
  await expect(readFile(name, data)).rejects.toMatchObject({
    name: 'Refusal',
    code,
    message: expect.stringMatching(message),
  });
});
