import type { Cell } from '../../../core/extraction.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { append, paragraph, plainText } from '../blocks.ts';
import { addMissedText, storedTexts } from '../missed-text.ts';
import { numberFormat, type Shown } from '../number-format.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, children, descendants, isTrue, numberAttribute, type XmlElement } from '../xml.ts';
import { dropFields, textBlocks } from './text.ts';

/** By their place in the series, which may have gaps. */
type Points = Map<number, Shown>;

interface Series {
  name: string;
  categories: Points;
  values: Points;
  /** The cells that the values come from, such as `Sheet1!$B$2:$B$5`. */
  source?: string;
}

/**
 * A chart's title, its data as a table, and its other labels. Both the classic chart and the one of Office 2016.
 * In a workbook, data that is read from a sheet anyway is not repeated.
 */
export async function readChart(part: string, reading: OfficeReading, inWorkbook: boolean): Promise<FoundBlock[]> {
  const { office } = reading;
  const space = await office.xml(part);
  dropFields(space, /^[A-Z]+$/);
  const chart = child(space, 'c:chart') ?? child(space, 'cx:chart');
  const titleElement = child(chart, 'c:title') ?? child(chart, 'cx:title');
  const title = labelText(titleElement);

  const all = space.name === 'cx:chartSpace' ? newerSeries(space) : classicSeries(space);
  const isInSheet = ({ source }: Series): boolean => inWorkbook && source !== undefined && !source.includes('[');
  const tabled = all.filter((series) => !isInSheet(series));
  const labels = [
    ...all.filter(isInSheet).map((series) => series.name),
    ...descendants(chart, 'c:title', 'cx:title', 'c:dLbl', 'c:trendlineLbl', 'c:dispUnitsLbl', 'c15:datalabelsRange')
      .filter((label) => label !== titleElement)
      .map(labelText),
  ];

  const blocks = [
    ...(title ? [paragraph(title)] : []),
    ...byCategories(tabled).map((series) => dataTable(series, title)),
    ...[...new Set(labels)].filter((label) => label && label !== title).map(paragraph),
  ];
  for (const shapes of await office.related(part, 'chartUserShapes')) {
    append(
      blocks,
      storedTexts(await office.xml(shapes)).map(({ text }) => paragraph(text)),
    );
  }
  if (tabled.length > 0 && tabled.every((series) => series.values.size === 0 && series.source)) {
    reading.report(
      'unread-part',
      `A chart (${part}) stores no data of its own. Open the file in Office and save it again.`,
    );
  }
  return addMissedText(blocks, storedTexts(space), part, reading);
}

/** A label is typed in, or is the stored text of cells. */
function labelText(label: XmlElement | undefined): string {
  const typed = descendants(label, 'c:rich', 'cx:rich').flatMap((body) => textBlocks(body));
  const stored = descendants(label, 'c:v', 'cx:v').map((value) => value.text);
  return (typed.length > 0 ? plainText(typed) : stored.join(' ')).trim();
}

function classicSeries(space: XmlElement): Series[] {
  const setting = child(space, 'c:date1904');
  const date1904 = setting !== undefined && isTrue(attribute(setting, 'val') ?? '1');
  const pointsIn = (data: XmlElement | undefined): Points => {
    const lists = descendants(data, 'c:numCache', 'c:numLit', 'c:strCache', 'c:strLit', 'c:lvl');
    const formatOf = (list: XmlElement): string | undefined =>
      list.name.startsWith('c:num') ? (child(list, 'c:formatCode')?.text ?? '') : undefined;
    return joinLevels(lists.map((list) => pointsOf(children(list, 'c:pt'), formatOf(list), date1904)));
  };
  // Series that a filter hides are c15:ser, and are not shown.
  return descendants(space, 'c:ser').flatMap((series) => {
    const name = labelText(child(series, 'c:tx'));
    const categories = pointsIn(child(series, 'c:cat') ?? child(series, 'c:xVal'));
    return series.children
      .filter((data) => ['c:val', 'c:yVal', 'c:bubbleSize'].includes(data.name))
      .map((data) => ({
        name: data.name === 'c:bubbleSize' ? `${name} (size)` : name,
        categories,
        values: pointsIn(data),
        source: descendants(data, 'c:f')[0]?.text,
      }));
  });
}

function newerSeries(space: XmlElement): Series[] {
  const dataById = new Map(descendants(space, 'cx:data').map((data) => [attribute(data, 'id'), data]));
  const pointsIn = (dimension: XmlElement | undefined): Points => {
    const formatOf = (level: XmlElement): string | undefined =>
      dimension?.name === 'cx:numDim' ? (attribute(level, 'formatCode') ?? '') : undefined;
    return joinLevels(children(dimension, 'cx:lvl').map((level) => pointsOf(level.children, formatOf(level), false)));
  };
  return descendants(space, 'cx:series').map((series) => {
    const data = dataById.get(attribute(child(series, 'cx:dataId'), 'val'));
    return {
      name: labelText(child(series, 'cx:tx')),
      categories: pointsIn(child(data, 'cx:strDim')),
      values: pointsIn(child(data, 'cx:numDim')),
      source: child(data, 'cx:numDim', 'cx:f')?.text,
    };
  });
}

/** Numbers have a format code, and texts have none. */
function pointsOf(points: readonly XmlElement[], formatCode: string | undefined, date1904: boolean): Points {
  const format = formatCode === undefined ? undefined : numberFormat(formatCode, date1904);
  return new Map(
    points.map((point, index) => {
      const { text } = child(point, 'c:v') ?? point;
      const isNumber = text.trim() !== '' && Number.isFinite(Number(text));
      return [numberAttribute(point, 'idx') ?? index, format && isNumber ? format.number(Number(text)) : { text }];
    }),
  );
}

/** Categories may be grouped, as quarters in years. The innermost level comes first. */
function joinLevels([innermost = new Map<number, Shown>(), ...outer]: Points[]): Points {
  for (const [index, { text }] of outer.flatMap((level) => [...level])) {
    innermost.set(index, { text: `${text} ${innermost.get(index)?.text ?? ''}` });
  }
  return innermost;
}

/** Series over the same categories share a table. Often only the first series names them. */
function byCategories(all: readonly Series[]): Series[][] {
  const groups = new Map<string, Series[]>();
  let key = '';
  for (const series of all) {
    if (series.categories.size > 0) key = JSON.stringify([...series.categories]);
    const group = groups.get(key) ?? [];
    group.push(series);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function dataTable(series: readonly Series[], title: string): FoundBlock {
  const columns = [{ name: '', values: series[0]!.categories }, ...series];
  const headerRows = series.some(({ name }) => name) ? 1 : 0;
  const cells = columns.flatMap(({ name, values }, col): Cell[] => [
    ...(name ? [{ row: 0, col, rowSpan: 1, colSpan: 1, text: name }] : []),
    ...[...values].map(([index, shown]) => ({ row: index + headerRows, col, rowSpan: 1, colSpan: 1, ...shown })),
  ]);
  cells.sort((a, b) => a.row - b.row || a.col - b.col);
  return { kind: 'table', table: { cells, headerRows, ...(title && { caption: title }) } };
}
