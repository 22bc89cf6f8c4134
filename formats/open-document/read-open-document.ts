import { Refusal } from '../../core/errors.ts';
import { FlowReading } from '../flow/reading.ts';
import { checkPageCount } from '../office/limits.ts';
import { Damage, OfficePackage } from '../office/package.ts';
import { attribute, child, children, descendants, type XmlElement } from '../office/xml.ts';
import type { ReaderContext, ReadDocument, ReadPage } from '../reader.ts';
import { OpenSheet } from './sheet.ts';
import { readSlide } from './slide.ts';
import { Styles } from './styles.ts';
import { OpenText, textIn } from './text.ts';

const MANIFEST = 'META-INF/manifest.xml';
const MIXED = { isMixed: true };
const EMBEDDED_CONTENT = /full-path="([^"]+)\/content\.xml"/g;

/** A text has one page without a number. A workbook has one for each sheet, and a presentation for each slide. */
export async function readOpenDocument(bytes: Buffer, context: ReaderContext): Promise<ReadDocument> {
  const office = await OfficePackage.open(bytes, context);
  const manifest = office.has(MANIFEST) ? (await office.bytes(MANIFEST)).toString() : '';
  if (manifest.includes(':encryption-data'))
    throw new Refusal(
      'needs-password',
      'The file is encrypted. Open it with its password and save a copy without one.',
    );

  const reading = new FlowReading(context);
  const optional = async (part: string, what: string): Promise<XmlElement | undefined> =>
    office.has(part) ? reading.attempt(what, () => office.xml(part, undefined, MIXED)) : undefined;
  const objects = new Map<string, XmlElement>();
  for (const [, folder = ''] of manifest.matchAll(EMBEDDED_CONTENT)) {
    // An object that cannot be read is named where the text shows it.
    const object = await office.xml(`${folder}/content.xml`, undefined, MIXED).catch((error: unknown) => {
      if (!(error instanceof Damage)) throw error;
    });
    if (object) objects.set(folder, object);
  }
  const stylesPart = await optional('styles.xml', 'The styles, headers and footers');
  const common = new Styles();
  common.addAll(stylesPart);
  const styles = new Styles(common);
  const text = new OpenText(styles, office, reading, objects);

  const sheets: { table: XmlElement; sheet: OpenSheet }[] = [];
  let sheet = new OpenSheet();
  const usedStyles = new Set<string>();
  const take = (element: XmlElement, ancestors: readonly XmlElement[]): boolean => {
    if (element.name === 'office:automatic-styles') styles.addAll(element);
    if (ancestors[2]?.name !== 'office:spreadsheet') {
      if (/^text:[ph]$/.test(element.name)) usedStyles.add(`paragraph ${attribute(element, 'text:style-name')}`);
      if (element.name === 'table:table') usedStyles.add(`table ${attribute(element, 'table:style-name')}`);
      return false;
    }
    if (element.name === 'table:table' && ancestors.length === 3) {
      checkPageCount(sheets.push({ table: element, sheet }), 'sheets', context.settings.maxPages);
      sheet = new OpenSheet();
    }
    const isRow = element.name === 'table:table-row' && ancestors[3]?.name === 'table:table';
    if (isRow) sheet.addRow(element, text, styles, office);
    return isRow;
  };
  const body = child(await office.xml('content.xml', take, MIXED), 'office:body');
  if (!body) throw new Damage('content.xml has no body');

  const margins = new OpenText(common, office, reading, objects);
  const masters = new Map(
    descendants(stylesPart, 'style:master-page').map((each) => [attribute(each, 'style:name'), each]),
  );
  const masterOf = (family: string, name: string | undefined): string | undefined =>
    styles.lineage(family, name).flatMap((style) => attribute(style, 'style:master-page-name') || [])[0];
  const addMargins = (names: (string | undefined)[]): void => {
    const next = names.map((name) => attribute(masters.get(name), 'style:next-style-name'));
    for (const name of new Set([...names, ...next]))
      if (name && masters.has(name)) margins.addMargins(masters.get(name)!);
  };

  const pages: ReadPage[] = [];
  const presentation = child(body, 'office:presentation');
  if (presentation) {
    const slides = children(presentation, 'draw:page');
    checkPageCount(slides.length, 'slides', context.settings.maxPages);
    for (const slide of slides)
      pages.push(
        await reading.finishPage(pages.length + 1, () => readSlide(slide, presentation, { text, styles, reading })),
      );
  } else if (sheets.length > 0) {
    for (const { table, sheet } of sheets) {
      const page = await reading.finishPage(pages.length + 1, () => {
        addMargins([masterOf('table', attribute(table, 'table:style-name'))]);
        return sheet.blocks(table, text, styles, reading);
      });
      pages.push({ ...page, name: attribute(table, 'table:name') });
    }
  } else {
    addMargins(['Standard', ...[...usedStyles].map((key) => masterOf(...(key.split(' ') as [string, string])))]);
    pages.push(await reading.finishPage(null, () => text.blocksIn(body)));
  }

  const meta = child(await optional('meta.xml', 'The document properties'), 'office:meta');
  const own = (name: string): string => textIn(child(meta, name));
  const properties = {
    title: own('dc:title'),
    author: own('meta:initial-creator') || own('dc:creator'),
    createdAt: own('meta:creation-date').replace(/\.\d+/, ''),
    modifiedAt: own('dc:date').replace(/\.\d+/, ''),
    trackedChanges: child(body, 'office:text', 'text:tracked-changes', 'text:changed-region') && true,
  };
  return { pages, properties, issues: reading.issues };
}
