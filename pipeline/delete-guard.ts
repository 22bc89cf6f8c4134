import type { Location } from '../core/document.ts';

/** Among fewer rows than this, most of the files are one or two. */
const FEWEST_MASS_DELETED = 3;

/** A row whose file was not found. */
export interface GoneRow extends Location {
  /** An earlier sweep kept it. */
  isHeld: boolean;
  /** The empty folder or the broken link under which the file used to be. */
  vacantFolder?: string;
}

/** Decides which rows are kept though their files seem to be gone. Count all rows before asking. */
export class DeleteGuard {
  #present = 0;
  /** Rows that are held already count on neither side, so that they do not hold up later, ordinary deletions. */
  #newlyGone = 0;
  readonly #goneByFolder = new Map<string, number>();

  countPresent(rows: number): void {
    this.#present += rows;
  }

  countGone({ isHeld, vacantFolder }: GoneRow): void {
    if (!isHeld) this.#newlyGone++;
    if (vacantFolder) this.#goneByFolder.set(vacantFolder, (this.#goneByFolder.get(vacantFolder) ?? 0) + 1);
  }

  holds({ isHeld, vacantFolder = '' }: GoneRow): boolean {
    return isHeld || this.#areMostGone || (this.#goneByFolder.get(vacantFolder) ?? 0) >= FEWEST_MASS_DELETED;
  }

  /** Tells the user why so many rows were kept. */
  explain(held: number): string {
    const folders = [...this.#goneByFolder].filter(([, gone]) => gone >= FEWEST_MASS_DELETED).map(([path]) => path);
    const files = held === 1 ? '1 file still seems' : `${held} files still seem`;
    const finding = this.#areMostGone
      ? `${held} of ${held + this.#present} files seem to be gone, so nothing was removed.`
      : folders.length > 0
        ? `${folders[0]}${folders.length > 1 ? ` and ${folders.length - 1} more are` : ' is'} empty, as a share is when it is not mounted, so ${held} rows were kept.`
        : `${files} to be gone, and the guard against mass deletes keeps the rows.`;
    return `${finding} If the files are really gone, run again with --allow-mass-delete.`;
  }

  get #areMostGone(): boolean {
    return this.#newlyGone >= FEWEST_MASS_DELETED && this.#newlyGone > this.#present;
  }
}
