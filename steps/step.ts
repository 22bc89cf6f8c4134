import type { DocumentKey } from '../core/document.ts';
import type { ExtractedText } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import type { Settings } from '../core/settings.ts';
import type { SignatureReport } from '../core/signature-report.ts';
import type { Figures } from '../core/step-state.ts';
import type { BuiltIndex, IndexRequest } from '../search/build-index.ts';
import type { PackedExtraction } from '../store/packed-pages.ts';
import type { ResultStorage } from '../store/results/storage.ts';
import type { Store } from '../store/store.ts';

/** Work on a file's bytes. It runs in a child process, so that a bad file hurts only itself. */
export interface Parsers {
  extract(bytes: Buffer, fileName: string): Promise<PackedExtraction>;
  recogniseSignatures(bytes: Buffer, fileName: string): Promise<{ report: SignatureReport; issues: Degradation[] }>;
  index(request: IndexRequest): Promise<BuiltIndex>;
}

/** What a step's version may depend on. */
export interface StepContext {
  settings: Settings;
  store: Store;
  bucket: string;
}

/** One document, as a content step sees it. */
export interface StepInput extends StepContext {
  document: DocumentKey;
  fileName: string;
  /** For a step that adapts copies: a file with the same bytes, which has this step's current result. */
  twin?: DocumentKey;
  bytes(): Promise<Buffer>;
  /** What text-extraction gave, in this run or an earlier one. */
  extracted(): Promise<ExtractedText>;
  parsers: Parsers;
}

export interface StepOutput<Result> {
  result: Result;
  issues: Degradation[];
  /** What must differ for a new result to count as changed. */
  essence: string[];
  figures?: Figures;
}

/** A step returns its result, or throws. Skipping, timing, retries and writing are the runner's. */
export interface ContentStep<Result = unknown> {
  storage: ResultStorage<Result>;
  /** Names the code or model that makes the result. Change it when results change. */
  version(context: StepContext): string | Promise<string>;
  /** Its result also depends on the file's name, so it is given a twin to copy from, and runs all the same. */
  adaptsCopies?: true;
  run(input: StepInput): Promise<StepOutput<Result>>;
}
