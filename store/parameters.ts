import type { Location } from '../core/document.ts';

type QueryParameters = Record<string, unknown>;

// A server takes a query of 256 KiB, and escaping can multiply a path's length.
const MAX_PATH_BYTES = 16 * 1024;
/** nginx and most load balancers refuse a request line of over 8 KB. This leaves room for the settings. */
const URL_BUDGET = 4096;
const PLACEHOLDER = /\{(\w+):([\w(), ]+)\}/g;

/** Inside quotes, only the backslash and the quote mean anything to ClickHouse. */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(',')}]`;
  if (typeof value === 'string') return `'${value.replace(/[\\']/g, '\\$&')}'`;
  if (typeof value === 'number' || typeof value === 'bigint') return String(value);
  throw new TypeError('Only texts, numbers and lists of them can be written into a query.');
}

/**
 * Parameters travel in the URL. The longest ones move into the query as typed constants until the rest fit, which is what the
 * server would make of them. The client's multipart forms would not do: it has them for no command, and a gateway that takes the
 * body for the query cannot read them.
 */
export function withShortUrl(
  query: string,
  parameters: QueryParameters,
): { query: string; query_params: QueryParameters } {
  const kept = { ...parameters };
  const moved = new Map<string, string>();
  const candidates = Object.entries(parameters)
    .filter(([, value]) => typeof value === 'string' || Array.isArray(value))
    .map(([name, value]) => ({ name, text: literal(value) }))
    .map((each) => ({ ...each, size: new URLSearchParams([[each.name, each.text]]).toString().length }))
    .sort((a, b) => a.size - b.size);
  let total = 0;
  for (const { name, text, size } of candidates) {
    if ((total += size) <= URL_BUDGET) continue;
    moved.set(name, text);
    delete kept[name];
  }
  const filled = query.replace(PLACEHOLDER, (placeholder, name: string, type: string) =>
    moved.has(name) ? `CAST(${moved.get(name)} AS ${type})` : placeholder,
  );
  return { query: filled, query_params: kept };
}

/** Runs a query on `{bucket:String}` and `{paths:Array(String)}` as often as the locations need. */
export async function inParameterChunks<Row>(
  locations: readonly Location[],
  query: (parameters: { bucket: string; paths: string[] }) => Promise<Row[]>,
): Promise<Row[]> {
  const chunks: { bucket: string; paths: string[] }[] = [];
  let bytes = 0;
  for (const { bucket, path } of locations) {
    const last = chunks.at(-1);
    bytes += Buffer.byteLength(path);
    if (last?.bucket === bucket && bytes <= MAX_PATH_BYTES) {
      last.paths.push(path);
    } else {
      chunks.push({ bucket, paths: [path] });
      bytes = Buffer.byteLength(path);
    }
  }
  const results: Row[][] = [];
  for (const chunk of chunks) results.push(await query(chunk));
  return results.flat();
}
