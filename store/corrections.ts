// What a person says of a document is about its bytes, so it holds for every file of the bucket that has them.
import type { DocumentKey } from '../core/document.ts';
import { keyOf, type FieldCorrection } from '../core/fields.ts';
import type { Correction } from '../core/review.ts';
import { toJson } from './json.ts';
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
});

function fieldColumnsOf(at: number, field: FieldCorrection): PartialRow {
  const { corrected } = field;
  return {
    field_corrections: { [keyOf(field)]: [at, corrected ? toJson(corrected.fields) : ''] },
    field_lessons: { [keyOf(field)]: [at, corrected?.lesson ? toJson(corrected.lesson) : ''] },
  };
}

function columnsOf(at: number, { classes, verdict, accepted, field, fieldsAccepted }: Correction): PartialRow {
  const details = toJson({ at: new Date(at / 1000) });
  return {
    ...(classes !== undefined && { correction: classes ? [at, toJson(classes), details] : [at, '', ''] }),
    ...(verdict !== undefined && { signature_correction: [at, verdict ?? ''] }),
    ...(accepted !== undefined && { acceptance: [at, Number(accepted)] }),
    ...(fieldsAccepted !== undefined && { field_acceptance: [at, Number(fieldsAccepted)] }),
    ...(field && fieldColumnsOf(at, field)),
  };
}

/** Deleted files get it too, so that a correction that was taken back does not return with one of them. */
export async function writeCorrection(store: Store, key: DocumentKey, correction: Correction): Promise<void> {
  const sha256 = (await stateOf(store, key.id))?.sha256;
  const duplicates = sha256
    ? await store.connection.select<DocumentKey>(
        `SELECT DISTINCT id, bucket, file_path AS path, file_hash AS hash FROM ${store.names.of('store')}
         WHERE bucket = {bucket:String} AND sha256 = {sha256:String} AND id != {id:UUID}`,
        { bucket: key.bucket, sha256, id: key.id },
      )
    : [];
  const columns = columnsOf(await store.clock(), correction);
  await store.insertsInto('store').write([key, ...duplicates].map((each) => ({ ...keyColumns(each), ...columns })));
}

/** Gives a new file, such as a renamed one, the latest corrections of the files with its bytes. Their times stay. */
export async function inheritCorrections(store: Store, key: DocumentKey, duplicates: DocumentState[]): Promise<void> {
  const corrected = duplicates.filter(({ correctedAt }) => Object.values(correctedAt).some((at) => at > 0));
  const latest = await inParameterChunks(corrected, (located) =>
    store.connection.select<Record<string, unknown>>(
      `SELECT ${COLUMNS.map(([column, latest]) => `${latest}(row.${column}) AS ${column}`).join(', ')} FROM ${store.names.of('store')} AS row
       WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)} AND id IN {ids:Array(UUID)}`,
      { ...located, ids: corrected.map(({ id }) => id) },
    ),
  );
  await store.insertsInto('store').write(latest.map((columns) => ({ ...keyColumns(key), ...columns })));
}
