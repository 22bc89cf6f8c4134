const TRANSITIONAL = 'http://schemas.openxmlformats.org';
const STRICT = 'http://purl.oclc.org/ooxml';
const MICROSOFT = 'http://schemas.microsoft.com/office';

/** Each has a Transitional and a Strict address. */
const STANDARD: [prefix: string, family: string, name: string][] = [
  ['w', 'wordprocessingml', 'main'],
  ['x', 'spreadsheetml', 'main'],
  ['p', 'presentationml', 'main'],
  ['a', 'drawingml', 'main'],
  ['c', 'drawingml', 'chart'],
  ['dgm', 'drawingml', 'diagram'],
  ['pic', 'drawingml', 'picture'],
  ['wp', 'drawingml', 'wordprocessingDrawing'],
  ['xdr', 'drawingml', 'spreadsheetDrawing'],
  ['m', 'officeDocument', 'math'],
  ['r', 'officeDocument', 'relationships'],
];

/** A file may choose any prefix for a namespace. The parser renames them to these. */
export const PREFIXES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    STANDARD.flatMap(([prefix, family, name]) => [
      [`${TRANSITIONAL}/${family}/2006/${name}`, prefix],
      [`${STRICT}/${family}/${name}`, prefix],
    ]),
  ),
  [`${TRANSITIONAL}/officeDocument/2006/extended-properties`]: 'app',
  [`${STRICT}/officeDocument/extendedProperties`]: 'app',
  [`${TRANSITIONAL}/markup-compatibility/2006`]: 'mc',
  [`${MICROSOFT}/word/2010/wordml`]: 'w14',
  [`${MICROSOFT}/drawing/2010/main`]: 'a14',
  [`${MICROSOFT}/drawing/2016/SVG/main`]: 'asvg',
  [`${MICROSOFT}/drawing/2012/chart`]: 'c15',
  [`${MICROSOFT}/drawing/2014/chartex`]: 'cx',
  [`${MICROSOFT}/powerpoint/2010/main`]: 'p14',
  [`${MICROSOFT}/powerpoint/2018/8/main`]: 'p188',
  [`${MICROSOFT}/spreadsheetml/2018/threadedcomments`]: 'thread',
  'http://purl.org/dc/elements/1.1/': 'dc',
  'http://purl.org/dc/terms/': 'dcterms',
  'urn:schemas-microsoft-com:vml': 'v',
  'urn:schemas-microsoft-com:office:office': 'o',
};
