import type { Location } from '../core/document.ts';

// A server takes 128 KiB per parameter, and escaping can multiply a path's length.
const MAX_PATH_BYTES = 16 * 1024;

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
