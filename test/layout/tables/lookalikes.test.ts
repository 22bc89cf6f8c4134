import { describe, expect, it } from 'vitest';
import { grid, tablesOn } from './read-tables.ts';
import { PROSE } from './samples.ts';
import { Paper } from './typeset.ts';

const TITLES = ['Preface', 'The lease', 'Rent and deposit', 'Repairs', 'Ending the term', 'Disputes'];

function setInColumns(paper: Paper, rows: string[][], align: string) {
  paper.table({ rows, align, headerRows: 0, widest: 30 }, { rules: 'none', gap: 2 }, 50, 100);
}

const LOOKALIKES: Record<string, (paper: Paper) => void> = {
  'prose in three columns': (paper) => [50, 220, 390].forEach((x) => paper.paragraph(PROSE, x, 50, 150)),
  'narrow justified prose': (paper) => [50, 180].forEach((x) => paper.paragraph(PROSE, x, 50, 110, true)),
  'columns of prose between the rules of a page': (paper) => {
    for (const x of [50, 300]) paper.paragraph(`${PROSE} ${PROSE}`, x, 50, 230, true);
    for (const y of [40, 250]) paper.rule(50, y, 530, y);
  },
  'columns of prose in a frame with a title': (paper) => {
    paper.frame(40, 20, 540, 300);
    paper.text('Terms and conditions', 50, 25);
    paper.rule(40, 42, 540, 42);
    paper.rule(290, 42, 290, 300);
    for (const x of [50, 300]) paper.paragraph(`${PROSE} ${PROSE}`, x, 50, 230);
  },
  'a numbered list': (paper) =>
    setInColumns(
      paper,
      TITLES.map((title, index) => [`${index + 1}.`, title]),
      'll',
    ),
  'footnotes beside prose': (paper) => {
    paper.paragraph(PROSE, 50, 100, 200);
    for (const index of [0, 1, 2]) {
      paper.text(`${24 + index}`, 280, 100 + 36 * index);
      paper.paragraph(
        'See the second edition of the handbook for tenants, where the matter is set out at length.',
        305,
        100 + 36 * index,
        180,
      );
    }
  },
  'a table of contents': (paper) =>
    setInColumns(
      paper,
      TITLES.map((title, index) => [`${index + 1}`, title, `${3 + 7 * index}`]),
      'llr',
    ),
  'contents with Roman page numbers': (paper) =>
    setInColumns(
      paper,
      TITLES.map((title, index) => [title, ['iii', 'v', 'vi', 'vii', 'ix', '1'][index]!]),
      'lr',
    ),
  'an index with dot leaders': (paper) =>
    setInColumns(
      paper,
      TITLES.map((title, index) => [`${title} . . . . . . . .`, `${(index * 17) % 40}`]),
      'lr',
    ),
  'numbered equations': (paper) =>
    setInColumns(
      paper,
      [1, 2, 3, 4].map((number) => [`F(x) = ${number}a + b`, `(2.${number})`]),
      'cr',
    ),
  'labels and their values': (paper) =>
    setInColumns(paper, grid('Invoice:|2031-0042', 'Date:|03/03/2031', 'Order:|88123', 'Customer:|5521'), 'll'),
  'a chart of stacked bars': (paper) => {
    for (let step = 0; step <= 5; step++) {
      paper.rule(80, 100 + 30 * step, 400, 100 + 30 * step);
      paper.text(`${100 - 20 * step}`, 58, 95 + 30 * step);
    }
    [38, 46, 57].forEach((share, index) => {
      const [x, y] = [110 + 100 * index, 250 - 1.5 * share];
      paper.shade(x, 100, x + 50, y, 0.8);
      paper.shade(x, y, x + 50, 250, 0.6);
      paper.text(`${100 - share}`, x + 18, (100 + y) / 2);
      paper.text(`${share}`, x + 18, (y + 250) / 2);
      paper.text(`Spring ${2030 + index}`, x, 256);
    });
  },
};

describe('no table is found in', () => {
  it.each(Object.entries(LOOKALIKES))('%s', async (_, draw) => {
    const paper = await Paper.blank();
    draw(paper);
    expect(await tablesOn(paper)).toEqual([]);
  });
});
