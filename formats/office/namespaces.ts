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

/** A file may choose any prefix for a namespace. The readers know each by the one that is listed here. */
const PREFIXES: Readonly<Record<string, string>> = {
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
const PREFIX_OF = new Map(Object.entries(PREFIXES));

type Attributes = Record<string, string>;

/** The declarations of one element. */
interface Scope {
  outer?: Scope;
  /** From the file's prefixes to ours. The default namespace has the empty prefix. */
  prefixes: Map<string, string>;
  /** The names that have been worked out, since a sheet repeats a few of them millions of times. */
  names: Map<string, string>;
}

/** Renames elements and attributes as a parser goes through a part. The parser's own way takes twice as long. */
export class Namespaces {
  readonly #open: Scope[] = [{ prefixes: new Map(), names: new Map() }];

  enter(name: string, given: Attributes): { name: string; attributes: Attributes } {
    let scope = this.#open[this.#open.length - 1]!;
    let declared: Scope['prefixes'] | undefined;
    for (const key in given) {
      if (key !== 'xmlns' && !key.startsWith('xmlns:')) continue;
      const prefix = key.slice('xmlns:'.length);
      (declared ??= new Map()).set(prefix, PREFIX_OF.get(given[key]!) ?? prefix);
    }
    if (declared) scope = { outer: scope, prefixes: declared, names: new Map() };
    this.#open.push(scope);

    const attributes: Attributes = {};
    // An attribute without a prefix is in no namespace, not even the default one.
    for (const key in given) attributes[key.includes(':') ? renamed(key, scope) : key] = given[key]!;
    return { name: renamed(name, scope), attributes };
  }

  leave(): void {
    this.#open.pop();
  }
}

function renamed(name: string, scope: Scope): string {
  let known = scope.names.get(name);
  if (known !== undefined) return known;
  const colon = name.indexOf(':');
  const prefix = name.slice(0, Math.max(colon, 0));
  let declaring: Scope | undefined = scope;
  while (declaring && !declaring.prefixes.has(prefix)) declaring = declaring.outer;
  const ours = declaring?.prefixes.get(prefix);
  scope.names.set(name, (known = ours ? `${ours}:${name.slice(colon + 1)}` : name));
  return known;
}
