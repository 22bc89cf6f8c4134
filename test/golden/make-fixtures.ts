// Makes the binary files of fixtures/: `npx tsx test/golden/make-fixtures.ts [name...]`. The text files there are their own source.
// Some need LibreOffice's `soffice`, which writes the files of sources/ in other formats, or libheif's `heif-enc`.
import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { degrees } from '@cantoo/pdf-lib';
import * as bmp from 'bmp-ts';
import CFB from 'cfb';
import sharp from 'sharp';
import { packageFile } from '../../core/package-files.ts';
import { print, scan } from '../formats/ocr/scans.ts';
import * as office from '../formats/office/build.ts';
import { HEIGHT, makePdf, PROSE, type Sheet } from '../formats/pdf/make-pdf.ts';
import { attached, mailOf, msgOf, tarOf, zipOf } from '../support/containers.ts';

const { cell, docx, para, run, table, wordPart, shape, slide, sheet } = office;
const zipped = (file: office.Part) => office.zip(office.filesOf(file), 6);

const LEFT = [
  'The harbour was dredged in the spring so',
  'that larger ships could reach the quay at',
  'any state of the tide, and the work con-',
];
const RIGHT = [
  'tinued until the storms put an end to it and',
  'the barges were towed up the river again',
  'to lie in the basin until the ice had gone.',
];
const DUES = [
  ['Vessel', 'Arrived', 'Dues'],
  ['Marigold', '2026-03-02', '1,250.00'],
  ['Kittiwake', '2026-03-09', '(86.40)'],
];

const newsletterPage = (number: number, draw: (sheet: Sheet) => unknown) => (sheet: Sheet) =>
  draw(sheet.text('Harbour News, spring issue', 60, 40, { size: 9 }).text(String(number), 296, 770, { size: 9 }));

async function madeInFolder(name: string, make: (folder: string) => unknown) {
  const folder = await mkdtemp(join(tmpdir(), 'docai-fixture-'));
  try {
    await make(folder);
    return await readFile(join(folder, name));
  } finally {
    await rm(folder, { recursive: true });
  }
}

function savedAs(source: string, ...types: string[]) {
  const path = packageFile(`test/golden/sources/${source}`);
  return Object.fromEntries(
    types.map((type) => {
      const name = source.replace(extname(source), `.${type}`);
      const save = (folder: string) =>
        execFileSync('soffice', ['--headless', '--convert-to', type, '--outdir', folder, path]);
      return [name, () => madeInFolder(name, save)];
    }),
  );
}

const sign = async () => sharp(await print('Deliver to the harbour office', { paper: [200, 60], dpi: 110 }));

