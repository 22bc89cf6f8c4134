// A prefix names a file or a folder, so `hr` holds `hr/pay.pdf` and not `hr-archive/pay.pdf`.
// Only a prefix that ends in `*` stands for every path that begins with the rest of it.

/** What every path under the prefix begins with. A listing or an index can narrow its work to this. */
export const stemOf = (prefix: string): string => prefix.replace(/\*$/, '');

export function isUnder(path: string, prefix: string): boolean {
  if (/(^|[/*])$/.test(prefix)) return path.startsWith(stemOf(prefix));
  return path === prefix || path.startsWith(`${prefix}/`);
}

/** The same rule in SQL, on the column `file_path` and the parameter `prefix`. Its first half lets ClickHouse use the key. */
export const IS_UNDER_PREFIX = `(startsWith(file_path, replaceRegexpOne({prefix:String}, '[*]$', ''))
  AND (match({prefix:String}, '(^|[/*])$') OR startsWith(concat(file_path, '/'), concat({prefix:String}, '/'))))`;
