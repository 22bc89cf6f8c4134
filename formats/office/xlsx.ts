import type { ReadDocument } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import { checkPageCount } from './limits.ts';
import { hiddenByMerge } from './merges.ts';
import { Damage, type OfficePackage } from './package.ts';
import { readProperties } from './properties.ts';
import type { OfficeReading } from './reading.ts';
import { printedMargins, readComments, readDrawings } from './sheet/annotations.ts';
import { SheetCells } from './sheet/cells.ts';
import type { DeclaredTable } from './sheet/declared-tables.ts';
import { parseRange, referenceOf, type Range } from './sheet/grid.ts';
import { layOutSheet } from './sheet/layout.ts';
import { readWorkbook, storedText, type Workbook } from './sheet/workbook.ts';
import { attribute, child, children, numberAttribute } from './xml.ts';

/** A sheet may have one of these for every row, so none is kept. */
const REPEATED = new Set(['x:row', 'x:mergeCell', 'x:hyperlink']);

/** A page per sheet, hidden ones included. */
export async function readXlsx(reading: OfficeReading): Promise<ReadDocument> {
  const { office, context } = reading;
  const main = await office.mainPart('xl/workbook.xml');
  const root = await office.xml(main);
  if (root.name !== 'x:workbook') throw new Damage(`${main} is not a workbook`);
  const sheets = children(child(root, 'x:sheets'), 'x:sheet').map((sheet) => ({
    name: storedText(attribute(sheet, 'name') ?? ''),
    id: attribute(sheet, 'r:id'),
  }));
  checkPageCount(sheets.length, 'sheets', context.settings.maxPages);

  const workbook = await readWorkbook(reading, main, root);
  const pages = await reading.pages(sheets, 'Sheet', async ({ name, id }) =>
    // A module of macros from Excel 5 is listed without a part.
    id === '' ? [] : readSheet(await office.target(main, id), name, workbook),
  );
  const trackedChanges = (await office.related(main, 'revisionHeaders')).length > 0 || undefined;
  const properties = { ...(await readProperties(reading)), trackedChanges };
  return {
    pages: pages.map((page, index) => ({ ...page, name: sheets[index]!.name })),
    properties,
    issues: reading.issues,
  };
}

async function readSheet(part: string, name: string, workbook: Workbook): Promise<FoundBlock[]> {
  const { reading } = workbook;
  const cells = new SheetCells(workbook);
  const merges: Range[] = [];
  const sheet = await reading.office.xml(part, (element) => {
    if (element.name === 'x:row') cells.addRow(element);
    const merge = element.name === 'x:mergeCell' && parseRange(attribute(element, 'ref'));
    if (merge) merges.push(merge);
    return REPEATED.has(element.name);
  });
  const { rows, hidden } = cells.finish(merges);
  const declared =
    (await reading.attempt('The ranges of tables', () => readDeclaredTables(part, reading.office))) ?? [];
  return [
    ...layOutSheet({ name, rows, boldRows: cells.boldRows, declared }),
    ...hidden.map((cell) => hiddenByMerge(cell.text, referenceOf(cell))),
    ...((await reading.attempt('The drawings', () => readDrawings(sheet, part, reading))) ?? []),
    ...((await reading.attempt('The comments', () => readComments(part, workbook))) ?? []),
    ...printedMargins(sheet),
  ];
}

async function readDeclaredTables(sheet: string, office: OfficePackage): Promise<DeclaredTable[]> {
  const tables: DeclaredTable[] = [];
  for (const part of await office.related(sheet, 'table')) {
    const table = await office.xml(part);
    const range = parseRange(attribute(table, 'ref'));
    if (range) tables.push({ ...range, headerRows: numberAttribute(table, 'headerRowCount') ?? 1 });
  }
  return tables;
}
