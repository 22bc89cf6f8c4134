// The tagged pages are mostly reports. These add what business pages have: labels in bold, addresses, clauses and slides.
import type { Random } from '../../classifier/random.ts';
import { Draft, FOOT, LEFT, WIDTH, type Type } from './draft.ts';
import type { LabelledPage } from './examples.ts';

const BOLD = { bold: true };
const HEADING_TYPES: Type[] = [
  BOLD,
  BOLD,
  { bold: true, scale: 1.2 },
  { bold: true, scale: 1.5 },
  { scale: 1.3 },
  { scale: 1.7 },
  { colour: '2e74b5', scale: 1.1 },
  { colour: '2e74b5', font: 'Display' },
  { italic: true },
  { bold: true, italic: true },
  { underlined: true },
];
const SCAN_SHARE = 0.2;
/** A made-up page is more regular than a real one, and counts for less. */
const WEIGHT = 0.4;

export function generatedPages(count: number, random: Random): LabelledPage[] {
  const kinds = [report, report, contract, letter, invoice, slide, newsletter, tables, contents];
  return Array.from({ length: count }, (_, index) => {
    const draft = new Draft(random);
    kinds[index % kinds.length]!(draft);
    return draft.finish(draft.chance(SCAN_SHARE), WEIGHT);
  });
}

function report(draft: Draft): void {
  const [type, isNumbered, gap] = [draft.pick(HEADING_TYPES), draft.chance(0.4), draft.pick([0.6, 1, 1.2])];
  if (draft.chance(0.5)) draft.box(draft.title(2, 5), LEFT, 35, WIDTH, { scale: 0.9, bold: draft.chance(0.4) });
  if (draft.chance(0.4)) draft.heading(draft.title(1, 6), { scale: 2, bold: draft.chance(0.6) }, 1);
  for (let section = 1; draft.y < FOOT - 150; section++) {
    const ending = type.bold && draft.chance(0.1) ? draft.pick(['.', ':', '?']) : '';
    draft.heading(`${isNumbered ? `2.${section} ` : ''}${draft.title(1, 5)}${ending}`, type, gap / 2);
    if (draft.chance(0.8)) draft.times(1, 2, () => draft.line(draft.sentences(1, 4), {}, gap));
    else table(draft);
    if (draft.chance(0.3)) {
      if (draft.chance(0.25)) draft.heading(`${draft.title(1, 4)}:`, BOLD, gap / 3);
      else draft.line(`${draft.title(3, 8, false)}:`, {}, gap);
      draft.times(2, 4, (index) =>
        draft.line(`${isNumbered ? '•' : `${index + 1}.`} ${draft.title(2, 7, false)}`, {}, 0.3, 15),
      );
    }
    if (draft.chance(0.2)) draft.line(draft.sentences(1, 1), draft.pick([BOLD, { italic: true }]), gap);
    if (draft.chance(0.15)) draft.line(draft.title(2, 6, false), {}, gap);
    draft.y += draft.pick([0, 0.6]) * draft.em;
  }
}

function contract(draft: Draft): void {
  const [type, inCapitals] = [draft.pick([BOLD, BOLD, { underlined: true }, {}]), draft.chance(0.5)];
  draft.heading(
    draft.title(2, 4).toUpperCase(),
    { bold: draft.chance(0.8), scale: draft.pick([1, 1.3]), align: 0.5 },
    1.5,
  );
  draft.line(draft.sentences(2, 3), {}, 1);
  for (let clause = 1; draft.y < FOOT - 220; clause++) {
    const title = `${draft.pick([`${clause}.`, `Article ${clause}`])} ${draft.title(1, 3, true)}`;
    draft.heading(inCapitals || Object.keys(type).length === 0 ? title.toUpperCase() : title, type, 0.7);
    draft.times(1, 3, (index) => {
      draft.box(`${clause}.${index + 1}`, LEFT, draft.y, 30);
      const text = draft.sentences(1, 2);
      draft.line(draft.chance(0.1) ? text.toUpperCase() : text, {}, 0.8, 40);
    });
  }
  draft.y += 2 * draft.em;
  const party = () => [
    `${draft.title(1, 2).toUpperCase()}, INC.`,
    `By: ${draft.title(2, 2, true)}`,
    `Title: ${draft.title(1, 2)}`,
  ];
  sideBySide(draft, [party(), party()], { bold: draft.chance(0.6) });
}

