import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { extractPart } from '../../../formats/extract.ts';
import { readContext } from '../../support/read-context.ts';
import { print, scan } from '../ocr/scans.ts';
import {
  docx,
  filesOf,
  frame,
  graphicFrame,
  line,
  para,
  paragraphs,
  part,
  pptx,
  read,
  shape,
  sheet,
  slide,
  wordDrawing,
  xlsx,
  zip,
  type Part,
} from './build.ts';

describe('charts', () => {
  const points = (...values: (string | number)[]) =>
    values.map((value, index) => (value === '' ? '' : `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`)).join('');
  const rich = (text: string) => `<c:tx><c:rich>${line(text)}</c:rich></c:tx>`;
  const series = `<c:ser><c:tx><c:strRef><c:strCache>${points('Margin')}</c:strCache></c:strRef></c:tx>
    <c:dLbls><c:dLbl>${rich('Record')}</c:dLbl><c:dLbl>${rich('<a:p><a:fld type="VALUE"><a:t>[VALUE]</a:t></a:fld></a:p>')}</c:dLbl></c:dLbls>
    <c:cat><c:numRef><c:numCache><c:formatCode>mmm yy</c:formatCode>${points(45000, 45031, 45061)}</c:numCache></c:numRef></c:cat>
    <c:val><c:numRef><c:f>Data!$B$2:$B$4</c:f><c:numCache><c:formatCode>0%</c:formatCode>${points(0.1, '', 0.25)}</c:numCache></c:numRef></c:val></c:ser>`;
  const plot = `<c:plotArea><c:barChart>${series}</c:barChart><c:valAx><c:title>${rich('Of sales')}</c:title></c:valAx></c:plotArea>`;
  const chart = part(
    'charts/chart1.xml',
    'chart',
    'c:chartSpace',
    `<c:chart><c:title>${rich('Spring')}</c:title>${plot}</c:chart>`,
  );
  const reference = '<c:chart r:id="chart"/>';

  test.each([
    ['a document', docx(para(wordDrawing(reference)), { chart })],
    ['a slide', pptx([slide(graphicFrame(reference), { chart })])],
  ])('gives the title, data and labels of one in %s', async (_, file) => {
    const { content, tables, issues } = await read(file);
    const data = '|  | Margin |\n| --- | --- |\n| Mar 23 | 10% |\n| Apr 23 |  |\n| May 23 | 25% |';
    expect(content).toBe(paragraphs('Spring', data, 'Record', 'Of sales'));
    expect(tables[0]!.cells.slice(-2).map(({ value }) => value)).toEqual(['2023-05-15', 0.25]);
    expect(issues).toEqual([]);
  });

  test("does not repeat a sheet's own cells", async () => {
    const drawing = part(
      'xl/drawings/drawing1.xml',
      'drawing',
      'xdr:wsDr',
      `<xdr:graphicFrame>${reference}</xdr:graphicFrame>`,
      { chart },
    );
    expect((await read(xlsx({ Data: sheet([], '', { drawing }) }))).content).toBe(
      paragraphs('## Data', 'Spring', 'Margin', 'Record', 'Of sales'),
    );
  });

  test('reads a waterfall chart', async () => {
    const level = (value: string) => `<cx:lvl><cx:pt idx="0">${value}</cx:pt></cx:lvl>`;
    const data = `<cx:chartData><cx:data id="0"><cx:strDim>${level('Start')}</cx:strDim><cx:numDim>${level('100')}</cx:numDim></cx:data></cx:chartData>`;
    const plotted =
      '<cx:chart><cx:series><cx:tx><cx:txData><cx:v>Cash</cx:v></cx:txData></cx:tx><cx:dataId val="0"/></cx:series></cx:chart>';
    const related = { chart: part('ppt/charts/chartEx1.xml', 'chartEx', 'cx:chartSpace', data + plotted) };
    expect((await read(pptx([slide(graphicFrame('<cx:chart r:id="chart"/>'), related)]))).content).toBe(
      '|  | Cash |\n| --- | --- |\n| Start | 100 |',
    );
  });

  test('leaves out one whose deletion is tracked', async () => {
    const file = docx(para('Text') + para(`<w:del>${wordDrawing(reference)}</w:del>`), { chart });
    expect(await read(file)).toMatchObject({ content: 'Text', issues: [] });
  });

  test('names one that is missing', async () => {
    const { content, issues } = await read(
      docx(para('Text') + para(wordDrawing(reference)), { chart: { ...chart, content: undefined } }),
    );
    expect(content).toBe('Text');
    expect(issues).toMatchObject([
      { code: 'unread-part', message: expect.stringMatching(/A chart .*chart1.xml: it is missing/) },
    ]);
  });
});

test('gives SmartArt as a nested list in its own order', async () => {
  const node = (text: string) => `<dgm:pt modelId="${text}"><dgm:t>${line(text)}</dgm:t></dgm:pt>`;
  const link = (from: string, to: string, order: number) =>
    `<dgm:cxn srcId="${from}" destId="${to}" srcOrd="${order}"/>`;
  const model = `<dgm:ptLst>${['Sales', 'Finance', 'Chief'].map(node).join('')}<dgm:pt modelId="0" type="doc"/></dgm:ptLst>
    <dgm:cxnLst>${link('Chief', 'Sales', 1)}${link('Chief', 'Finance', 0)}${link('0', 'Chief', 0)}${link('Sales', 'Chief', 0)}</dgm:cxnLst>`;
  const related = {
    data: part('word/diagrams/data1.xml', 'diagramData', 'dgm:dataModel', model),
    copy: part('word/diagrams/drawing1.xml', 'diagramDrawing', 'a:drawing', line('Chief')),
  };
  expect((await read(docx(para(wordDrawing('<dgm:relIds r:dm="data"/>')), related))).content).toBe(
    '- Chief\n  - Finance\n  - Sales',
  );
});

