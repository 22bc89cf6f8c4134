import * as word from 'docx';
import { describe, expect, test } from 'vitest';
import { cell, docx, filesOf, para, paragraphs, part, read, run, table, wordDrawing, wordPart, zip } from './build.ts';

const contentOf = async (...parts: Parameters<typeof docx>) => {
  const { content, issues } = await read(docx(...parts));
  expect(issues).toEqual([]);
  return content;
};
const field = (instruction: string, result: string, data = '') =>
  `<w:r><w:fldChar w:fldCharType="begin">${data}</w:fldChar></w:r><w:r><w:instrText>${instruction}</w:instrText></w:r>` +
  `<w:r><w:fldChar w:fldCharType="separate"/></w:r>${run(result)}<w:r><w:fldChar w:fldCharType="end"/></w:r>`;
const textBox = (content: string) =>
  `<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:anchor><wps:wsp><wps:txbx><w:txbxContent>${content}` +
  `</w:txbxContent></wps:txbx></wps:wsp></wp:anchor></w:drawing></mc:Choice><mc:Fallback><w:pict><v:shape><v:textbox>` +
  `<w:txbxContent>${content}</w:txbxContent></v:textbox></v:shape></w:pict></mc:Fallback></mc:AlternateContent></w:r>`;

describe('text', () => {
  test('reads a document that another program wrote', async () => {
    const { Document, Paragraph, TextRun, FootnoteReferenceRun, Header, HeadingLevel } = word;
    const document = new Document({
      title: 'Lease of the east wing',
      creator: 'Ada Quill',
      footnotes: { 1: { children: [new Paragraph('Before tax.')] } },
      sections: [
        {
          headers: { default: new Header({ children: [new Paragraph('Draft')] }) },
          children: [
            new Paragraph({ text: 'Rent', heading: HeadingLevel.HEADING_2 }),
            new Paragraph({ children: [new TextRun('It is $900'), new FootnoteReferenceRun(1), new TextRun('.')] }),
            new Paragraph({ text: 'Water', bullet: { level: 0 } }),
          ],
        },
      ],
    });
    const { content, properties, pages } = await read(await word.Packer.toBuffer(document));
    expect(content).toBe(paragraphs('Draft', '## Rent', 'It is $900[^1].', '- Water', '[^1]: Before tax.'));
    expect(properties).toMatchObject({ title: 'Lease of the east wing', author: 'Ada Quill' });
    expect(properties.trackedChanges).toBeUndefined();
    expect(pages).toMatchObject([{ number: null, method: 'text' }]);
  });

  test('gives repeated headers and footers once, without the bare page number', async () => {
    const related = {
      a: wordPart('header', 'w:hdr', para('Acme Ltd') + para(textBox(para('Confidential'))), 'header1'),
      b: wordPart('header', 'w:hdr', para('Acme Ltd') + para('First page'), 'header2'),
      c: wordPart(
        'footer',
        'w:ftr',
        para(`${run('Left')}<w:r><w:ptab/></w:r>${run('Right')}`) + para(field('PAGE', '2')),
      ),
    };
    expect(await contentOf(para('Body'), related)).toBe(
      paragraphs('Acme Ltd', 'Confidential', 'First page', 'Body', 'Left\tRight'),
    );
  });

  test('gives a text box once, after its paragraph, also inside a cover page', async () => {
    const logo = wordDrawing('<pic:pic><a:blip r:embed="logo"/></pic:pic>', [1, 1]);
    const cover = `<w:sdt><w:sdtPr/><w:sdtContent>${para(logo + textBox(para('Annual report')) + run('2024'))}</w:sdtContent></w:sdt>`;
    const related = { logo: { name: 'word/media/logo.png', type: 'image', content: 'too small to be looked at' } };
    expect(await contentOf(cover + para('Body'), related)).toBe(paragraphs('2024', 'Annual report', 'Body'));
  });

  test('reads WordArt', async () => {
    expect(await contentOf(para('<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'))).toBe(
      'DRAFT',
    );
  });

  test('reads through content controls, links, fields and unknown wrappers', async () => {
    const runs = [
      `<w:sdt><w:sdtPr><w:alias w:val="Name"/></w:sdtPr><w:sdtContent>${run('Ada ')}</w:sdtContent></w:sdt>`,
      `<w:hyperlink r:id="gone">${run('signed ')}</w:hyperlink>`,
      `<w:fldSimple w:instr="DATE">${run('on 3 May ')}</w:fldSimple>`,
      field('MERGEFIELD City', 'in Oslo'),
      `<w:future><w:dir>${run('.')}</w:dir></w:future>`,
    ];
    expect(await contentOf(para(runs.join('')))).toBe('Ada signed on 3 May in Oslo.');
  });

  test('shows the state of check boxes and drop-down lists', async () => {
    const box = (state: string) => field('FORMCHECKBOX', '', `<w:ffData><w:checkBox>${state}</w:checkBox></w:ffData>`);
    const list =
      '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="Red"/><w:listEntry w:val="Blue"/></w:ddList></w:ffData>';
    const body = para(
      box('<w:default w:val="0"/><w:checked/>') + box('<w:default w:val="0"/>') + field('FORMDROPDOWN', '', list),
    );
    expect(await contentOf(body)).toBe('☒☐Blue');
  });

  test('keeps the meaning of raised digits and symbol fonts', async () => {
    const raised = '<w:vertAlign w:val="superscript"/>';
    const runs = [run('10'), run('6', raised), run('1'), run(' on the 1'), run('st', raised), run(', 5 ')];
    const symbols = `${run('m', '<w:rFonts w:ascii="Symbol"/>')}${run('g ')}<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>`;
    expect(await contentOf(para(runs.join('') + symbols))).toBe('10⁶1 on the 1st, 5 μg ✓');
  });

  test('decodes characters beyond the basic plane, and leaves out reading aids', async () => {
    const ruby = `<w:r><w:ruby><w:rt>${run('にほん')}</w:rt><w:rubyBase>${run('日本')}</w:rubyBase></w:ruby></w:r>`;
    expect(await contentOf(para(run('R&amp;D &lt;&#x1F600;&gt; ') + ruby))).toBe('R&D <😀> 日本');
  });

  test('writes an equation on one line', async () => {
    const sign = (text: string) => `<m:r><m:t>${text}</m:t></m:r>`;
    const square = `<m:sSup><m:e>${sign('b')}</m:e><m:sup>${sign('2')}</m:sup></m:sSup>`;
    const root = `<m:rad><m:deg/><m:e>${square}${sign('-4ac')}</m:e></m:rad>`;
    const fraction = `<m:f><m:num>${sign('-b±')}${root}</m:num><m:den>${sign('2a')}</m:den></m:f>`;
    const sum = `<m:nary><m:naryPr><m:chr m:val="∑"/></m:naryPr><m:sub>${sign('k=0')}</m:sub><m:sup>${sign('n')}</m:sup><m:e><m:d><m:e>${sign('k')}</m:e></m:d></m:e></m:nary>`;
    const body =
      para(`${run('So ')}<m:oMath>${sign('x=')}${fraction}</m:oMath>`) +
      para(`<m:oMathPara><m:oMath>${sum}</m:oMath></m:oMathPara>`);
    expect(await contentOf(body)).toBe(paragraphs('So x=(-b±√(b^2-4ac))/(2a)', '∑_(k=0)^n (k)'));
  });

  test('finds headings by the name and ancestry of their style', async () => {
    const style = (id: string, name: string, more = '') =>
      `<w:style w:styleId="${id}"><w:name w:val="${name}"/>${more}</w:style>`;
    const styles = wordPart(
      'styles',
      'w:styles',
      style('berschrift2', 'heading 2') +
        style('Own', 'Own', '<w:basedOn w:val="berschrift2"/>') +
        style('Loop', 'Loop', '<w:basedOn w:val="Loop"/>'),
    );
    const body = ['berschrift2', 'Own', 'Loop'].map((id) => para(id, `<w:pStyle w:val="${id}"/>`)).join('');
    expect(await contentOf(body + para('Direct', '<w:outlineLvl w:val="2"/>'), { styles })).toBe(
      paragraphs('## berschrift2', '## Own', 'Loop', '### Direct'),
    );
  });
});

