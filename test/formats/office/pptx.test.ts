import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import {
  frame,
  graphicFrame,
  line,
  paragraphs,
  part,
  pptx,
  read,
  shape,
  shapeTree,
  slide,
  type Place,
  type Related,
} from './build.ts';

const contentOf = async (shapes: string[], related?: Related) => {
  const { content, issues } = await read(pptx([slide(shapes.join(''), related)]));
  expect(issues).toEqual([]);
  return content;
};
const group = (place: Place, inner: Place, ...shapes: string[]) =>
  `<p:grpSp><p:grpSpPr><a:xfrm>${frame(place)}${frame(inner, 'chOff', 'chExt')}</a:xfrm></p:grpSpPr>${shapes.join('')}</p:grpSp>`;

test('reads a presentation that another program wrote', async () => {
  const Presentation = createRequire(import.meta.url)('pptxgenjs');
  const deck = new Presentation();
  const first = deck.addSlide();
  first.addText('Below', { x: 1, y: 4, w: 4, h: 1 });
  first.addText('Above', { x: 1, y: 0.2, w: 4, h: 1 });
  first.addNotes('Speak slowly');
  deck.addSlide().addChart('bar', [{ name: 'Sales', labels: ['North', 'South'], values: [12, 7.5] }], {
    showTitle: true,
    title: 'By region',
  });
  const { pages, issues } = await read(await deck.write({ outputType: 'nodebuffer' }));
  expect(pages).toMatchObject([
    { number: 1, text: paragraphs('Above', 'Below', 'Notes: Speak slowly') },
    { number: 2, text: 'By region\n\n|  | Sales |\n| --- | --- |\n| North | 12 |\n| South | 7.5 |' },
  ]);
  expect(issues).toEqual([]);
});

test('numbers slides in the order of the show, and leaves out one that was removed from it', async () => {
  const file = pptx([slide(shape('First'), {}, 9), slide('', {}, 5), slide(shape('Third'), {}, 1)], {
    old: slide(shape('Removed'), {}, 2),
  });
  expect((await read(file)).pages.map(({ number, text }) => [number, text])).toEqual([
    [1, 'First'],
    [2, ''],
    [3, 'Third'],
  ]);
});

describe('reading order', () => {
  test('starts with the title, and goes row by row whatever the order of creation', async () => {
    const shapes = [
      shape('d', [6, 4, 3, 1]),
      shape('b', [6, 1.9, 3, 1]),
      shape('Title', [1, 6, 8, 1], 'type="title"'),
      shape('c', [1, 4, 3, 1]),
      shape('a', [1, 2, 3, 1]),
    ];
    expect(await contentOf(shapes)).toBe(paragraphs('## Title', 'a', 'b', 'c', 'd'));
  });

  test('keeps the heading of a column with its text', async () => {
    const shapes = [
      shape('Pros', [1, 1, 4, 0.6]),
      shape('Cons', [6, 1, 4, 0.6]),
      shape('Fast', [1, 1.7, 4, 4]),
      shape('Dear', [6, 1.7, 4, 4]),
      shape('Source', [1, 6, 9, 0.5]),
    ];
    expect(await contentOf(shapes)).toBe(paragraphs('Pros', 'Fast', 'Cons', 'Dear', 'Source'));
  });

  test('places the members of a group by its transform', async () => {
    const inner = group([0, 50, 10, 10], [0, 0, 1, 1], shape('c', [0, 0, 1, 1]));
    const shapes = [shape('b', [1, 3, 5, 1]), group([1, 1, 5, 6], [0, 0, 10, 60], inner, shape('a', [0, 0, 10, 10]))];
    expect(await contentOf(shapes)).toBe(paragraphs('a', 'b', 'c'));
  });

  test('reads groups that stand side by side one after the other', async () => {
    const card = (x: number, name: string) =>
      group([x, 1, 3, 4], [0, 0, 3, 4], shape(`${name}2`, [0, 3, 3, 1]), shape(`${name}1`, [0, 0, 3, 1]));
    expect(await contentOf([card(5, 'b'), card(1, 'a')])).toBe(paragraphs('a1', 'a2', 'b1', 'b2'));
  });

  test('finds the rows on a backdrop that has text', async () => {
    const shapes = [shape('b', [6, 1.9, 3, 1]), shape('a', [1, 2, 3, 1]), shape('Frame', [0, 0, 10, 7])];
    expect(await contentOf(shapes)).toBe(paragraphs('Frame', 'a', 'b'));
  });

  test('starts a row of Hebrew at the right', async () => {
    expect(await contentOf([shape('שתיים', [1, 1, 3, 1]), shape('אחת', [6, 1, 3, 1])])).toBe(
      paragraphs('אחת', 'שתיים'),
    );
  });
});

