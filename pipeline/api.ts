// What `import ... from 'docai'` gives. docs/installing.md describes it.
import { basename } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Status } from '../core/document.ts';
import { UsageError } from '../core/errors.ts';
import { contentOf, type Extraction } from '../core/extraction.ts';
import type { Issue } from '../core/issues.ts';
import { createLog } from '../core/log.ts';
import type { Found, SearchFilter } from '../core/search-results.ts';
import { readSettings } from '../core/settings.ts';
import type { Verdict } from '../core/signature-report.ts';
import { tooLarge } from '../core/sizes.ts';
import { locationOf, Sources } from '../sources/sources.ts';
import { readWhole } from './convert.ts';
import { loadSteps } from './load-steps.ts';
import { ParserPool } from './parser-pool.ts';

export { Failure, Refusal, UsageError } from '../core/errors.ts';
export type { Cell, DocumentProperties, FileType, Table } from '../core/extraction.ts';
export type { Block, BlockKind, Box, Page, Word } from '../core/page-model.ts';
export type { PageBox } from '../core/search-index.ts';
export type { Hit } from '../core/search-results.ts';
export type { Plugin, PluginFile, PluginInput } from '../steps/plugins/plugin-module.ts';
export type { Found, Issue, SearchFilter, Status, Verdict };

export interface Options {
  /** The variables of docs/settings.md. They go before those of the environment. */
  settings?: Record<string, string>;
  signal?: AbortSignal;
}

export interface ExtractedFile extends Extraction {
  /** All pages, as Markdown. */
  content: string;
}

export interface IngestedDocument {
  id: string;
  bucket: string;
  path: string;
  status: Status;
  fileType: string;
  pages: number | null;
  classes: string[];
  verdict: Verdict;
  /** Its worst issue. */
  reason: Issue | null;
}

export interface Ingested {
  run: string;
  documents: IngestedDocument[];
  /** Files that got no row. */
  unreadable: { address: string; message: string }[];
}

/** Text and tables of a path, an s3:// address or bytes, with no database. A bad file gives a `Refusal`. */
export async function extractFile(
  file: string | { name: string; bytes: Uint8Array },
  { settings: given, signal }: Options = {},
): Promise<ExtractedFile> {
  const settings = readSettings({ ...process.env, ...given });
  const { name, bytes } =
    typeof file === 'string'
      ? { name: file, bytes: await readWhole(locationOf(file), new Sources(settings), settings) }
      : file;
  if (bytes.length > settings.maxFileSize) throw tooLarge(bytes.length, settings.maxFileSize);
  const pool = new ParserPool(settings, signal);
  try {
    const request = { bytes: Buffer.from(bytes), fileName: basename(name), settings: settings.extraction };
    const extraction = await pool.run('extractUnpacked', request);
    return { ...extraction, content: contentOf(extraction.pages) };
  } finally {
    await pool.close();
  }
}

/** What `docai ingest` does. A file that is refused or fails has that as its status. */
export async function ingest(
  inputs: string[],
  { settings: given, signal = new AbortController().signal, force }: Options & { force?: boolean } = {},
): Promise<Ingested> {
  const settings = await loadSteps(readSettings({ ...process.env, ...given }));
  const { ingestInputs } = await import('./ingest-inputs.ts');
  const { run, documents, unreadable } = await ingestInputs(
    inputs,
    { settings, signal, log: createLog(settings) },
    { force },
  );
  return { run, documents, unreadable };
}

/** What `docai search` does. */
export async function search(
  question: string,
  { settings: given, ...filter }: SearchFilter & Pick<Options, 'settings'> = {},
): Promise<Found> {
  const { runSearch } = await import('./run-search.ts');
  return runSearch(question, filter, readSettings({ ...process.env, ...given }));
}

/** Gives the rows of a ClickHouse query. `parameters` fill placeholders such as `{name:String}`, and are never read as SQL. */
export async function sql<Row = Record<string, unknown>>(
  query: string,
  { settings: given, parameters }: Pick<Options, 'settings'> & { parameters?: Record<string, unknown> } = {},
): Promise<Row[]> {
  const { runSql } = await import('./run-sql.ts');
  const answer = await runSql(
    { query, parameters, format: 'JSONEachRow' },
    readSettings({ ...process.env, ...given }),
    text,
  );
  try {
    return answer.split('\n').flatMap((line) => (line ? [JSON.parse(line) as Row] : []));
  } catch (cause) {
    throw new UsageError('The answer is not rows of JSON. Leave the FORMAT clause out of the query.', { cause });
  }
}
