import * as word from 'docx';
import PptxGenJS from 'pptxgenjs';
import { describe, expect, test } from 'vitest';
import {
  cell,
  docx,
  filesOf,
  para,
  part,
  read,
  run,
  sheet,
  sheetRow,
  table,
  wordPart,
  xlsx,
  zip,
  type Value,
} from './build.ts';

describe('Word', () => {
  test('hidden and redacted runs are left out and counted, struck ones are marked, and links keep their targets', async () => {
    const { Document, ExternalHyperlink, Paragraph, TextRun } = word;
    const children = [
      new TextRun('Levering binnen '),
      new TextRun({ text: 'misschien ', vanish: true }),
      new TextRun({ text: 'tien ', strike: true }),
      new TextRun({ text: 'weken', doubleStrike: true }),
      new TextRun(' acht dagen aan '),
      new ExternalHyperlink({
        link: 'mailto:piet@example.org',
        children: [new TextRun({ text: 'Piet Bos', highlight: 'black' })],
      }),
      new TextRun(', zie de '),
      new ExternalHyperlink({ link: 'https://example.org/av', children: [new TextRun('voorwaarden')] }),
    ];
    const bytes = await word.Packer.toBuffer(new Document({ sections: [{ children: [new Paragraph({ children })] }] }));
    const { content, properties, pages, issues } = await read(bytes);
    const start = 'Levering binnen ~~tien weken~~ acht dagen aan ███, zie de';
    expect([content, issues]).toEqual([`${start} [voorwaarden](https://example.org/av)`, []]);
    expect(pages[0]?.blocks[0]?.text).toBe(`${start} voorwaarden`);
    expect(properties.hidden).toEqual([
      { kind: 'hidden-run', page: null, count: 9 },
      { kind: 'covered', page: null, count: 7 },
    ]);
    expect((await read(bytes, { includeHidden: true })).content).toContain('[Hidden text, hidden-run: misschien]');
  });

  const styles = wordPart(
    'styles',
    'w:styles',
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style><w:style w:styleId="Hint"><w:basedOn w:val="Secret"/></w:style>' +
      '<w:style w:styleId="Code"><w:name w:val="Source Code"/></w:style>',
  );
  const inStyle = (id: string) => `<w:pStyle w:val="${id}"/>`;
  const mark = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
  const box = (code: string) => `<w:r><w:sym w:font="Wingdings" w:char="${code}"/></w:r>`;

  test.each([
    [
      'a hidden style',
      para('Fill in', inStyle('Hint')) + para(run('Shown', '<w:vanish w:val="0"/>'), inStyle('Hint')),
      'Shown',
    ],
    [
      'white on a black highlight',
      para(run('Shown', '<w:color w:val="FFFFFF"/><w:highlight w:val="black"/>')),
      'Shown',
    ],
    ['typed check boxes', para(box('F0FE') + run(' Ja ') + box('F0A8') + run(' Nein')), '☒ Ja ☐ Nein'],
    ['ticks beside crosses', para('☑ Export ☒ Import'), '☑ Export ☒ Import'],
    ['code', para('if a:', inStyle('Code')) + para('  b()', inStyle('Code')), '```\nif a:\n  b()\n```'],
    [
      'a link in a field',
      para(
        `${mark('begin')}<w:r><w:instrText> HYPERLINK "https://example.org" </w:instrText></w:r>${mark('separate')}${run('Shop')}${mark('end')}`,
      ),
      '[Shop](https://example.org)',
    ],
    ['a link to a script', para(`<w:fldSimple w:instr='HYPERLINK "javascript:go()"'>${run('Go')}</w:fldSimple>`), 'Go'],
  ])('reads %s as it is shown', async (_, body, content) => {
    expect(await read(docx(body, { styles }))).toMatchObject({ content, issues: [] });
  });

  const HTML = '<html><meta charset="utf-8"><p>Tetto riparato<span style="display:none"> forse</span>.</p></html>';
  test.each([
    ['part.html', HTML],
    [
      'part.mht',
      `MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n${HTML}\r\n--b--`,
    ],
    ['part.dat', '{\\rtf1\\ansi Tetto riparato.\\par}'],
    ['part.txt', 'Tetto riparato.'],
  ])('reads the imported %s in its place', async (name, content) => {
    const chunk = { name: `word/${name}`, type: 'aFChunk', content };
    const result = await read(docx(`${para('Prima')}<w:altChunk r:id="chunk"/>${para('Dopo')}`, { chunk }));
    expect(result).toMatchObject({ content: 'Prima\n\nTetto riparato.\n\nDopo', issues: [] });
  });

  test('a struck price is no part of a value', async () => {
    const price = cell(para(run('90', '<w:strike/>') + run('75 €')));
    const { tables } = await read(docx(table([cell('Item'), cell('Price')], [cell('Desk'), price])));
    expect(tables[0]?.cells[3]).toMatchObject({ text: '~~90~~75 €', value: 75, currency: 'EUR' });
  });
});

