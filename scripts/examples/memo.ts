import { Document, HeadingLevel, Packer, Paragraph, Table, TableCell, TableRow, TextRun, WidthType } from 'docx';

const HEADER = { To: 'All staff', From: 'Priya Raman, Operations', Date: 'March 9, 2026', Subject: 'Workshop move' };
const SCHEDULE = [
  ['Team', 'Moving day', 'New room'],
  ['Assembly', 'April 13', '301'],
  ['Calibration', 'April 14', '304'],
  ['Shipping', 'April 15', '310'],
];
const TASKS = [
  'Label your equipment with its new room number.',
  'Back up the computers on your bench.',
  'Return old keys to the front desk.',
];
const COLUMN_TWIPS = 3000;
const ACCENT = '1C4573';

export function memo(): Promise<Buffer> {
  const heading = (text: string) => new Paragraph({ text, heading: HeadingLevel.HEADING_1 });
  const children = [
    new Paragraph({ text: 'Memorandum', heading: HeadingLevel.TITLE }),
    ...Object.entries(HEADER).map(
      ([label, value]) =>
        new Paragraph({ children: [new TextRun({ text: `${label}: `, bold: true }), new TextRun(value)] }),
    ),
    new Paragraph(
      'The workshop moves to the third floor in the week of April 13. Each team will stop work for one day. Please plan your deliveries around it, and tell your supervisor by March 27 if the day below does not suit.',
    ),
    heading('Schedule'),
    new Table({ columnWidths: [COLUMN_TWIPS, COLUMN_TWIPS, COLUMN_TWIPS], rows: SCHEDULE.map(scheduleRow) }),
    heading('Before you move'),
    ...TASKS.map((text) => new Paragraph({ text, bullet: { level: 0 } })),
    new Paragraph('If you have any questions, call me on extension 214.'),
  ];
  const styles = {
    document: { run: { font: 'Calibri', size: 22 }, paragraph: { spacing: { after: 120 } } },
    title: { run: { size: 48, bold: true, color: ACCENT } },
    heading1: { run: { size: 28, bold: true, color: ACCENT }, paragraph: { spacing: { before: 280, after: 100 } } },
  };
  return Packer.toBuffer(
    new Document({
      title: 'Workshop move',
      creator: 'Priya Raman',
      styles: { default: styles },
      sections: [{ children }],
    }),
  );
}

function scheduleRow(cells: string[], index: number): TableRow {
  const isHeader = index === 0;
  return new TableRow({
    ...(isHeader && { tableHeader: true }),
    children: cells.map(
      (text) =>
        new TableCell({
          width: { size: COLUMN_TWIPS, type: WidthType.DXA },
          margins: { top: 80, left: 120 },
          ...(isHeader && { shading: { fill: 'E8F0F7' } }),
          children: [new Paragraph({ children: [new TextRun({ text, bold: isHeader })] })],
        }),
    ),
  });
}
