import type { DocumentKey } from '../../core/document.ts';
import type { FileType } from '../../core/extraction.ts';
import type { CanWait } from '../grouped-inserts.ts';
import type { PartialRow } from '../partial-rows.ts';
import type { Store } from '../store.ts';

/** Whose result is written, and where. */
export interface ResultTarget {
  store: Store;
  key: DocumentKey;
  step: string;
  /** Orders the results of a step: the greatest stamp wins. */
  stamp: number;
  /** Whether the document may have an earlier result of this step. */
  isReplacement: boolean;
  /** Of a refused file, when it is known. */
  fileType?: FileType;
  canWait?: CanWait;
}

/** How one kind of result is kept. A step names its storage, so the store needs to know no step. */
export interface ResultStorage<Result = unknown> {
  /** Writes the result's sets, if it has any, and gives its columns of the document's row. Without a result they are blank. */
  write(result: Result | undefined, target: ResultTarget): PartialRow | Promise<PartialRow>;
  /** Whether writing it takes so much memory that the document's next step should wait until it is stored. */
  isLarge?(result: Result): boolean;
  /** SQL over the row, for the JSON that later steps are given. It may use the parameter `step`. */
  shown: string;
  /** How to read the whole result back, for a file with the same bytes. Without this it cannot be copied. */
  copy?: {
    /** SQL over the row, for one value. It may use the parameter `step`. */
    select: string;
    /** Gives undefined if a set that the row names has not reached this replica. */
    load(selected: never, store: Store, key: DocumentKey): Result | Promise<Result | undefined>;
  };
}
