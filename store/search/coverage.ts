import { HAS_TEXT, LANGUAGE } from '../derived.ts';
import { currentRows } from '../document-filter.ts';
import type { Store } from '../store.ts';

export interface IndexCoverage {
  /** Empty for documents that have no vectors. */
  model: string;
  /** Empty where it is not known. */
  language: string;
  isIndexed: boolean;
  count: number;
}

/** Of the documents that have text. */
export function indexCoverage({ connection, names }: Store, bucket?: string): Promise<IndexCoverage[]> {
  const columns = `JSONExtractString(profile.2, 'model') AS model, ${LANGUAGE} AS language,
    toBool(entry_set.2 != '') AS isIndexed, count() AS count`;
  return connection.select(
    `${currentRows(names, columns, { bucket })} AND ${HAS_TEXT}
     GROUP BY ALL ORDER BY count DESC, language`,
    { bucket },
  );
}
