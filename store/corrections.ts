// What a person says of a document is about its bytes, so it holds for every file of the bucket that has them.
import type { DocumentKey } from '../core/document.ts';
import { keyOf, type FieldCorrection } from '../core/fields.ts';
import type { Correction, Doubt, Said } from '../core/review.ts';
import { LISTED_COLUMNS, type ListedDocument } from './browse.ts';
import { CORRECTED_AT, FIELDS_ACCEPTED, OF_DOCUMENT, parametersOf, saidAt, STEP_STATES } from './derived.ts';
import { toJson } from './json.ts';
import { untilSeen } from './own-writes.ts';
import { inParameterChunks } from './parameters.ts';
import { keyColumns, type PartialRow } from './partial-rows.ts';
import { stateOf, type DocumentState } from './states.ts';
import type { Store } from './store.ts';

/** Each with the function that finds its latest value. */
const COLUMNS = Object.entries({
  correction: 'max',
  signature_correction: 'max',
  acceptance: 'max',
  field_acceptance: 'max',
  field_corrections: 'maxMap',
  field_lessons: 'maxMap',
  correctors: 'maxMap',
});

function fieldColumnsOf(at: number, field: FieldCorrection): PartialRow {
  const { corrected } = field;
  return {
    field_corrections: { [keyOf(field)]: [at, corrected ? toJson(corrected.fields) : ''] },
    field_lessons: { [keyOf(field)]: [at, corrected?.lesson ? toJson(corrected.lesson) : ''] },
  };
}

function columnsOf(at: number, { classes, verdict, accepted, field, fieldsAccepted, by }: Correction): PartialRow {
  const details = toJson({ at: new Date(at / 1000), by });
  return {
    ...(classes !== undefined && { correction: classes ? [at, toJson(classes), details] : [at, '', ''] }),
    ...(verdict !== undefined && { signature_correction: [at, verdict ?? ''] }),
    ...(accepted !== undefined && { acceptance: [at, Number(accepted)] }),
    ...(fieldsAccepted !== undefined && { field_acceptance: [at, Number(fieldsAccepted)] }),
    ...(field && fieldColumnsOf(at, field)),
    ...(by && { correctors: { [at]: by } }),
  };
}

/** Gives its stamp. Deleted files get it too, so that a correction that was taken back does not return with one of them. */
export async function writeCorrection(store: Store, key: DocumentKey, correction: Correction): Promise<number> {
  const { sha256, correctedAt = {} } = (await stateOf(store, key.id)) ?? {};
  const duplicates = sha256
    ? await store.connection.select<DocumentKey>(
        `SELECT DISTINCT id, bucket, file_path AS path, file_hash AS hash FROM ${store.names.of('store')}
         WHERE bucket = {bucket:String} AND sha256 = {sha256:String} AND id != {id:UUID}`,
        { bucket: key.bucket, sha256, id: key.id },
      )
    : [];
  // An undo must win against its answer, also on a replica whose clock is behind.
  const at = Math.max(await store.clock(), ...Object.values<number>(correctedAt).map((earlier) => earlier + 1));
  const columns = columnsOf(at, correction);
  await store.insertsInto('store').write([key, ...duplicates].map((each) => ({ ...keyColumns(each), ...columns })));
  return at;
}

/** The document as a replica shows it that has the correction with this stamp. */
export async function listedAfterCorrection(
  { connection, names }: Store,
  key: DocumentKey,
  stamp: number,
): Promise<ListedDocument> {
  const query = `WITH ${STEP_STATES} SELECT ${LISTED_COLUMNS} FROM ${names.of('store')} FINAL
    WHERE ${OF_DOCUMENT} AND ${CORRECTED_AT} >= {stamp:UInt64}`;
  const read = () => connection.select<ListedDocument>(query, { ...parametersOf(key), stamp });
  return (await untilSeen(read, (rows) => rows.length > 0))[0]!;
}

/** What people have said of a document's fields, beyond the values that they have set. */
export interface FieldReview {
  /** The doubtful values are right. */
  accepted?: Said;
  /** The keys of the fields that it is said not to have. */
  removed: string[];
}

export async function fieldReviewOf(
  { connection, names }: Store,
  key: Omit<DocumentKey, 'hash'>,
): Promise<FieldReview> {
  const [row] = await connection.select<{ accepted: string; removed: string[] }>(
    `SELECT if(${FIELDS_ACCEPTED}, concat('{', ${saidAt('field_acceptance.1')}, '}'), '') AS accepted,
       arrayFilter((name, given) -> given.2 = '[]', mapKeys(field_corrections), mapValues(field_corrections)) AS removed
     FROM ${names.of('store')} FINAL WHERE ${OF_DOCUMENT}`,
    parametersOf(key),
  );
  return { accepted: row?.accepted ? (JSON.parse(row.accepted) as Said) : undefined, removed: row?.removed ?? [] };
}

/** Gives a new file, such as a renamed one, the latest corrections of the files with its bytes. Their times stay, and are returned. */
export async function inheritCorrections(
  store: Store,
  document: DocumentState,
  duplicates: DocumentState[],
): Promise<DocumentState['correctedAt']> {
  const corrected = duplicates.filter(({ correctedAt }) => Object.values(correctedAt).some((at) => at > 0));
  const latest = await inParameterChunks(corrected, (located) =>
    store.connection.select<Record<string, unknown>>(
      `SELECT ${COLUMNS.map(([column, latest]) => `${latest}(row.${column}) AS ${column}`).join(', ')} FROM ${store.names.of('store')} AS row
       WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)} AND id IN {ids:Array(UUID)}`,
      { ...located, ids: corrected.map(({ id }) => id) },
    ),
  );
  await store.insertsInto('store').write(latest.map((columns) => ({ ...keyColumns(document), ...columns })));
  const correctedAt = { ...document.correctedAt };
  for (const duplicate of corrected)
    for (const kind of Object.keys(correctedAt) as Doubt[])
      correctedAt[kind] = Math.max(correctedAt[kind], duplicate.correctedAt[kind]);
  return correctedAt;
}
