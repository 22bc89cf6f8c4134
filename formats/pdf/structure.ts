import type { Tag, TaggedCell } from '../../layout/placed-words.ts';
import { listOf, type Pdfium } from './pdfium.ts';

/** PDFium gives the type after the file's role map. A child that has nothing on this page is absent. */
interface Element {
  handle: number;
  type: string;
  children: (Element | number | undefined)[];
}

const DEEPEST_NESTING = 40;
/** A damaged tree may list one element many times over, at every depth. */
const MOST_CHILDREN = 200_000;
const HEADING = /^(?:H([1-6])?|Title)$/;
const ROW_GROUP = /^T(?:Head|Body|Foot)$/;
const TEXT = /^(?:P|Caption|Lbl|Note|Code|Formula|Figure)$/;

/** The headings, tables and other texts that the file's structure tree has on this page. Its own texts are not read. */
export function tagsOf(pdfium: Pdfium, page: number): Tag[] {
  const tree = pdfium.FPDF_StructTree_GetForPage(page);
  if (!tree) return [];
  let budget = MOST_CHILDREN;
  const read = (handle: number, depth: number): Element | undefined => {
    if (!handle || depth > DEEPEST_NESTING || budget < 0) return undefined;
    const count = pdfium.FPDF_StructElement_CountChildren(handle);
    budget -= count;
    const type = pdfium.textOf((buffer, size) => pdfium.FPDF_StructElement_GetType(handle, buffer, size));
    const children = listOf(count, (index) => {
      const child = pdfium.FPDF_StructElement_GetChildAtIndex(handle, index);
      if (child) return read(child, depth + 1);
      const mark = pdfium.FPDF_StructElement_GetChildMarkedContentID(handle, index);
      return mark >= 0 ? mark : undefined;
    });
    return { handle, type, children };
  };
  const roots = listOf(pdfium.FPDF_StructTree_CountChildren(tree), (index) =>
    read(pdfium.FPDF_StructTree_GetChildAtIndex(tree, index), 0),
  );
  const tags = budget < 0 ? [] : roots.flatMap((root) => tagsIn(root, pdfium));
  pdfium.FPDF_StructTree_Close(tree);
  return tags;
}

function tagsIn(element: Element | number | undefined, pdfium: Pdfium): Tag[] {
  if (element === undefined) return [];
  if (typeof element === 'number') return [{ kind: 'text', marks: [element] }];
  const heading = HEADING.exec(element.type);
  if (heading) return [{ kind: 'heading', level: Number(heading[1]) || undefined, marks: marksIn(element) }];
  // A table with headings or tables in it only lays the page out.
  if (element.type === 'Table' && !holdsStructure(element)) {
    const rows = rowsIn(element).map((row) => row.children.map((cell) => cellOf(cell, pdfium)));
    return [{ kind: 'table', rows, marks: rows.flat().flatMap(({ marks }) => marks) }];
  }
  if (TEXT.test(element.type) && !holdsStructure(element)) return [{ kind: 'text', marks: marksIn(element) }];
  return element.children.flatMap((child) => tagsIn(child, pdfium));
}

const elementsIn = ({ children }: Element): Element[] => children.filter((child) => typeof child === 'object');

function marksIn(element: Element | number | undefined): number[] {
  return typeof element === 'object' ? element.children.flatMap(marksIn) : element === undefined ? [] : [element];
}

function holdsStructure(element: Element): boolean {
  return elementsIn(element).some(
    (child) => child.type === 'Table' || HEADING.test(child.type) || holdsStructure(child),
  );
}

function rowsIn(table: Element): Element[] {
  return elementsIn(table).flatMap((child) =>
    ROW_GROUP.test(child.type) ? rowsIn(child) : child.type === 'TR' ? child : [],
  );
}

function cellOf(cell: Element | number | undefined, pdfium: Pdfium): TaggedCell {
  if (typeof cell !== 'object') return { marks: marksIn(cell), rowSpan: 1, colSpan: 1, isHeader: false };
  const [rowSpan, colSpan] = [spanOf(cell, 'RowSpan', pdfium), spanOf(cell, 'ColSpan', pdfium)];
  return { marks: marksIn(cell), rowSpan, colSpan, isHeader: cell.type === 'TH' };
}

function spanOf({ handle }: Element, name: string, pdfium: Pdfium): number {
  const [key] = pdfium.out;
  for (let index = 0, count = pdfium.FPDF_StructElement_GetAttributeCount(handle); index < count; index++) {
    const attributes = pdfium.FPDF_StructElement_GetAttributeAtIndex(handle, index);
    pdfium.heap().set(Buffer.from(`${name}\0`), key);
    const value = attributes && pdfium.FPDF_StructElement_Attr_GetValue(attributes, key as never);
    if (value && pdfium.FPDF_StructElement_Attr_GetNumberValue(value, key))
      return Math.max(Math.trunc(pdfium.floatAt(key)) || 1, 1);
  }
  return 1;
}
