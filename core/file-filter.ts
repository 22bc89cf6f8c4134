// Which files docai keeps away from. Listings, events and uploads all ask here. docs/sync.md has the rules.
import { LOCAL_BUCKET, type Location } from './document.ts';
import { isUnder, stemOf } from './prefix.ts';

export interface FileFilter {
  /** For buckets. With none, all of a bucket is taken. */
  prefixes: string[];
  exclude: string[];
}

const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

const SIGNS = /\{[^{}]*,[^{}]*\}|\*{2,}\/?|[$()*+.?[\\\]^{|}]/g;

/** Glob libraries give a meaning to brackets and parentheses, which people put in the names of documents. */
function translated(pattern: string): string {
  return pattern.replace(SIGNS, (sign) =>
    /^\{./s.test(sign)
      ? `(?:${sign.slice(1, -1).split(',').map(translated).join('|')})`
      : (WILDCARDS[sign.replace(/\*{3,}/, '**')] ?? `\\${sign}`),
  );
}

function expressionOf(pattern: string): RegExp {
  const body = translated(pattern.normalize().replace(/^\.?\/|\/$/g, ''));
  const start = /\/./s.test(pattern) ? '^' : '(?:^|/)';
  return new RegExp(start + body + (pattern.endsWith('/') ? '/' : '(?:/|$)'), 'isu');
}

/** On a disk the patterns begin at `folder`, the one that the user has named. Without it no file on disk is left out. */
export function leftOutBy({ prefixes, exclude }: FileFilter, folder?: string): (location: Location) => boolean {
  const expressions = exclude.map(expressionOf);
  const isExcluded = (path: string): boolean => expressions.some((each) => each.test(path.normalize()));
  const top = folder?.replace(/\/?$/, '/');
  return ({ bucket, path }) => {
    if (bucket === LOCAL_BUCKET) return top !== undefined && path.startsWith(top) && isExcluded(path.slice(top.length));
    return (prefixes.length > 0 && !prefixes.some((prefix) => isUnder(path, prefix))) || isExcluded(path);
  };
}

/** What to ask a bucket for, to see the keys under `prefix` that the filter may take. No key begins with two of them. */
export function stemsToList({ prefixes }: FileFilter, prefix: string): string[] {
  const asked = stemOf(prefix);
  const stems = (prefixes.length > 0 ? prefixes : [''])
    .map(stemOf)
    .flatMap((stem) => (stem.startsWith(asked) ? [stem] : asked.startsWith(stem) ? [asked] : []));
  return [...new Set(stems)].filter((stem) => !stems.some((other) => other !== stem && stem.startsWith(other)));
}
