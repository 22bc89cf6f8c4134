import type { Location } from '../core/document.ts';
import { toJson } from './json.ts';
import type { Store } from './store.ts';
import { IN_BUCKET, IS_CORRECTED, IS_CURRENT } from './derived.ts';

// The classifier's models and people's corrections. The bucket '' stands for all that have no model of their own.

export interface ModelSummary {
  examples: number;
  accuracy: number;
  /** How many examples each label had. */
  labels: Record<string, number>;
}

export interface StoredModel {
  bucket: string;
  version: string;
  trainedAt: string;
  /** The version that was chosen for the bucket before it, or ''. */
  replaces: string;
  summary: ModelSummary;
}

/** By a digest of its text, what an example got from a model that had not learned from it. */
export type Trials = Record<string, string>;

export async function saveModel(
  { connection, names }: Store,
  { summary, trials, ...row }: Omit<StoredModel, 'trainedAt'> & { trials: Trials; model: string },
): Promise<void> {
  await connection.insert(names.of('models'), [toJson({ ...row, summary: toJson(summary), trials: toJson(trials) })]);
}

/** With the version '', the bucket has no model of its own. */
export function chooseModel({ connection, names }: Store, bucket: string, version: string): Promise<void> {
  return connection.insert(names.of('modelChoices'), [toJson({ bucket, version })]);
}

/** The chosen version for each bucket that has one. */
export async function modelChoices({ connection, names }: Store): Promise<Map<string, string>> {
  const rows = await connection.select<{ bucket: string; version: string }>(
    `SELECT bucket, version FROM ${names.of('modelChoices')} FINAL WHERE version != ''`,
  );
  return new Map(rows.map(({ bucket, version }) => [bucket, version]));
}

/** A bucket's own, or else the one for all. */
export const choiceFor = (choices: Map<string, string>, bucket: string): string | undefined =>
  choices.get(bucket) ?? choices.get('');

/** Newest first. */
export async function storedModels({ connection, names }: Store): Promise<StoredModel[]> {
  const rows = await connection.select<Omit<StoredModel, 'summary'> & { summary: string }>(
    `SELECT bucket, version, formatDateTime(trained_at, '%FT%TZ') AS trainedAt, replaces, summary
     FROM ${names.of('models')} FINAL ORDER BY trained_at DESC`,
  );
  return rows.map((row) => ({ ...row, summary: JSON.parse(row.summary) as ModelSummary }));
}

/** JSON. Undefined while the model has not reached this replica. */
export async function modelPart(
  { connection, names }: Store,
  version: string,
  part: 'model' | 'trials',
): Promise<string | undefined> {
  const [row] = await connection.select<{ json: string }>(
    `SELECT ${part} AS json FROM ${names.of('models')} WHERE version = {version:String} LIMIT 1`,
    { version },
  );
  return row?.json;
}

type Opening = Location & { text: string };

const OPENING = `bucket, file_path AS path, substringUTF8(arrayStringConcat(page_texts.2, '\\n\\n'), 1, {characters:UInt32}) AS text`;

/** The openings of the current documents that a person has classified. */
export async function correctedTexts(
  { connection, names }: Store,
  bucket: string,
  characters: number,
): Promise<(Opening & { classes: string[] })[]> {
  // The inner query spares reading every text. It needs FINAL too: without it, ClickHouse 26.7 merges neither.
  return connection.select(
    `SELECT JSONExtract(correction.2, 'Array(String)') AS classes, ${OPENING}
     FROM ${names.of('store')} FINAL
     WHERE (bucket, file_path) IN (SELECT bucket, file_path FROM ${names.of('store')} FINAL WHERE correction.2 != '')
       AND correction.2 != '' AND ${IS_CURRENT} AND ({bucket:String} = '' OR bucket = {bucket:String})
     ORDER BY correction.1`,
    { bucket, characters },
  );
}

/** The openings of a sample of the current documents that have a model's class. It is the same sample each time. */
export function uncorrectedTexts(
  { connection, names }: Store,
  bucket: string,
  characters: number,
  limit: number,
): Promise<Opening[]> {
  const rows = `${names.of('store')} FINAL WHERE ${IS_CURRENT} AND ${IN_BUCKET} AND NOT ${IS_CORRECTED} AND notEmpty(found_classes.3)`;
  return connection.select(
    `SELECT ${OPENING} FROM ${rows}
       AND (bucket, file_path) IN (SELECT bucket, file_path FROM ${rows} ORDER BY cityHash64(id) LIMIT {limit:UInt32})
     ORDER BY bucket, file_path`,
    { bucket, characters, limit },
  );
}

export async function correctedLabels({ connection, names }: Store): Promise<string[]> {
  const rows = await connection.select<{ label: string }>(
    `SELECT DISTINCT arrayStringConcat(JSONExtract(correction.2, 'Array(String)'), '/') AS label
     FROM ${names.of('store')} FINAL WHERE label != '' AND ${IS_CURRENT}`,
  );
  return rows.map(({ label }) => label);
}