describe('notes and changes', () => {
  test('counts notes in the order of their marks, and puts comments after their paragraph', async () => {
    const note = (name: string, id: number, text: string, more = '') =>
      `<w:${name} w:id="${id}" ${more}>${para(text)}</w:${name}>`;
    const mark = (name: string, id: number) => `<w:r><w:${name}Reference w:id="${id}"/></w:r>`;
    const footnotes =
      note('footnote', 0, '____', 'w:type="separator"') +
      note('footnote', 3, 'Second') +
      note('footnote', 7, 'First') +
      note('footnote', 9, 'Unmarked');
    const related = {
      footnotes: wordPart('footnotes', 'w:footnotes', footnotes),
      endnotes: wordPart('endnotes', 'w:endnotes', note('endnote', 3, 'Last')),
      comments: wordPart(
        'comments',
        'w:comments',
        note('comment', 1, 'Too low?', 'w:author="Ada"') + note('comment', 2, 'Loose'),
      ),
    };
    const body =
      para(run('A') + mark('footnote', 7) + mark('comment', 1)) +
      para(run('B') + mark('footnote', 3) + mark('endnote', 3));
    expect(await contentOf(body, related)).toBe(
      paragraphs(
        'A[^1]',
        'Comment by Ada: Too low?',
        'B[^2][^i]',
        '[^1]: First',
        '[^2]: Second',
        '[^3]: Unmarked',
        '[^i]: Last',
        'Comment: Loose',
      ),
    );
  });

  test('reads tracked changes as accepted, and says that there were some', async () => {
    const deletedEnd = '<w:rPr><w:del/></w:rPr>';
    const body = [
      para(`${run('Pay ')}<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins>${run('five')}</w:ins>`),
      para(`<w:moveFrom>${run('Moved')}</w:moveFrom>${run('Run')}`, deletedEnd),
      para(`${run('ning on. ')}<w:moveTo>${run('Moved')}</w:moveTo>`),
      para('Before the table', deletedEnd),
      table([cell('Kept')], ['<w:trPr><w:del/></w:trPr>', cell('Gone')]),
      para('Last', deletedEnd),
    ];
    const { content, properties, issues } = await read(docx(body.join('')));
    expect(content).toBe(
      paragraphs('Pay five', 'Running on. Moved', 'Before the table', '|  |\n| --- |\n| Kept |', 'Last'),
    );
    expect(properties.trackedChanges).toBe(true);
    expect(issues).toEqual([]);
  });
});