test("takes places and bullets from the layout, and the template's own text once", async () => {
  const bullets = '<p:txStyles><p:bodyStyle><a:lvl1pPr><a:buChar char="•"/></a:lvl1pPr></p:bodyStyle></p:txStyles>';
  const master = part(
    'ppt/slideMasters/m.xml',
    'slideMaster',
    'p:sldMaster',
    shapeTree(shape('Internal', [0, 7, 2, 0.3])) + bullets,
  );
  const prompts = shape('Click to edit', [6, 1, 4, 5], 'idx="1"') + shape('Click to edit', [1, 1, 4, 5], 'idx="2"');
  const layout = part('ppt/slideLayouts/l.xml', 'slideLayout', 'p:sldLayout', shapeTree(prompts), { master });
  const number = shape('<a:p><a:fld type="slidenum"><a:t>1</a:t></a:fld></a:p>', [9, 7, 1, 0.3], 'type="sldNum"');
  const shapes =
    shape(line('Right', '<a:pPr><a:buNone/></a:pPr>'), undefined, 'idx="1"') +
    shape('Left', undefined, 'idx="2"') +
    number;
  const { pages, issues } = await read(pptx([slide(shapes, { layout }), slide(shapes, { layout }, 2)]));
  expect(pages.map(({ text }) => text)).toEqual([
    paragraphs('- Left', 'Right', 'Internal'),
    paragraphs('- Left', 'Right'),
  ]);
  expect(issues).toEqual([]);
});

test('counts automatic numbers by level', async () => {
  const item = (level: number, scheme: string) => line('x', `<a:pPr lvl="${level}"><a:buAutoNum ${scheme}/></a:pPr>`);
  const [outer, inner] = [item(0, 'type="arabicPeriod" startAt="4"'), item(1, 'type="alphaLcParenR"')];
  expect(await contentOf([shape(outer + inner + inner + outer + inner)])).toBe(
    '4. x\n   - a) x\n   - b) x\n5. x\n   - a) x',
  );
});

test('reads line breaks and equations', async () => {
  const math =
    '<a14:m><m:oMath><m:sSup><m:e><m:r><m:t>c</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:oMath></a14:m>';
  const text = `<a:p><a:r><a:t>Energy</a:t></a:r><a:br/><a:r><a:t>E=m</a:t></a:r>${math}</a:p>`;
  const alternatives = `<mc:AlternateContent><mc:Choice Requires="a14">${shape(text)}</mc:Choice><mc:Fallback>${shape('Picture of it')}</mc:Fallback></mc:AlternateContent>`;
  expect(await contentOf([alternatives])).toBe('Energy\nE=mc^2');
});

test('gives a merge as one cell', async () => {
  const cell = (text: string, merge = '') => `<a:tc ${merge}><a:txBody>${line(text)}</a:txBody></a:tc>`;
  const rows = [
    cell('Both', 'gridSpan="2"') + cell('Both', 'hMerge="1"') + cell('Last'),
    cell('1') + cell('2') + cell('3'),
  ];
  const { tables, content } = await read(
    pptx([slide(graphicFrame(`<a:tbl><a:tr>${rows.join('</a:tr><a:tr>')}</a:tr></a:tbl>`))]),
  );
  expect(content).toBe('| Both |  | Last |\n| --- | --- | --- |\n| 1 | 2 | 3 |');
  expect(tables[0]).toMatchObject({ page: 1, headerRows: 1 });
  expect(tables[0]!.cells[0]).toMatchObject({ colSpan: 2 });
});

test('reads classic comments and threads, with their authors', async () => {
  const said = (text: string) => `<p188:txBody>${line(text)}</p188:txBody>`;
  const thread = `<p188:cm authorId="{B}"><p188:replyLst><p188:reply authorId="{B}">${said('Found it')}</p188:reply></p188:replyLst>${said('Source?')}</p188:cm>`;
  const comments = {
    classic: part(
      'ppt/comments/comment1.xml',
      'comments',
      'p:cmLst',
      '<p:cm authorId="0"><p:text>Too long</p:text></p:cm>',
    ),
    modern: part('ppt/comments/modern.xml', 'comments', 'p188:cmLst', thread),
  };
  const authors = {
    classic: part('ppt/commentAuthors.xml', 'commentAuthors', 'p:cmAuthorLst', '<p:cmAuthor id="0" name="Ada"/>'),
    modern: part('ppt/authors.xml', 'authors', 'p188:authorLst', '<p188:author id="{B}" name="Bo"/>'),
  };
  const { content } = await read(pptx([slide(shape('Text'), comments)], authors));
  expect(content).toBe(
    paragraphs('Text', 'Comment by Ada: Too long', 'Comment by Bo: Source?', 'Comment by Bo: Found it'),
  );
});

test('keeps and names text in a structure that it does not know', async () => {
  const { content, issues } = await read(
    pptx([slide(`${shape('Known', [1, 1, 1, 1])}<p:future>${line('Unknown')}</p:future>`)]),
  );
  expect(content).toBe(paragraphs('Known', 'Unknown'));
  expect(issues).toMatchObject([{ code: 'fallback-parser', page: 1 }]);
});
