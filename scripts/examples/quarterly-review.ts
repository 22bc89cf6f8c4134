import { createRequire } from 'node:module';
import type pptxgenjs from 'pptxgenjs';

// Its ES build is not marked as a module, so Node 20 cannot import it.
const Presentation = createRequire(import.meta.url)('pptxgenjs') as typeof pptxgenjs.default;

const ACCENT = '1C4573';
const SUMMARY = [
  'Revenue rose 12% on the previous quarter, to $2.46 million',
  'Gross margin improved from 41% to 44%',
  'On-time delivery reached 97%, against a target of 95%',
];
const RESULTS = [
  ['Product line', 'Q4 2025', 'Q1 2026', 'Growth'],
  ['Microscopes', '$1,200,000', '$1,320,000', '10%'],
  ['Sensors', '$600,000', '$720,000', '20%'],
  ['Service', '$400,000', '$420,000', '5%'],
];
const RECOMMENDATIONS = [
  'Add a second shift for sensors, where demand exceeds capacity',
  'Complete the workshop move in April',
  'Review progress on the calibration project in June',
];

export async function quarterlyReview(): Promise<Buffer> {
  const deck = new Presentation();
  Object.assign(deck, { title: 'Quarterly Review', author: 'Maren Okafor', company: 'Harborlight', subject: '' });
  const placeholder = (type: 'title' | 'body', y: number, h: number, fontSize: number, color: string) => ({
    placeholder: { options: { name: type, type, x: 0.6, y, w: 8.8, h, fontSize, color, align: 'left' as const } },
  });
  deck.defineSlideMaster({
    title: 'Cover',
    background: { color: ACCENT },
    objects: [placeholder('title', 1.7, 1, 40, 'FFFFFF'), placeholder('body', 2.8, 1, 20, 'D5E2F0')],
  });
  const title = placeholder('title', 0.4, 0.8, 30, ACCENT);
  deck.defineSlideMaster({ title: 'List', objects: [title, placeholder('body', 1.4, 3.6, 20, '222222')] });
  deck.defineSlideMaster({ title: 'Table', objects: [title] });

  const slide = (masterName: string, text: string) =>
    deck.addSlide({ masterName }).addText(text, { placeholder: 'title' });
  const list = (heading: string, items: string[]) =>
    slide('List', heading).addText(
      items.map((text) => ({ text, options: { bullet: true, breakLine: true, paraSpaceAfter: 12 } })),
      { placeholder: 'body' },
    );

  slide('Cover', 'Quarterly Review').addText('Harborlight Instruments: report on the first quarter of 2026', {
    placeholder: 'body',
  });
  list('Summary', SUMMARY).addNotes('Most of the gain in margin came from lower freight costs.');
  const headerStyle = { bold: true, color: 'FFFFFF', fill: { color: ACCENT } };
  slide('Table', 'Results by product line').addTable(
    RESULTS.map((cells, row) =>
      cells.map((text, col) => ({ text, options: { align: col ? 'right' : 'left', ...(row === 0 && headerStyle) } })),
    ),
    { x: 0.7, y: 1.5, w: 8.6, rowH: 0.6, fontSize: 18, valign: 'middle', border: { pt: 0.5, color: 'AEB5BF' } },
  );
  list('Recommendations', RECOMMENDATIONS);
  return (await deck.stream({ compression: true })) as Buffer;
}