function letter(draft: Draft): void {
  sideBySide(draft, [address(draft), address(draft)].slice(draft.upTo(0, 1)), { bold: draft.chance(0.4) });
  if (draft.chance(0.5)) tabbedLines(draft);
  if (draft.chance(0.5)) draft.line(draft.title(1, 4), {}, 1.5);
  draft.line(`${draft.upTo(1, 28)} ${draft.title(1, 1)} 2031`, {}, 2);
  if (draft.chance(0.6)) draft.heading(draft.title(2, 7, false), BOLD, 1);
  draft.line(`${draft.title(2, 3, true)}${draft.pick([',', ':'])}`, {}, 1);
  draft.times(2, 4, () => draft.line(draft.sentences(1, 4), {}, 1));
  draft.line(`${draft.title(1, 3, false)}${draft.pick([',', ''])}`, {}, 3);
  draft.line(draft.title(2, 2, true), { bold: draft.chance(0.4) });
  draft.line(draft.title(1, 3));
}

function invoice(draft: Draft): void {
  const title =
    draft.title(1, 1) +
    draft.pick(['', ` ${draft.upTo(1000, 9999)}`, ` No. ${draft.upTo(1000, 99_999)} of 15.11.2031`]);
  if (draft.chance(0.5)) sideBySide(draft, [address(draft)], {});
  draft.heading(
    draft.chance(0.5) ? title.toUpperCase() : title,
    { scale: draft.pick([1.3, 1.5, 2]), bold: draft.chance(0.7) },
    draft.upTo(1, 4),
  );
  sideBySide(
    draft,
    draft.times(2, 3, () => address(draft)),
    { bold: draft.chance(0.5) },
  );
  draft.times(1, 4, () =>
    draft.line(`${draft.title(1, 2)}: ${draft.upTo(100, 99_999)}`, { bold: draft.chance(0.3) }, 0.4),
  );
  draft.y += 2 * draft.em;
  if (draft.chance(0.6)) tabbedLines(draft);
  table(draft, 'amounts');
  draft.line(
    `${draft.title(1, 2)}${draft.pick([':', ''])} ${draft.amount()}`,
    { bold: true, align: draft.pick([0, 1]) },
    2,
  );
  draft.times(1, 3, () => draft.line(draft.sentences(1, 1), {}, 0.5));
}

function slide(draft: Draft): void {
  draft.heading(draft.title(2, 6), { scale: 2.2, bold: draft.chance(0.5) }, 3);
  const [cards, hasBullets] = [draft.upTo(2, 4), draft.chance(0.5)];
  const type = draft.pick([BOLD, { bold: true, scale: 1.3 }, { scale: 1.3, colour: '2e74b5' }]);
  for (let card = 0; card < cards; card++) {
    const [x, width, title] = [LEFT + (card * WIDTH) / cards, WIDTH / cards - 20, draft.title(1, 2)];
    draft.headings.push(title);
    let y = draft.box(title, x, draft.y, width, type) + draft.em / 2;
    draft.times(2, 4, () => {
      y = draft.box(hasBullets ? `• ${draft.title(1, 5, false)}` : draft.sentences(1, 1), x, y, width) + draft.em / 2;
    });
  }
}

function newsletter(draft: Draft): void {
  const [columns, type] = [draft.upTo(2, 3), draft.pick(HEADING_TYPES)];
  draft.heading(draft.title(2, 5), { scale: 2.2, bold: true }, 1);
  if (draft.chance(0.4)) [draft.y - 4, FOOT].forEach((y) => draft.rule(LEFT, LEFT + WIDTH, y));
  for (let column = 0; column < columns; column++) {
    const [x, width] = [LEFT + (column * WIDTH) / columns, WIDTH / columns - 18];
    for (let y = draft.y; y < draft.pick([200, 500]);) {
      const title = draft.title(1, 3);
      if (draft.chance(0.4) && draft.headings.push(title)) y = draft.box(title, x, y, width, type) + draft.em / 3;
      y = draft.box(draft.sentences(1, 3), x, y, width) + draft.em;
    }
  }
}