describe('embedded objects', () => {
  const holding = (name: string, content: string | Buffer, program = 'Excel.Sheet.12') =>
    docx(
      para('Text') +
        para(
          `<w:r><w:object><v:shape><v:imagedata r:id="preview"/></v:shape><o:OLEObject ProgID="${program}" r:id="object"/></w:object></w:r>`,
        ),
      {
        object: { name: `word/embeddings/${name}`, type: 'package', content },
        preview: { name: 'word/media/image1.emf', type: 'image', content: '' },
      },
    );

  test('reads a workbook in place', async () => {
    const { content, issues } = await read(
      holding(
        'book.xlsx',
        zip(
          filesOf(
            xlsx({
              Data: sheet([
                ['a', 'b'],
                [1, 2],
              ]),
            }),
          ),
        ),
      ),
    );
    expect(content).toBe('Text\n\n| a | b |\n| --- | --- |\n| 1 | 2 |');
    expect(issues).toEqual([]);
  });

  test.each([
    ['of another program', holding('oleObject1.bin', 'x', 'Visio.Drawing.15'), /Visio.Drawing.15, oleObject1.bin/],
    ['that is damaged', holding('book.xlsx', 'PK\x03\x04 and no more'), /book.xlsx.*damaged/],
    [
      'inside two others',
      [1, 2, 3].reduce((inner) => holding('inner.docx', zip(filesOf(inner))), docx(para('Core'))),
      /In inner.docx: In inner.docx: An embedded/,
    ],
  ])('names one %s', async (_, file, message) => {
    expect((await read(file)).issues).toMatchObject([{ code: 'unread-part', message: expect.stringMatching(message) }]);
  });
});

describe('pictures', async () => {
  const TEXT = 'The tenant shall pay the rent on the first day of every month.';
  const image = (content: Buffer | string, name = 'image1.jpeg'): Record<string, Part> => ({
    image: { name: `media/${name}`, type: 'image', content },
  });
  const page = image(await scan(await print(TEXT)));
  const blip = '<pic:pic><a:blip r:embed="image"/></pic:pic>';
  const inDocument = (related: Record<string, Part>, size?: [number, number], description?: string) =>
    docx(para('Before') + para(wordDrawing(blip, size, description)) + para('After'), related);
  const onSlide = pptx([
    slide(shape('Typed')),
    slide(`<p:pic><a:blip r:embed="image"/><p:spPr><a:xfrm>${frame([0, 0, 8, 6])}</a:xfrm></p:spPr></p:pic>`, page, 2),
  ]);
  const withoutOcr = { ocr: { enable: false, languages: ['eng'] } };
  const deferring = (file: Part) =>
    extractPart(zip(filesOf(file)), 'file.docx', readContext(), { drafts: [], mayOcr: false });

  test('reads a pasted scan in its place', async () => {
    const { content, pages, issues } = await read(inDocument(page));
    expect(content.replace(/\s+/g, ' ')).toBe(`Before ${TEXT} After`);
    expect(pages[0]).toMatchObject({ method: 'ocr', reason: 'pasted-scan' });
    expect(issues).toEqual([]);
  });

  test('says which slide was read by OCR', async () => {
    const { pages } = await read(onSlide);
    expect(pages).toMatchObject([{ method: 'text' }, { method: 'ocr', text: expect.stringContaining('pay the rent') }]);
    expect(pages[1]!.confidence).toBeGreaterThan(0.8);
  });

  test('names a scan when OCR is off', async () => {
    const { pages, issues } = await read(onSlide, withoutOcr);
    expect(pages[1]).toMatchObject({ method: 'unread', reason: 'needs-ocr' });
    expect(issues).toMatchObject([{ code: 'needs-ocr', page: 2 }]);
  });

  test('lets a file with a scan wait for the quick ones', async () => {
    expect(await deferring(inDocument(page))).toEqual({ awaitingOcr: [1] });
  });

  test('reads a picture however small it is shown, and only what its crop leaves', async () => {
    const twoLines = image(await print('Total due: EUR 48,200.00\n\n \n\nOur margin is 31 per cent'), 'image1.png');
    const cropped = '<pic:pic><pic:blipFill><a:blip r:embed="image"/><a:srcRect b="65000"/></pic:blipFill></pic:pic>';
    expect((await read(docx(para(wordDrawing(cropped, [1, 0.2])), twoLines))).content).toBe('Total due: EUR 48,200.00');
  });

  test('spends no OCR on a photograph', async () => {
    const grain = Uint8Array.from({ length: 600 * 400 }, (_, at) => (at * at * 31) % 251);
    const photograph = await sharp(grain, { raw: { width: 600, height: 400, channels: 1 } })
      .jpeg()
      .toBuffer();
    expect(await deferring(inDocument(image(photograph)))).toMatchObject({
      extraction: { issues: [], pages: [{ text: 'Before\n\nAfter' }] },
    });
  });

  test.each([
    ['damaged', image('no image')],
    ['a vector drawing', image('', 'image1.emf')],
  ])('names a large picture that is %s', async (_, related) => {
    expect((await read(inDocument(related))).issues).toMatchObject([{ code: 'unread-image' }]);
  });

  test("keeps an author's description, and not a program's", async () => {
    const described = async (description: string) =>
      (await read(inDocument(image('', 'image1.emf'), [1, 1], description))).content;
    expect(await described('Map of the site')).toBe(paragraphs('Before', 'Picture: Map of the site', 'After'));
    expect(await described('my holiday.png')).toBe(paragraphs('Before', 'After'));
  });
});
