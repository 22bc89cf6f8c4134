import PptxGenJS from 'pptxgenjs';
import { describe, expect, test } from 'vitest';
import { cell, docx, para, read, run, table, wordDrawing, wordPart, type Part } from './build.ts';

describe('Word', () => {
  const WHITE = '<w:color w:val="FFFFFF" w:themeColor="background1"/>';
  const shading = (fill: string, pattern = 'clear') => `<w:shd w:val="${pattern}" w:fill="${fill}"/>`;
  const NAVY = shading('1F3864');
  const white = (properties = '', ofParagraph = '') => para(run('Keyword', WHITE + properties), ofParagraph);
  const style = (id: string, inner: string) => `<w:style w:styleId="${id}">${inner}</w:style>`;
  const styles = wordPart(
    'styles',
    'w:styles',
    style('Pale', `<w:rPr>${WHITE}</w:rPr>`) +
      style('Band', `<w:pPr>${NAVY}</w:pPr>`) +
      style('Banner', '<w:basedOn w:val="Band"/>') +
      style('Dark', `<w:tblStylePr w:type="firstRow"><w:tcPr>${NAVY}</w:tcPr></w:tblStylePr>`),
  );
  const file = (body: string, related = {}) => docx(para('Start') + body, { styles, ...related });
  const tableWith = (properties: string, ...rows: string[][]) =>
    table(...rows).replace('<w:tblPr/>', `<w:tblPr>${properties}</w:tblPr>`);
  const FLOATING = para('<w:r><w:drawing><wp:anchor behindDoc="1"/></w:drawing></w:r>');
  const onPage = (colour: string) => {
    const part = file(white());
    return { ...part, content: String(part.content).replace('<w:body>', `<w:background w:color="${colour}"/>$&`) };
  };

  test.each<[string, Part]>([
    ['white on the page', file(white())],
    ['white on a page that is coloured white', onPage('FFFFFF')],
    ['white by its style', file(para('Keyword', '<w:pStyle w:val="Pale"/>'))],
    ['white in an unshaded cell', file(table([cell('A', NAVY), cell(white(), shading('auto'))]))],
    ['navy in a navy cell', file(table([cell('A'), cell(para(run('Keyword', '<w:color w:val="1f3864"/>')), NAVY)]))],
  ])('leaves out and counts text that is %s', async (_, part) => {
    const { content, properties, issues } = await read(part);
    expect(content).not.toContain('Keyword');
    expect([properties.hidden, issues]).toEqual([[{ kind: 'background-colour', page: null, count: 7 }], []]);
  });

  test('white letters still part the words around them', async () => {
    expect((await read(docx(para(run('12') + run('0', WHITE) + run('34'))))).content).toBe('12 34');
  });

  test('black text in a black cell is redacted', async () => {
    const covered = cell(para(run('Keyword', '<w:color w:val="000000"/>')), shading('000000'));
    expect((await read(file(table([cell('A'), covered])))).tables[0]?.cells[1]?.text).toBe('███');
  });

  test.each<[string, Part]>([
    ['on a shaded run', file(white(NAVY))],
    ['on a highlight', file(white('<w:highlight w:val="blue"/>'))],
    ['with an outline', file(white('<w:outline/>'))],
    ['on a shaded paragraph', file(white('', NAVY))],
    ['on a pattern', file(white('', shading('FFFFFF', 'solid')))],
    ['on the shading of a style', file(white('', '<w:pStyle w:val="Banner"/>'))],
    ['in a shaded cell', file(table([cell(white(), NAVY)]))],
    ['in a table within a shaded cell', file(table([cell(table([cell(white())]), NAVY)]))],
    ['in a shaded table', file(tableWith(NAVY, [cell(white())]))],
    ['in a table with a shaded style', file(tableWith('<w:tblStyle w:val="Dark"/>', [cell(white())]))],
    ['far down a shaded table', file(tableWith(NAVY, ...Array.from({ length: 250 }, () => [cell(white())])))],
    [
      'in a text box',
      file(para(wordDrawing(`<wps:wsp><wps:txbx><w:txbxContent>${white()}</w:txbxContent></wps:txbx></wps:wsp>`))),
    ],
    ['on a coloured page', onPage('1F3864')],
    ['before a floating shape', file(white() + FLOATING)],
    ['under a header with a floating shape', file(white(), { header: wordPart('header', 'w:hdr', FLOATING) })],
  ])('keeps white text %s', async (_, part) => {
    const { content, properties } = await read(part);
    expect([content.includes('Keyword'), properties.hidden]).toEqual([true, undefined]);
  });
});

test('a slide loses text in the colour of its background only where nothing else may be behind it', async () => {
  const deck = new (PptxGenJS as unknown as typeof PptxGenJS.default)();
  const place = { x: 1, y: 1, w: 3, h: 0.5 };
  const add = (background: string | undefined, options: object) => {
    const slide = deck.addSlide();
    if (background) slide.background = { color: background };
    return slide.addText('Keyword', { ...place, ...options });
  };
  add(undefined, { color: 'FFFFFF' }).addShape('rect', { x: 7, y: 4, w: 1, h: 1, fill: { color: '1F3864' } });
  add('1F3864', { color: '1F3864' });
  add('1F3864', { color: 'FFFFFF' });
  add('FFFFFF', { color: 'FFFFFF', fill: { color: '1F3864' } });
  add('FFFFFF', { color: 'FFFFFF', outline: { color: '000000', size: 1 } });
  add('FFFFFF', { color: 'FFFFFF' }).addShape('rect', { ...place, fill: { color: '1F3864' } });
  deck.defineSlideMaster({
    title: 'Band',
    background: { color: 'FFFFFF' },
    objects: [{ rect: { ...place, fill: { color: '1F3864' } } }],
  });
  deck.addSlide({ masterName: 'Band' }).addText('Keyword', { ...place, color: 'FFFFFF' });

  const { pages, properties, issues } = await read(
    (await deck.write({ outputType: 'nodebuffer' })) as Buffer,
    {},
    'a.pptx',
  );
  expect(pages.map(({ text }) => text)).toEqual(['', '', ...Array<string>(5).fill('Keyword')]);
  expect([properties.hidden, issues]).toEqual([
    [1, 2].map((page) => ({ kind: 'background-colour', page, count: 7 })),
    [],
  ]);
});
