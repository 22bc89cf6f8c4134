import { documentKey, type DocumentKey, type Location } from '../core/document.ts';
import { contentOf } from '../core/extraction.ts';
import type { Issue } from '../core/issues.ts';
import type { Settings } from '../core/settings.ts';
import type { Attempt, OutcomeState, StepName } from '../core/step-state.ts';
import { Connection } from './connection.ts';
import { GroupedInserts } from './grouped-inserts.ts';
import { Names } from './names.ts';
import { appendObservations, type Observation } from './observations.ts';
import { inParameterChunks } from './parameters.ts';
import { attemptRow, completionRow, wantedRow, type Completion } from './partial-rows.ts';

export type StoreSettings = Pick<Settings, 'clickhouse' | 'dataDir' | 'tableName'>;

export interface StoredOutcome {
  state: OutcomeState;
  /** Orders the outcomes of a step. */
  stamp: number;
  refusal?: Issue;
}

/** What the pipeline needs to know of a row to decide what is left to do. */
export interface DocumentState extends DocumentKey {
  size: number;
  isCurrent: boolean;
  outcomes: Partial<Record<StepName, StoredOutcome>>;
}

export interface Registration extends Observation {
  /** For the version that was found. A step that is not named stays as it was. */
  wanted: Partial<Record<StepName, boolean>>;
}

type StateRow = Omit<DocumentState, 'outcomes'> & {
  outcomeList: [step: StepName, stamp: number, state: OutcomeState, firstIssue: string][];
};

const STATE_COLUMNS = `id, bucket, file_path AS path, file_hash AS hash, seen.2 AS size, toBool(seen.1 > gone.1) AS isCurrent,
  arrayMap(step -> (step, outcomes[step].1, outcomes[step].2, if(outcomes[step].2 = 'Refused', outcome_details[step].3[1].2, '')),
           mapKeys(outcomes)) AS outcomeList`;

/** The pipeline's writes and reads. No write depends on what the row holds, so they commute. */
export class Store {
  readonly connection: Connection;
  readonly names: Names;
  readonly #rows: GroupedInserts;

  constructor(connection: Connection, names: Names) {
    this.connection = connection;
    this.names = names;
    this.#rows = new GroupedInserts((lines) => connection.insert(names.of('store'), lines));
  }

  static async open(settings: StoreSettings): Promise<Store> {
    return new Store(await Connection.open(settings), new Names(settings));
  }

  /** In microseconds. One clock for all observers, whatever their machines say. */
  async clock(): Promise<number> {
    const [row] = await this.connection.select<{ now: number }>('SELECT toUnixTimestamp64Micro(now64(6)) AS now');
    return row!.now;
  }

  async register(registrations: Registration[]): Promise<void> {
    const marks = await appendObservations(this.connection, this.names, registrations);
    const wishes = registrations.flatMap(({ found, at, wanted, ...location }) =>
      found ? [wantedRow(documentKey(location, found.hash), at, wanted)] : [],
    );
    await this.#rows.write([...marks, ...wishes]);
  }

  writeCompletion<Name extends StepName>(key: DocumentKey, completion: Completion<Name>): Promise<void> {
    return this.#rows.write([completionRow(key, completion)]);
  }

  writeAttempt(key: DocumentKey, step: StepName, attempt: Attempt): Promise<void> {
    return this.#rows.write([attemptRow(key, step, attempt)]);
  }

  /** The versions that are at these locations now. */
  async currentStates(locations: readonly Location[]): Promise<DocumentState[]> {
    const rows = await inParameterChunks(locations, (located) =>
      this.connection.select<StateRow>(
        `SELECT ${STATE_COLUMNS} FROM ${this.names.of('store')} FINAL
         WHERE bucket = {bucket:String} AND file_path IN {paths:Array(String)} AND isCurrent`,
        located,
      ),
    );
    return rows.map(toState);
  }

  async stateOf(id: string): Promise<DocumentState | undefined> {
    const [row] = await this.connection.select<StateRow>(
      `SELECT ${STATE_COLUMNS} FROM ${this.names.of('store')} FINAL WHERE id = {id:UUID}`,
      { id },
    );
    return row && toState(row);
  }

  /** Text and outcome in one read, so that a lagging replica gives undefined and never an empty text. */
  async extractedText({ id, bucket, path }: DocumentKey): Promise<string | undefined> {
    const [row] = await this.connection.select<{ texts: string[] }>(
      `SELECT page_texts.2 AS texts FROM ${this.names.of('store')} FINAL
       WHERE bucket = {bucket:String} AND file_path = {path:String} AND id = {id:UUID}
         AND outcomes['text-extraction'].2 = 'Succeeded'`,
      { id, bucket, path },
    );
    return row && contentOf(row.texts.map((text) => ({ text })));
  }

  async close(): Promise<void> {
    await this.#rows.flush();
    await this.connection.close();
  }
}

function toState({ outcomeList, ...state }: StateRow): DocumentState {
  const outcomes: DocumentState['outcomes'] = {};
  for (const [step, stamp, outcome, refusal] of outcomeList) {
    outcomes[step] = { state: outcome, stamp, refusal: refusal ? (JSON.parse(refusal) as Issue) : undefined };
  }
  return { ...state, outcomes };
}