describe('Excel', () => {
  test('hidden sheets, rows and columns stay, and are marked and counted', async () => {
    const rows = [
      ['Part', 'Cost', 'Price'],
      ['Axle', 4, 9],
      ['Bolt', 1, 2],
    ].map(sheetRow);
    const data = sheet(
      rows.join('').replace('<row r="3"', '$& hidden="1"'),
      '<cols><col min="2" max="2" hidden="1"/></cols>',
    );
    const book = xlsx({ Parts: data, Rates: sheet([['Tax', 19]], '', undefined, 2) });
    book.content = String(book.content).replace('name="Rates"', '$& state="veryHidden"');
    const { content, tables, properties } = await read(book);
    expect(content).toContain(
      '| Bolt | 1 | 2 |\n\n[Hidden rows: 3]\n\n[Hidden columns: B]\n\n## Rates\n\n[Hidden sheet]',
    );
    const hidden = tables.flatMap(({ cells }) => cells.filter((each) => each.hidden).map(({ text }) => text));
    expect(hidden).toEqual(['Cost', '4', 'Bolt', '1', '2', 'Tax', '19']);
    expect(properties.hidden).toEqual([
      { kind: 'row', page: 1, count: 1 },
      { kind: 'column', page: 1, count: 1 },
      { kind: 'sheet', page: 2, count: 1 },
    ]);
  });

  test('a cell that is struck out has no value, and one with a struck run has the other', async () => {
    const styles = part(
      'xl/styles.xml',
      'styles',
      'styleSheet',
      '<fonts><font/><font><strike/></font></fonts><cellXfs><xf/><xf fontId="1"/></cellXfs>',
    );
    const runs = {
      attributes: 't="inlineStr"',
      content: '<is><r><t>30</t></r><r><rPr><strike/></rPr><t> 45</t></r></is>',
    };
    const rows: Value[][] = [
      ['Day', 'Hours'],
      ['Mon', { attributes: 's="1"', content: '<v>8</v>' }],
      ['Tue', runs],
    ];
    const { tables } = await read(xlsx({ Data: sheet(rows) }, { styles }));
    expect(tables[0]?.cells.filter(({ col }) => col === 1).map(({ text, value }) => [text, value])).toEqual([
      ['Hours', undefined],
      ['~~8~~', undefined],
      ['30 ~~45~~', 30],
    ]);
  });

  test.each([
    ['fullCalcOnLoad="1"', 0, ['=A2*2', '=A3*2'], ['unread-part']],
    ['fullCalcOnLoad="1"', 14, ['0', '14'], []],
    ['calcId="124519" fullCalcOnLoad="1"', 14, ['=A2*2', '14'], ['unread-part']],
    ['calcId="191029"', 0, ['0', '0'], []],
  ])('under %s, the stored results 0 and %i give %j', async (settings, second, texts, codes) => {
    const formula = (row: number, result: number) => ({ attributes: '', content: `<f>A${row}*2</f><v>${result}</v>` });
    const book = xlsx({
      Data: sheet([
        ['Net', 'Twice'],
        [0, formula(2, 0)],
        [7, formula(3, second)],
      ]),
    });
    book.content = String(book.content).replace('</sheets>', `$&<calcPr ${settings}/>`);
    const { tables, issues } = await read(book);
    expect(tables[0]?.cells.filter(({ row, col }) => row > 0 && col === 1).map(({ text }) => text)).toEqual(texts);
    expect(issues.map(({ code }) => code)).toEqual(codes);
  });

  test('a link keeps its target, and its cell its plain text', async () => {
    const files = filesOf(
      xlsx({
        Data: sheet(
          [
            ['Order', 'Sum'],
            ['A-7', 5],
          ],
          '<hyperlinks><hyperlink ref="A2" r:id="l"/></hyperlinks>',
        ),
      }),
    );
    files['xl/worksheets/_rels/sheet1.xml.rels'] =
      '<Relationships><Relationship Id="l" Type="hyperlink" Target="https://example.org/7" TargetMode="External"/></Relationships>';
    const { content, tables } = await read(zip(files));
    expect([content.split('\n').at(-1), tables[0]?.cells[2]?.text]).toEqual([
      '| [A-7](https://example.org/7) | 5 |',
      'A-7',
    ]);
  });
});

test('a slide keeps its links and struck text, and a hidden one is marked', async () => {
  const deck = new (PptxGenJS as unknown as typeof PptxGenJS.default)();
  const slide = deck.addSlide();
  slide.hidden = true;
  const texts = [
    { text: 'May', options: { strike: 'sngStrike' as const } },
    { text: ' June: see the ' },
    { text: 'plan', options: { hyperlink: { url: 'https://example.org/plan' } } },
  ];
  slide.addText(texts, { x: 1, y: 3, w: 6, h: 1 });
  const { content, properties, issues } = await read((await deck.write({ outputType: 'nodebuffer' })) as Buffer);
  expect([content, issues]).toEqual(['[Hidden slide]\n\n~~May~~ June: see the [plan](https://example.org/plan)', []]);
  expect(properties.hidden).toEqual([{ kind: 'slide', page: 1, count: 1 }]);
});
