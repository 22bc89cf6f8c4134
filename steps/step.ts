// What a step is. docs/steps.md shows how to write one.
import type { DocumentKey } from '../core/document.ts';
import type { PageDraft } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import type { PipelineSettings, StepDeclaration } from '../core/step-graph.ts';
import type { Figures, StepName } from '../core/step-state.ts';
import type { ResultStorage } from '../store/results/storage.ts';
import type { DocumentState } from '../store/states.ts';
import type { Store } from '../store/store.ts';

/** A step returns its result, or throws. Skipping, timing, retries and writing are the runner's job. */
export interface Step<Result = unknown, Request = unknown, Answer = unknown> extends StepDeclaration {
  /** Names the code or model that makes this document's result. `backfill` runs the step again where it differs. */
  version(context: StepContext): string | Promise<string>;
  /** Without it, the result is stored as JSON and shows as `metadata.results.<name>`. */
  storage?: ResultStorage<Result>;
  /** It always reads the file's bytes, so they are fetched ahead, and its pod gets the bucket's credentials. */
  readsFile?: true;
  /** What it reads of earlier results. These are handed over in memory, or fetched for many documents in one query. */
  reads?: readonly ResultView[];
  /** Further services that its pod needs credentials for. */
  services?: readonly ('opensearch' | 's3' | 'handOff')[];
  /**
   * What to do when a file with the same bytes has a current result. By default that result is copied. With `adapt`
   * the step runs, and is given that file as `twin`. With `ignore` it runs as if there were none.
   */
  duplicates?: 'adapt' | 'ignore';
  /** For the step that reads the file: whether its result says that there are files inside, which then get rows. */
  holdsFiles?(result: Result): boolean;
  /** For a step that saves drafts: names all that they depend on, so that drafts of other code are never used. */
  draftVersion?(context: StepContext): Promise<string>;
  /** Its key in the chart's values, and its WorkflowTemplate, where those do not follow from its name. */
  chart?: { values: string; template: string };
  /** The part of its work that runs in a child process, so that a bad file hurts only itself. */
  inParser?(request: Request, context: ParserContext): Promise<Answer>;
  run(input: StepInput<Request, Answer>): Promise<StepOutput<Result> | Postponed>;
}

/** What a step's version may depend on. */
export interface StepContext {
  settings: PipelineSettings;
  store: Store;
  /** The row as it was before this run, with the outcomes of the steps that have ended since. */
  document: DocumentState;
}

/** One document, as a step sees it. */
export interface StepInput<Request = unknown, Answer = unknown> extends StepContext {
  fileName: string;
  /** For a step that adapts duplicates: a file with the same bytes, which has this step's current result. */
  twin?: DocumentKey;
  /** While this is false, a step that finds that it needs OCR returns `Postponed`, so that quick files go first. */
  mayOcr: boolean;
  drafts: Drafts;
  bytes(): Promise<Buffer>;
  read<Value>(view: ResultView<Value>): Promise<Value>;
  /** An earlier step's result as JSON, in which a person's correction wins. It is null unless that step has succeeded. */
  resultOf(step: StepName): Promise<unknown>;
  /** Resolves once the results of the earlier steps are in ClickHouse, where other systems can see them. */
  untilStored(): Promise<void>;
  /** Runs the step's own `inParser` in a child process. */
  inParser(request: Request, options?: ParserOptions): Promise<Answer>;
}

export interface StepOutput<Result> {
  result: Result;
  issues: Degradation[];
  /** What must differ for a new result to count as changed. */
  essence: string[];
  figures?: Figures;
  /** For a step whose version is known only once it has seen the file. */
  version?: string;
}

/** The step needs OCR and was not allowed to use it. It is run again later, and finds its drafts then. */
export interface Postponed {
  awaitsOcr: true;
}

/** Finished pages of a result that is not finished. They outlast a postponement, a retry and a kill. */
export interface Drafts {
  stored(): Promise<PageDraft[]>;
  /** Writes in the background. Drafts that cannot be written are only made again, so this never fails. */
  save(drafts: PageDraft[]): void;
}

/** A part of one step's result that later steps work on. */
export interface ResultView<Value = unknown> {
  step: StepName;
  /** Takes it from a result that this process has just made. */
  ofResult(result: never): Value;
  /** Gives undefined if the result has not reached this replica. */
  load(store: Store, key: DocumentKey): Promise<Value | undefined>;
}

/** What a step's `inParser` is given in the child process. */
export interface ParserContext {
  /** Call it once for each page: a parser that stays silent past the time limit is killed. */
  progress: () => void;
  /** Sends something to the step's `answer` in the main process, and gives what that returns. */
  ask: (question: unknown) => Promise<unknown>;
}

export interface ParserOptions {
  /** If it rejects, the child process is stopped and the task ends with that error. */
  answer?: (question: unknown) => Promise<unknown>;
  /** The memory that the task keeps on purpose for the next file, such as a loaded model. */
  keptBytes?: number;
}
