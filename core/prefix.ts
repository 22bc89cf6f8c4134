// A prefix names a file or a folder, so `hr` holds `hr/pay.pdf` and not `hr-archive/pay.pdf`.
// Only a prefix that ends in `*` stands for every path that begins with the rest of it.
import { INSIDE } from './document.ts';

/** What every path under the prefix begins with. A listing or an index can narrow its work to this. */
export const stemOf = (prefix: string): string => prefix.replace(/\*$/, '');

/** The files inside a file are under it too, but their paths do not tell them from real keys of that spelling. */
export function isUnderOrInside(path: string, prefix: string): boolean {
  return isUnder(path, prefix) || path.startsWith(prefix + INSIDE);
}

export function isUnder(path: string, prefix: string): boolean {
  if (/(^|[/*])$/.test(prefix)) return path.startsWith(stemOf(prefix));
  return path === prefix || path.startsWith(`${prefix}/`);
}

/** The rule in SQL, for a row of the store and the parameter `prefix`. Its first half lets ClickHouse use the key. */
export const IS_UNDER_PREFIX = `(startsWith(file_path, replaceRegexpOne({prefix:String}, '[*]$', ''))
  AND (match({prefix:String}, '(^|[/*])$') OR startsWith(concat(file_path, '/'), concat({prefix:String}, '/'))
    OR (parent != '' AND startsWith(file_path, concat({prefix:String}, '${INSIDE}')))))`;
