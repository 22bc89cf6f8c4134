import { readFileSync } from 'node:fs';
import CFB from 'cfb';
import { expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { zip } from './office/build.ts';
import { readFile } from './read-file.ts';

const fixture = (name: string) => readFileSync(packageFile(`test/golden/fixtures/${name}`));
const rtf = (body: string) => readFile('a.rtf', `{\\rtf1\\ansi ${body}}`);

function withStream(name: string, stream: string, change: (bytes: Buffer) => unknown) {
  const file = CFB.read(fixture(name), { type: 'buffer' });
  const entry = CFB.find(file, stream)!;
  change((entry.content = Buffer.from(entry.content)));
  return CFB.write(file, { type: 'buffer' }) as Buffer;
}

test.each([
  ['berth.doc', 'berth.odt'],
  ['berth.rtf', 'berth.odt'],
  ['dues.xls', 'dues.ods'],
])('%s without its name gives what %s gives', async (name, other) => {
  const [one, two] = await Promise.all([readFile('a', fixture(name)), readFile(other, fixture(other))]);
  expect([one.content, one.tables, one.properties.hidden]).toEqual([two.content, two.tables, two.properties.hidden]);
});

test.each([
  ['berth.doc', 'WordDocument', 'needs-password', (bytes: Buffer) => (bytes[11]! |= 1)],
  ['berth.doc', 'WordDocument', 'legacy-format', (bytes: Buffer) => bytes.writeUInt16LE(104, 2)],
  ['dues.xls', 'Workbook', 'needs-password', (bytes: Buffer) => bytes.writeUInt16LE(0x2f, 20)],
  ['plans.ppt', 'Current User', 'needs-password', (bytes: Buffer) => bytes.writeUInt32LE(0xf3d1c4df, 12)],
  ['plans.ppt', 'Current User', 'corrupt', (bytes: Buffer) => bytes.writeUInt32LE(1e9, 16)],
])('refuses %s with a changed %s as %s', async (name, stream, code, change) => {
  await expect(readFile(name, withStream(name, stream, change))).rejects.toMatchObject({ code });
});

test.each(['berth.doc', 'dues.xls', 'berth.odt'])('refuses half of %s', async (name) => {
  const bytes = fixture(name);
  await expect(readFile(name, bytes.subarray(0, bytes.length / 2))).rejects.toMatchObject({ code: 'corrupt' });
});

test('a chain of sectors that loops ends', async () => {
  const bytes = Buffer.from(fixture('berth.doc'));
  const table = (bytes.readUInt32LE(76) + 1) * 512;
  bytes.fill(0, table, table + 512);
  await expect(readFile('a.doc', bytes)).rejects.toMatchObject({ code: 'corrupt' });
});

test.each([
  ["{\\fonttbl{\\f1\\fcharset128 Mincho;}}caf\\'e9 {\\f1 \\'93\\'8c\\'8b\\'9e}", 'café 東京'],
  ["\\uc2\\u26481\\'93\\'8c!\\uc1\\u-10179?\\u-8704?", '東!😀'],
  ['{\\fonttbl{\\f1\\fcharset2 Symbol;}}5 {\\f1 m}g', '5 μg'],
  ['a{\\*\\unknown b}{\\*\\x\\bin3 }}}}c', 'ac'],
  ['{\\field{\\*\\fldinst FORMCHECKBOX{\\*\\formfield{\\ffres1}}}{\\fldrslt}} Yes', '☒ Yes'],
])('RTF %s reads %s', async (body, content) => {
  expect((await rtf(body)).content).toBe(content);
});

test('RTF that is cut short keeps its text and says so, and endless nesting is refused', async () => {
  expect(await rtf('{The start')).toMatchObject({ content: 'The start', codes: ['malformed-content'] });
  await expect(rtf('{'.repeat(1000))).rejects.toMatchObject({ code: 'nested-too-deep' });
});

const ods = (rows: string, manifest = '') =>
  zip({
    'META-INF/manifest.xml': manifest,
    'content.xml': `<office:document-content><office:body><office:spreadsheet><table:table table:name="A">${rows}</table:table></office:spreadsheet></office:body></office:document-content>`,
  });
const repeated = (content: string) =>
  `<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="16000">${content}</table:table-cell></table:table-row>`;

test('empty repeated cells cost nothing, and filled ones count against the limit', async () => {
  const last = '<table:table-row><table:table-cell><text:p>End</text:p></table:table-cell></table:table-row>';
  expect((await readFile('a.ods', ods(repeated('') + last))).grid).toEqual([['End']]);
  await expect(readFile('a.ods', ods(repeated('<text:p>x</text:p>')))).rejects.toMatchObject({
    code: 'unpacks-too-large',
  });
});

test('an encrypted OpenDocument file needs its password', async () => {
  await expect(readFile('a.ods', ods('', '<manifest:encryption-data/>'))).rejects.toMatchObject({
    code: 'needs-password',
  });
});

test.each(['ppt', 'odp'])('a hidden slide in %s stays, and is marked and counted', async (type) => {
  const bytes = readFileSync(packageFile(`test/formats/fixtures/hidden-slide.${type}`));
  const { pages, properties } = await readFile(`a.${type}`, bytes);
  expect(pages.map(({ text }) => text)).toEqual(['Agenda', '[Hidden slide]\n\nSpare figures', 'Thanks']);
  expect(properties.hidden).toEqual([{ kind: 'slide', page: 2, count: 1 }]);
});