const MAKERS: Record<string, () => Buffer | Promise<Buffer>> = {
  ...savedAs('berth.fodt', 'doc', 'rtf', 'odt', 'epub'),
  ...savedAs('dues.fods', 'xls', 'ods'),
  ...savedAs('plans.fodp', 'odp'),
  'plans.ppt': async () => {
    // The summary holds a preview that is thirty times as large as the slides.
    const file = CFB.read(await savedAs('plans.fodp', 'ppt')['plans.ppt']!(), { type: 'buffer' });
    const smaller = CFB.utils.cfb_new();
    for (const name of ['Current User', 'PowerPoint Document'])
      CFB.utils.cfb_add(smaller, name, CFB.find(file, name)!.content);
    return CFB.write(smaller, { type: 'buffer' }) as Buffer;
  },
  'sign.webp': async () => (await sign()).webp().toBuffer(),
  'sign.gif': async () => (await sign()).gif().toBuffer(),
  'sign.avif': async () => (await sign()).avif().toBuffer(),
  'sign.heic': () =>
    madeInFolder('sign.heic', async (folder) => {
      await (await sign()).toColourspace('srgb').toFile(join(folder, 'sign.png'));
      execFileSync('heif-enc', ['-o', 'sign.heic', 'sign.png'], { cwd: folder });
    }),
  'newsletter.pdf': () =>
    makePdf(
      newsletterPage(1, (sheet) =>
        sheet
          .text('A year in the life of the harbour', 60, 130, { size: 22 })
          .lines(LEFT, 60, 180)
          .lines(RIGHT, 320, 180)
          .lines(PROSE, 60, 560)
          .lines(['1 See the minutes of the board.'], 60, 660, 8),
      ),
      newsletterPage(2, (sheet) =>
        sheet
          .text('Dues', 60, 130, { size: 15, face: 'bold' })
          .lines(PROSE, 60, 160)
          .text('Table 1: Dues in March', 60, 250)
          .table(DUES, 260),
      ),
    ),
  'clauses.pdf': () =>
    makePdf((sheet) =>
      sheet
        .text('Changes to the lease', 60, 130, { size: 18 })
        .lines(['3. The rent is due on the first day.', '7. Keys are returned to the office.'], 60, 170)
        .lines(['(a) A lost key is charged at cost.'], 80, 198)
        .lines(['12. No pets may be kept.'], 60, 212)
        .text('# of units: 12', 60, 260)
        .lines(PROSE, 60, 300),
    ),
  'turned-page.pdf': () =>
    makePdf((sheet) =>
      sheet
        .lines(PROSE, 60, 160)
        .table(DUES, 260)
        .text('Office copy', 30, 400, { turn: 90 })
        .page.setRotation(degrees(90)),
    ),
  'filled-form.pdf': () =>
    makePdf((sheet, document) => {
      sheet.text('Berth request', 60, 130, { size: 18 }).text('Vessel:', 60, 180).text('Needs power:', 60, 220);
      const [vessel, power] = [
        document.getForm().createTextField('vessel'),
        document.getForm().createCheckBox('power'),
      ];
      vessel.setText('Marigold');
      vessel.addToPage(sheet.page, { x: 140, y: HEIGHT - 186, width: 120, height: 18 });
      power.addToPage(sheet.page, { x: 140, y: HEIGHT - 222, width: 12, height: 12 });
      power.check();
    }),
  'skewed-note.jpg': async () => scan(await print(PROSE.join(' ')), { skew: 3 }),
  'upside-down.tiff': async () =>
    sharp(await print(LEFT.slice(0, 2).join(' '), { paper: [280, 80] }))
      .rotate(180)
      .tiff({ compression: 'deflate' })
      .toBuffer(),
  'label.bmp': async () => {
    const label = await print('Deliver to the harbour office', { paper: [200, 60], dpi: 110 });
    const { data, info } = await sharp(label)
      .toColourspace('srgb')
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    // The encoder takes each pixel's bytes in the opposite order.
    return bmp.encode({ data: data.swap32(), width: info.width, height: info.height, bitPP: 24 }).data;
  },
  'minutes.docx': () =>
    zipped(
      docx(
        para('Minutes of the board', '<w:outlineLvl w:val="0"/>') +
          para(`${run('The dredging is finished.')}<w:r><w:footnoteReference w:id="1"/></w:r>`) +
          para('# of units: 12') +
          para('- 5 degrees'),
        {
          header: wordPart('header', 'w:hdr', para('Harbour Board')),
          footer: wordPart('footer', 'w:ftr', para('For members only')),
          notes: wordPart('footnotes', 'w:footnotes', `<w:footnote w:id="1">${para('Two weeks late.')}</w:footnote>`),
        },
      ),
    ),
  'nested-tables.docx': () =>
    zipped(
      docx(
        para('Table 1: Berths') +
          table(
            [cell('Quay'), cell('Berths')],
            [
              cell('North'),
              cell(table([cell('N1'), cell('40 m')], [cell('N2'), cell('65 m')]) + para('Both have power.')),
            ],
            [cell('Closed in winter', '<w:gridSpan w:val="2"/>')],
          ),
      ),
    ),
  'dues.eml': () =>
    Buffer.from(mailOf('The dues for March are attached.', attached('dues.csv', 'Vessel,Due\nMarigold,40'))),
  'dues.msg': () =>
    msgOf({ '0037001F': 'Dues in March', '0C1A001F': 'Ada Marsh', '1000001F': 'Please pay by Friday.' }),
  'notes.zip': () => zipOf({ 'note.txt': 'Rates rise in April.' }),
  'notes.tar': () => tarOf({ 'note.txt': 'Rates rise in April.' }),
  'note.txt.gz': () => gzipSync('Rates rise in April.'),
  'two-sheets.xlsx': () =>
    zipped(
      office.xlsx(
        {
          Dues: sheet([
            ['Dues in March'],
            [],
            ['Vessel', 'Arrived', 'Share'],
            ['Marigold', office.styled(46083, 1), office.styled(0.075, 2)],
          ]),
          Notes: sheet([['Rates rise in April.']], '', undefined, 2),
        },
        { styles: office.numberStyles('yyyy-mm-dd', '0.0%') },
      ),
    ),
  'two-columns.pptx': () => {
    const shapes =
      shape('What comes next', [1, 0.5, 8, 1], 'type="title"') +
      shape('Repair the south quay', [5.5, 2, 3.5, 3]) +
      shape('Dredge the basin', [1, 2, 3.5, 3]) +
      shape('Harbour Board', [3, 7, 4, 0.4], 'type="ftr"');
    const deck = office.pptx([slide(shapes)]);
    const size = '<p:sldSz cx="9144000" cy="6858000"/>';
    return zipped({ ...deck, content: String(deck.content).replace('</p:sldIdLst>', `$&${size}`) });
  },
};

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : Object.keys(MAKERS))
  await writeFile(packageFile(`test/golden/fixtures/${name}`), await MAKERS[name]!());
