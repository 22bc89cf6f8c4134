// OCR on scans that are made here, so that their text is known exactly.
import { sum } from '../../core/collections.ts';
import { contentOf } from '../../core/extraction.ts';
import { extract } from '../../formats/extract.ts';
import { SURE_AMOUNT } from '../../formats/ocr/verdict.ts';
import { print, scan, type Print, type Wear } from '../../test/formats/ocr/scans.ts';
import { readContext } from '../../test/support/read-context.ts';
import type { Measured } from '../suites.ts';
import { TEXTS } from './texts.ts';
import { typeset } from './typeset.ts';

const SCANNERS: (Wear & { size: number; dpi: number })[] = [
  { size: 11, dpi: 300, skew: 0.8 },
  { size: 10, dpi: 200, skew: -2, shadow: 0.3 },
  { size: 11, dpi: 150, skew: 0.3 },
];
/** One for each scanner. */
const FONTS: Partial<Record<string, string[]>> = {
  ara: ['Noto Naskh Arabic', 'Noto Sans Arabic', 'Noto Naskh Arabic'],
  chi_sim: Array(3).fill('WenQuanYi Micro Hei'),
};
const USUAL_FONTS = ['Liberation Serif', 'Liberation Sans', 'Liberation Mono'];

/** From a fair scan down to one whose digits are seven pixels high. */
const TABLE_SCANS: (Print & Wear)[] = (['serif', 'sans', 'mono'] as const).flatMap((family) => [
  { family, size: 9, dpi: 200, skew: 1.2 },
  { family, size: 8, dpi: 150, skew: -0.7, blur: 0.8, noise: 25 },
  { family, size: 8, dpi: 100, skew: 0.4, blur: 0.6, noise: 20 },
]);
const TABLE = { rows: 25, amountsInRow: 3 };

/** The share of wrong characters for each language, read with no setting. */
export async function measureLanguages(): Promise<Measured> {
  const measured: Measured = { figures: {}, notes: [] };
  for (const [code, text] of Object.entries(TEXTS)) {
    let errors = 0;
    for (const [at, scanner] of SCANNERS.entries()) {
      const page = await typeset(text, (FONTS[code] ?? USUAL_FONTS)[at]!, scanner.size, scanner.dpi);
      const { pages, issues } = await extract(await scan(page, scanner), 'scan.jpg', readContext());
      errors += distance(plain(text), plain(contentOf(pages)));
      for (const issue of issues) measured.notes.push(`${code} at ${scanner.dpi} dpi: ${issue.code}`);
    }
    measured.figures[code] = errors / (SCANNERS.length * plain(text).length);
  }
  return measured;
}

/** Of the amounts in scanned tables: how many are wrong, and how many of those do not say so. */
export async function measureAmounts(): Promise<Measured> {
  let seed = 7;
  const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const amount = (): string => {
    const value = (random() < 0.25 ? -1 : 1) * 10 ** (5 * random() - 0.5);
    return value.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
  };
  const columns = [
    { header: 'Account', width: 0.4 },
    ...['Opening', 'Change', 'Closing'].map((header) => ({ header, width: 0.2, right: true })),
  ];
  const tally = { wrong: 0, wrong_unmarked: 0, right_but_marked: 0, lost: 0 };
  for (const scanner of TABLE_SCANS) {
    const rows = Array.from({ length: TABLE.rows }, () => [
      'Fees',
      ...Array.from({ length: TABLE.amountsInRow }, amount),
    ]);
    const page = await print((sheet) => sheet.table(columns, rows), { ...scanner, paper: [420, 640] });
    const { words } = (await extract(await scan(page, scanner), 'scan.jpg', readContext())).pages[0]!;
    const unmatched = rows.flatMap((row) => row.slice(1));
    const read = words.filter(({ text }) => /\d/.test(text));
    for (const { text, confidence = 1 } of read) {
      const isRight = unmatched.includes(text) && unmatched.splice(unmatched.indexOf(text), 1);
      if (!isRight) tally.wrong++;
      if (!isRight && confidence >= SURE_AMOUNT) tally.wrong_unmarked++;
      if (isRight && confidence < SURE_AMOUNT) tally.right_but_marked++;
    }
    tally.lost += Math.max(0, TABLE.rows * TABLE.amountsInRow - read.length);
  }
  const amounts = sum(TABLE_SCANS, () => TABLE.rows * TABLE.amountsInRow);
  return {
    figures: { amounts, ...Object.fromEntries(Object.entries(tally).map(([name, count]) => [name, count / amounts])) },
    notes: [],
  };
}

/** Paragraph breaks count as spaces, and the shape of a quote does not count. */
function plain(text: string): string[] {
  return [...text.normalize('NFKC').replaceAll('’', "'").replace(/\s+/g, ' ')];
}

function distance(a: string[], b: string[]): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (const [index, character] of a.entries()) {
    const next = [index + 1];
    b.forEach((other, at) =>
      next.push(Math.min(next[at]! + 1, row[at + 1]! + 1, row[at]! + Number(character !== other))),
    );
    row = next;
  }
  return row.at(-1)!;
}
