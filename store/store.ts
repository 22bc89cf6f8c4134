import type { ShownClasses } from '../core/classification.ts';
import type { DocumentKey, UserMetadata } from '../core/document.ts';
import type { FileType, PageDraft } from '../core/extraction.ts';
import type { Correction } from '../core/review.ts';
import type { Settings } from '../core/settings.ts';
import type { Attempt, Outcome, StepName } from '../core/step-state.ts';
import type { Origin } from '../core/tree.ts';
import type { Connection } from './connection.ts';
import { writeCorrection } from './corrections.ts';
import { storedDrafts, type DraftSet } from './drafts.ts';
import { gathered } from './gathered-reads.ts';
import { GroupedInserts, type CanWait } from './grouped-inserts.ts';
import { snapshotsOf, type Snapshot } from './hand-offs.ts';
import { tableSetsOf, type TableSet } from './large-tables.ts';
import { Names, type Relation } from './names.ts';
import { appendObservations, marksOfVersions, type Marks, type Observation } from './observations.ts';
import { openConnection, type Access } from './open-connection.ts';
import { pageModelsOf, textsOf, type StoredPageModel, type StoredText } from './page-models.ts';
import {
  attemptRow,
  claimRow,
  keyColumns,
  outcomeRow,
  refusedMemberRow,
  stampOf,
  userColumn,
  wantedRow,
} from './partial-rows.ts';
import { shownClassesOf } from './results/class-result.ts';
import type { ResultStorage } from './results/storage.ts';
import type { DocumentState } from './states.ts';
import { rowsWith, type Content } from './twins.ts';

export type StoreSettings = Pick<Settings, 'clickhouse' | 'dataDir' | 'tableName' | 'retries'>;

export interface Completion<Result = unknown> {
  step: StepName;
  outcome: Outcome;
  /** Without it, only the outcome is written, and any earlier result stays. */
  storage?: ResultStorage<Result>;
  /** A refusal has none, and blanks any earlier one. */
  result?: Result;
  /** Of a refused file, when it is known. */
  fileType?: FileType;
  sha256?: string;
  /** The stamp of the outcome that this one replaces. It wins even if this machine's clock is behind. */
  replaces?: number;
}

type ReadOf<Value> = (key: DocumentKey) => Promise<Value | undefined>;

/** The pipeline's writes, and its reads for each document. No write depends on what the row holds, so they commute. */
export class Store {
  readonly connection: Connection;
  readonly names: Names;
  readonly extractedText: ReadOf<StoredText> = gathered((keys) => textsOf(this, keys));
  readonly pageModel: ReadOf<StoredPageModel> = gathered((keys) => pageModelsOf(this, keys));
  readonly shownClasses: ReadOf<ShownClasses> = gathered((keys) => shownClassesOf(this, keys));
  readonly tableSetOf: ReadOf<TableSet> = gathered((keys) => tableSetsOf(this, keys));
  readonly rowsWith: (content: Content) => Promise<DocumentState[]> = gathered((contents) => rowsWith(this, contents));
  readonly drafts: (set: DraftSet) => Promise<PageDraft[]> = gathered((sets) => storedDrafts(this, sets));
  readonly snapshotOf: ReadOf<Snapshot> = gathered((keys) => snapshotsOf(this, keys));
  readonly marksOf: (version: DocumentState) => Promise<Marks> = gathered((versions) =>
    marksOfVersions(this, versions),
  );
  readonly #inserts = new Map<Relation, GroupedInserts>();
  readonly #rows: GroupedInserts;

  constructor(connection: Connection, names: Names) {
    this.connection = connection;
    this.names = names;
    this.#rows = this.insertsInto('store');
  }

  static async open(settings: StoreSettings, access?: Access): Promise<Store> {
    return new Store(await openConnection(settings, access), new Names(settings));
  }

  /** All writers of this process share the inserts into one table. */
  insertsInto(table: Relation): GroupedInserts {
    if (!this.#inserts.has(table))
      this.#inserts.set(table, new GroupedInserts((lines) => this.connection.insert(this.names.of(table), lines)));
    return this.#inserts.get(table)!;
  }

  /** In microseconds. One clock for all observers, whatever their machines say. */
  async clock(): Promise<number> {
    const [row] = await this.connection.select<{ now: number }>('SELECT toUnixTimestamp64Micro(now64(6)) AS now');
    return row!.now;
  }

  async register(observations: Observation[]): Promise<void> {
    await this.#rows.write(await appendObservations(this.connection, this.names, observations));
  }

  async want(requests: { key: DocumentKey; steps: StepName[] }[]): Promise<void> {
    if (requests.length === 0) return;
    const at = await this.clock();
    await this.#rows.write(
      requests.map(({ key, steps }) => wantedRow(key, at, Object.fromEntries(steps.map((step) => [step, true])))),
    );
  }

  /** Only advice to the sweep: it stops no one from doing the same work. */
  claim(keys: DocumentKey[], owner: string, at: number): Promise<void> {
    return this.#rows.write(keys.map((key) => claimRow(key, at, owner)));
  }

  /** The outcome and the result go in one row, so no reader sees one without the other. */
  async writeCompletion<Result>(
    key: DocumentKey & { origin?: Origin },
    completion: Completion<Result>,
    canWait?: CanWait,
  ): Promise<void> {
    const { step, outcome, storage, result, fileType, sha256, replaces } = completion;
    const stamp = stampOf(outcome.startedAt, replaces);
    const target = { store: this, key, step, stamp, isReplacement: Boolean(replaces), fileType, canWait };
    const columns = await storage?.write(result, target);
    // A parent names its refused members, and a later outcome takes the name back.
    const isRefused = outcome.state === 'Refused';
    const parent = (isRefused || outcome.changed) && key.origin?.parent;
    const named = parent ? [refusedMemberRow(parent, key, step, stamp, isRefused)] : [];
    await this.#rows.write([{ ...outcomeRow(key, step, stamp, outcome), sha256, ...columns }, ...named], canWait);
  }

  writeAttempt(key: DocumentKey, step: StepName, attempt: Attempt, replaces?: number): Promise<void> {
    return this.#rows.write([attemptRow(key, step, attempt, replaces)]);
  }

  /** Gives the correction's stamp. */
  correct(key: DocumentKey, correction: Correction): Promise<number> {
    return writeCorrection(this, key, correction);
  }

  /** What the receiver of an upload knows before any step has read the file. */
  writeUpload(document: DocumentState, sha256: string, formFields: UserMetadata): Promise<void> {
    const columns = { sha256, form_fields: userColumn(document.seenAt, formFields) };
    return this.#rows.write([{ ...keyColumns(document), ...columns }]);
  }

  async close(): Promise<void> {
    for (const inserts of this.#inserts.values()) await inserts.flush();
    await this.connection.close();
  }
}
