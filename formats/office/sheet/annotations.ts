import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, comment, paragraph, withRole } from '../blocks.ts';
import { findFigures, readFigures } from '../drawing/figures.ts';
import { addMissedText, storedTexts } from '../missed-text.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, children, descendants, numberAttribute, type XmlElement } from '../xml.ts';
import { richText, storedText, type Workbook } from './workbook.ts';

/** Fonts, sizes, colours, the three sections, and fields such as the page number. `&&` is an ampersand. */
const PRINT_CODE = /&(?:"[^"]*"|K[\da-f]{6}|K\d\d[+-]\d{3}|\d+|.)/gi;
const ONLY_PAGE_NUMBER = /^[^\p{L}\d]*(?:\p{L}+\s*)?&P(?:\s*(?:\p{L}+|\/)\s*&N)?[^\p{L}\d]*$/u;

/** What is printed at the top and the bottom of the sheet's pages. */
export function printedMargins(sheet: XmlElement): FoundBlock[] {
  const margins = child(sheet, 'x:headerFooter')?.children ?? [];
  const seen = new Set(['']);
  return margins.flatMap(({ name, text }) => {
    const texts = storedText(text)
      .replace(PRINT_CODE, (code) => (/^&[LCR]$/.test(code) ? '\0' : /^&[PN&]$/.test(code) ? code : ''))
      .split('\0')
      .filter((section) => !ONLY_PAGE_NUMBER.test(section))
      .map((section) => section.replace(/&([PN&])/g, (_, code: string) => (code === '&' ? code : '')).trim())
      .filter((section) => !seen.has(section) && seen.add(section));
    return withRole(name.endsWith('Header') ? 'header' : 'footer', texts.map(paragraph));
  });
}

/** Shapes, charts, diagrams and pictures, from the top down, and embedded objects. */
export async function readDrawings(sheet: XmlElement, part: string, reading: OfficeReading): Promise<FoundBlock[]> {
  const { office } = reading;
  const corner = (anchor: XmlElement, axis: string): number => Number(child(anchor, 'xdr:from', axis)?.text ?? 0);
  const blocks: FoundBlock[] = [];
  for (const drawing of await office.related(part, 'drawing')) {
    const root = await office.xml(drawing);
    root.children.sort(
      (a, b) => corner(a, 'xdr:row') - corner(b, 'xdr:row') || corner(a, 'xdr:col') - corner(b, 'xdr:col'),
    );
    append(
      blocks,
      addMissedText(await readFigures(findFigures(root), drawing, reading), storedTexts(root), drawing, reading),
    );
  }
  const objects = child(sheet, 'x:oleObjects');
  return objects ? blocks.concat(await readFigures(findFigures(objects), part, reading)) : blocks;
}

/** Threads, and the classic notes. A thread is stored a second time as a note, for older programs. */
export async function readComments(part: string, { reading: { office }, people }: Workbook): Promise<FoundBlock[]> {
  const blocks: FoundBlock[] = [];
  const threaded = new Set<string | undefined>();
  for (const threads of await office.related(part, 'threadedComment')) {
    for (const each of children(await office.xml(threads), 'thread:threadedComment')) {
      const text = storedText(child(each, 'thread:text')?.text ?? '');
      threaded.add(attribute(each, 'ref'));
      append(blocks, comment(people.get(attribute(each, 'personId')), [paragraph(text)], attribute(each, 'ref')));
    }
  }
  for (const notes of await office.related(part, 'comments')) {
    const root = await office.xml(notes);
    const authors = descendants(root, 'x:author');
    for (const note of descendants(root, 'x:comment')) {
      const [cell, author] = [attribute(note, 'ref'), authors[numberAttribute(note, 'authorId') ?? 0]?.text];
      const text = richText(child(note, 'x:text'));
      // Excel starts a note with its author's name.
      const words = author && text.startsWith(`${author}:`) ? text.slice(author.length + 1) : text;
      if (!threaded.has(cell)) append(blocks, comment(author, [paragraph(words)], cell));
    }
  }
  return blocks;
}
