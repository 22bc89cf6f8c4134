import type { Cell } from '../../core/extraction.ts';
import type { ReadContext, ReadDocument, ReadPage } from '../reader.ts';
import { OfficePackage } from './package.ts';
import { attribute, child, descendants, type XmlElement } from './xml.ts';

export async function readXlsx(bytes: Buffer, context: ReadContext): Promise<ReadDocument> {
  const office = await OfficePackage.open(bytes, context);
  const main = await office.mainPart('xl/workbook.xml');
  const relationships = await office.relationships(main);
  const textOf = (item: XmlElement): string => descendants(item, 'x:t').reduce((all, run) => all + run.text, '');
  const [stringsPart] = await office.related(main, 'sharedStrings');
  const strings = stringsPart ? (await office.xml(stringsPart)).children.map(textOf) : [];
  const pages: ReadPage[] = [];
  for (const entry of descendants(await office.xml(main), 'x:sheet')) {
    const name = attribute(entry, 'name');
    const sheet = await office.xml(relationships.get(attribute(entry, 'r:id') ?? '')?.target ?? '');
    const cells = descendants(sheet, 'x:row').flatMap(({ children }, row) =>
      children.map((cell, col): Cell => {
        const stored = child(cell, 'x:v')?.text ?? textOf(cell);
        const text = attribute(cell, 't') === 's' ? (strings[Number(stored)] ?? '') : stored;
        return { row, col, rowSpan: 1, colSpan: 1, text };
      }),
    );
    const table = { cells, headerRows: 1, sheet: name };
    pages.push({ number: pages.length + 1, name, method: 'text', blocks: [{ kind: 'table', table }] });
  }
  return { pages, properties: {}, issues: [] };
}