describe('list numbers', () => {
  const level = (depth: number, format: string, pattern: string, more = '') =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/>${more}</w:lvl>`;
  const list = (id: number, more = '') => `<w:num w:numId="${id}"><w:abstractNumId w:val="0"/>${more}</w:num>`;
  const numbering = (levels: string, lists = list(1)) =>
    wordPart('numbering', 'w:numbering', `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum>${lists}`);
  const inList = (depth: number, id: number) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr>`;
  const item = (depth: number, id = 1) => para('x', inList(depth, id));

  test('counts each level, and starts inner ones again', async () => {
    const levels = level(0, 'decimal', '%1.') + level(1, 'lowerLetter', '(%2)') + level(2, 'lowerRoman', '%1.%2.%3');
    const body = [0, 1, 1, 2, 2, 0, 1].map((depth) => item(depth)).join('');
    expect((await contentOf(body, { numbering: numbering(levels) })).split('\n')).toEqual([
      '1. x',
      '   - (a) x',
      '   - (b) x',
      '     - 1.b.i x',
      '     - 1.b.ii x',
      '2. x',
      '   - (a) x',
    ]);
  });

  test('goes on after an interruption, and starts again only where told to', async () => {
    const lists = list(1) + list(2) + list(3, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>');
    const body = item(0) + para('Text') + item(0) + item(0, 2) + item(0, 3) + item(0, 3);
    expect(await contentOf(body, { numbering: numbering(level(0, 'decimal', '%1.'), lists) })).toBe(
      '1. x\n\nText\n\n2. x\n3. x\n7. x\n8. x',
    );
  });

  test('numbers headings through their style, with legal numbering', async () => {
    const levels =
      level(0, 'upperRoman', 'Article %1', '<w:pStyle w:val="Heading1"/>') +
      level(1, 'decimalZero', 'Section %1.%2', '<w:pStyle w:val="Heading2"/><w:isLgl/>');
    const style = (id: string) =>
      `<w:style w:styleId="${id}"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>`;
    const related = {
      numbering: numbering(levels),
      styles: wordPart('styles', 'w:styles', style('Heading1') + style('Heading2')),
    };
    const heading = (depth: number, more = '') => para('x', `<w:pStyle w:val="Heading${depth}"/>${more}`);
    expect(await contentOf(heading(1) + heading(1, inList(0, 0)) + heading(1) + heading(2), related)).toBe(
      paragraphs('# Article I x', '# x', '# Article II x', '## Section 2.01 x'),
    );
  });

  test('does not count a deleted item', async () => {
    const deleted = para(
      '<w:del><w:r><w:delText>y</w:delText></w:r></w:del>',
      `${inList(0, 1)}<w:rPr><w:del/></w:rPr>`,
    );
    expect(await contentOf(item(0) + deleted + item(0), { numbering: numbering(level(0, 'decimal', '%1.')) })).toBe(
      '1. x\n2. x',
    );
  });

  test.each([
    ['upperLetter', 28, 'BB'],
    ['lowerRoman', 1994, 'mcmxciv'],
    ['ordinal', 112, '112th'],
    ['ordinal', 22, '22nd'],
    ['cardinalText', 42, 'Forty-two'],
    ['ordinalText', 20, 'Twentieth'],
    ['chineseCounting', 21, '二十一'],
    ['upperRoman', 2e9, '2000000000'],
  ])('writes %s %d as %s', async (format, count, shown) => {
    const lists = list(1, `<w:lvlOverride w:ilvl="0"><w:startOverride w:val="${count}"/></w:lvlOverride>`);
    expect(await contentOf(item(0), { numbering: numbering(level(0, format, '%1'), lists) })).toBe(`- ${shown} x`);
  });
});

describe('tables', () => {
  const places = (cells: { text: string; row: number; col: number; rowSpan: number; colSpan: number }[]) =>
    cells
      .filter(({ text }) => text)
      .map(({ text, row, col, rowSpan, colSpan }) => `${text} ${row},${col} ${rowSpan}x${colSpan}`);

  test('gives a merge as one cell, and keeps later columns in place', async () => {
    const body = table(
      [cell('Item', '<w:vMerge w:val="restart"/>'), cell('Price', '<w:gridSpan w:val="2"/>'), cell('Tax')],
      [cell('Item', '<w:vMerge/>'), cell('Net'), cell('Gross'), cell('Rate')],
      [cell('Free', '<w:hMerge w:val="restart"/>'), cell('', '<w:hMerge/>'), cell('0'), cell('none')],
      ['<w:trPr><w:gridBefore w:val="2"/></w:trPr>', `<w:sdt><w:sdtContent>${cell('9')}</w:sdtContent></w:sdt>`],
    );
    const { tables, content } = await read(docx(para('Table 1: Prices') + body));
    expect(places(tables[0]!.cells)).toEqual([
      'Item 0,0 2x1',
      'Price 0,1 1x2',
      'Tax 0,3 1x1',
      'Net 1,1 1x1',
      'Gross 1,2 1x1',
      'Rate 1,3 1x1',
      'Free 2,0 1x2',
      '0 2,2 1x1',
      'none 2,3 1x1',
      '9 3,2 1x1',
    ]);
    expect(tables[0]).toMatchObject({ headerRows: 2, caption: 'Table 1: Prices', page: null });
    expect(content.match(/Item|Table 1/g)).toEqual(['Table 1', 'Item']);
  });

  test('keeps text that a merge hides', async () => {
    const body = table([cell('Shown', '<w:vMerge w:val="restart"/>')], [cell('Left over', '<w:vMerge/>')]);
    expect(await contentOf(body)).toMatch(/\| Shown \|\n\nHidden by a merge: Left over$/);
  });

  test('lists a nested table of its own, and writes its text once', async () => {
    const inner = table([cell('Size'), cell('Stock')], [cell('XL'), cell('4')]);
    const { tables, content } = await read(
      docx(table([cell('Product'), cell('Details')], [cell('Coat'), cell(inner)])),
    );
    expect(content).toBe('| Product | Details |\n| --- | --- |\n| Coat | Size; Stock XL; 4 |');
    expect(tables.map(({ cells }) => cells.at(-1)!.text)).toEqual(['Size; Stock\nXL; 4', '4']);
  });

  test('reads through a single cell that frames a page', async () => {
    const framed = para('News', '<w:pStyle w:val="Heading1"/>') + para('Text');
    expect(await contentOf(table([cell(framed)]))).toBe(paragraphs('# News', 'Text'));
  });

  test('keeps a table of many rows whole, with a merge over any number of them', async () => {
    const first = (row: number) =>
      cell('', row === 190 ? '<w:vMerge w:val="restart"/>' : row > 190 && row < 220 ? '<w:vMerge/>' : '');
    const rows = Array.from({ length: 700 }, (_, row) => [first(row), cell(`row ${row}`)]);
    const { tables, issues } = await read(docx(table(...rows) + para('After') + table([cell('Next')])));
    expect(tables).toHaveLength(2);
    expect(places(tables[0]!.cells)).toEqual(rows.map((_, row) => `row ${row} ${row},1 1x1`));
    expect(tables[0]!.cells.filter(({ rowSpan }) => rowSpan > 1)).toMatchObject([{ row: 190, rowSpan: 30 }]);
    expect(issues).toEqual([]);
  });
});

describe('text that the reader does not expect', () => {
  test('is kept and named when it stands in the body', async () => {
    const stray = `<w:tbl>${para('Outside any row')}<w:tr>${cell('Inside')}</w:tr></w:tbl>`;
    const { content, issues } = await read(docx(stray));
    expect(content).toMatch(/Inside.*Outside any row$/s);
    expect(issues).toMatchObject([{ code: 'fallback-parser', message: expect.stringContaining('word/document.xml') }]);
  });

  test('is kept and named when it stands in a part of an unknown kind', async () => {
    const related = {
      future: wordPart('future', 'w:future', para('From a later Word')),
      glossary: wordPart('glossaryDocument', 'w:glossaryDocument', para('Click here to enter text')),
    };
    const { content, issues } = await read(docx(para('Body'), related));
    expect(content).toBe(paragraphs('Body', 'From a later Word'));
    expect(issues).toMatchObject([{ code: 'fallback-parser' }]);
  });
});

test('keeps the order of a document that takes many batches', async () => {
  const texts = Array.from({ length: 1500 }, (_, index) => `Paragraph ${index} ${'of some length '.repeat(5)}ends.`);
  expect(await contentOf(texts.map((text) => para(text)).join(''))).toBe(paragraphs(...texts));
});

test('takes the page count from the program that saved the file', async () => {
  const app = 'app:Properties xmlns:app="http://schemas.openxmlformats.org/officeDocument/2006/extended-properties"';
  const file = zip(
    filesOf(docx(para('Text')), part('docProps/app.xml', 'extended-properties', app, '<app:Pages>12</app:Pages>')),
  );
  expect((await read(file)).properties.pages).toBe(12);
  await expect(read(file, { maxPages: 11 })).rejects.toMatchObject({ code: 'too-many-pages' });
});