function contents(draft: Draft): void {
  draft.y = draft.pick([50, 90]);
  const title = draft.title(1, 3);
  draft.heading(
    draft.chance(0.5) ? title.toUpperCase() : title,
    { bold: true, scale: draft.pick([1, 1.2, 1.6]) },
    draft.upTo(1, 5),
  );
  draft.times(4, 14, (index) => {
    draft.box(draft.title(2, 5), LEFT, draft.y, WIDTH - 40, { bold: draft.chance(0.1) });
    draft.line(`${3 + 6 * index}`, { align: 1 }, 0.8);
  });
}

function tables(draft: Draft): void {
  while (draft.y < FOOT - 250) {
    draft.line(draft.sentences(2, 3), {}, 2);
    table(draft);
  }
}

function table(draft: Draft, kind = draft.pick(['amounts', 'words', 'glossary'])): void {
  const columns = kind === 'glossary' ? 2 : draft.upTo(2, 5);
  const first = kind === 'glossary' ? 130 : WIDTH / Math.max(columns - 1, 3);
  const rest = (WIDTH - first) / (columns - 1);
  const rules = draft.pick(['none', 'none', 'header', 'rows']);
  const hasHeader = rules === 'header' || draft.chance(kind === 'glossary' ? 0.3 : 0.85);
  const [isBold, padding] = [draft.chance(0.7), draft.pick([0.2, 0.5, 0.9]) * draft.em];
  const blankShare = hasHeader && isBold && columns > 2 ? draft.pick([0, 0, 0.2, 0.5]) : 0;
  const textOf = (column: number) => {
    if (column === 0 || kind === 'words') return draft.title(1, columns > 3 ? 1 : 2);
    return kind === 'amounts' ? draft.amount() : draft.chance(0.5) ? draft.sentences(1, 2) : draft.title(2, 6);
  };
  // Two lines with gaps are a table only if the first is plainly a header.
  const fewestRows = hasHeader && columns > 2 && (isBold || rules !== 'none') ? 2 : kind === 'amounts' ? 3 : 4;
  draft.times(fewestRows, draft.pick([4, 9]), (row) => {
    const isHeader = hasHeader && row === 0;
    const feet = Array.from({ length: columns }, (_, column) => {
      const text = isHeader ? draft.title(1, 1) : textOf(column);
      const [x, width] = column ? [LEFT + first + (column - 1) * rest, rest] : [LEFT, first];
      if (!isHeader && column > 0 && draft.chance(blankShare)) return draft.y;
      draft.cells.push(text);
      return draft.box(text, x, draft.y, width - 14, {
        bold: isHeader && isBold,
        align: Number(column > 0 && kind === 'amounts'),
      });
    });
    draft.y = Math.max(...feet) + padding;
    if (rules === 'rows' || (rules === 'header' && isHeader)) draft.rule(LEFT, LEFT + WIDTH, draft.y - padding / 2);
  });
  draft.y += 2 * draft.em;
}

/** Two or three lines with a tab in each, such as a reference beside a date. */
function tabbedLines(draft: Draft): void {
  const hasColons = draft.chance(0.5);
  draft.times(2, hasColons ? 4 : 2, () => {
    draft.box(draft.title(1, 2), LEFT, draft.y, 150);
    draft.line(
      `${hasColons ? ': ' : ''}${draft.chance(0.7) ? draft.title(1, 3) : draft.upTo(100, 9999)}`,
      {},
      0.2,
      160,
    );
  });
  draft.y += 3 * draft.em;
}

function address(draft: Draft): string[] {
  const lines = [
    draft.title(2, 2, true),
    `${draft.upTo(1, 99)} ${draft.title(1, 2, true)}`,
    `${draft.title(1, 1)} ${draft.upTo(1000, 9999)}`,
  ];
  return [
    ...(draft.chance(0.3) ? [`${draft.title(1, 1)}:`] : []),
    ...lines,
    ...draft.times(0, 1, () => draft.title(1, 1)),
  ];
}

/** Blocks of short lines, of which the first is in `lead`. */
function sideBySide(draft: Draft, blocks: string[][], lead: Type): void {
  const [width, top] = [WIDTH / blocks.length, draft.y];
  const lines = blocks.flatMap((texts, block) => texts.map((text, row) => ({ text, block, row })));
  // Some programs draw them line by line across the page.
  if (draft.chance(0.4)) lines.sort((a, b) => a.row - b.row);
  for (const { text, block, row } of lines) {
    const foot = draft.box(text, LEFT + block * width, top + 1.3 * row * draft.em, width, row ? {} : lead);
    draft.y = Math.max(draft.y, foot + 3 * draft.em);
  }
}
