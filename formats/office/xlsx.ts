import type { Cell } from '../../core/extraction.ts';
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
import { cellsIn, parseRange, referenceOf, type Range, type Row } from './sheet/grid.ts';
import { hiddenColumnsOf, markHiddenCells } from './sheet/hidden-cells.ts';
import { layOutSheet } from './sheet/layout.ts';
import { readWorkbook, storedText, type Workbook } from './sheet/workbook.ts';
import { attribute, child, children, numberAttribute } from './xml.ts';

/** A sheet may have one of these for every row, so none is kept as an element. */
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
    isHidden: /hidden/i.test(attribute(sheet, 'state') ?? ''),
  }));
  checkPageCount(sheets.length, 'sheets', context.settings.maxPages);

  const workbook = await readWorkbook(reading, main, root);
  const pages = await reading.pages(sheets, 'Sheet', async (sheet) =>
    // A module of macros from Excel 5 is listed without a part.
    sheet.id === '' ? [] : readSheet(await office.target(main, sheet.id), sheet, workbook),
  );
  const trackedChanges = (await office.related(main, 'revisionHeaders')).length > 0 || undefined;
  const properties = { ...(await readProperties(reading)), trackedChanges };
  return {
    pages: pages.map((page, index) => ({ ...page, name: sheets[index]!.name })),
    properties,
    issues: reading.issues,
  };
}

async function readSheet(
  part: string,
  { name, isHidden }: { name: string; isHidden: boolean },
  workbook: Workbook,
): Promise<FoundBlock[]> {
  const { reading } = workbook;
  const cells = new SheetCells(workbook);
  const merges: Range[] = [];
  const links = new Map<string, string>();
  const sheet = await reading.office.xml(part, (element) => {
    const linkId = element.name === 'x:hyperlink' && attribute(element, 'r:id');
    if (linkId) links.set(attribute(element, 'ref')?.split(':')[0] ?? '', linkId);
    if (element.name === 'x:row') cells.addRow(element);
    const merge = element.name === 'x:mergeCell' && parseRange(attribute(element, 'ref'));
    if (merge) merges.push(merge);
    return REPEATED.has(element.name);
  });
  const { rows, hidden } = cells.finish(merges);
  const declared =
    (await reading.attempt('The ranges of tables', () => readDeclaredTables(part, reading.office))) ?? [];
  const notes = markHiddenCells(
    rows,
    { hiddenColumns: hiddenColumnsOf(sheet), isHidden, hiddenRows: cells.hiddenRows },
    reading,
  );
  const targets = await targetsOfCells(rows, links, part, reading.office);
  const blocks = layOutSheet({ name, rows, boldRows: cells.boldRows, declared, targets });
  return [
    ...(isHidden ? [...notes, ...blocks] : [...blocks, ...notes]),
    ...hidden.map((cell) => hiddenByMerge(cell.text, referenceOf(cell))),
    ...((await reading.attempt('The drawings', () => readDrawings(sheet, part, reading))) ?? []),
    ...((await reading.attempt('The comments', () => readComments(part, workbook))) ?? []),
    ...printedMargins(sheet),
  ];
}

/** `links` leads from a cell's reference to the id of its relationship. */
async function targetsOfCells(
  rows: Row[],
  links: Map<string, string>,
  part: string,
  office: OfficePackage,
): Promise<Map<Cell, string>> {
  const targets = new Map<Cell, string>();
  if (links.size === 0) return targets;
  const relationships = await office.relationships(part);
  for (const [reference, id] of links) {
    const [range, target] = [parseRange(`${reference}:${reference}`), relationships.get(id)?.target];
    const cell = range && cellsIn(rows, range)[0]?.[0];
    if (cell && target) targets.set(cell, target);
  }
  return targets;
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
