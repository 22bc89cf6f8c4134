import type { GreyImage } from '../core/grey-image.ts';
import type { Box } from '../core/page-model.ts';
import type { BlankLine, HandwrittenSignature } from '../core/signature-report.ts';
import type { SignatureContext } from './findings.ts';

/** Gives a page with at most about so many pixels. */
export type DrawPage = (pixels: number) => GreyImage | Promise<GreyImage>;

/** A page or a picture that may show handwriting. */
export interface Surface {
  page: number;
  /** Throws if it cannot be drawn. */
  search(): Promise<Searched>;
}

export interface Searched {
  marks: HandwrittenSignature[];
  /** Why finding nothing here would say nothing. */
  illegible?: string;
}

/** Where a signature or a field for one stands. */
export interface Place {
  page?: number | null;
  box?: Box;
  picture?: string;
}

/** A file as a viewer shows it. */
export interface ShownFile {
  /** From the end of the file backwards, since people sign last. */
  surfaces: Iterable<Surface>;
  /** The pages that may have a typed signature, by a look that is far quicker than reading them. Without it, all are read. */
  pagesToRead?: () => Promise<number[]>;
  blankLines: (taken: Place[]) => Promise<BlankLine[]>;
}

/** Opens a file for the time that `work` takes. */
export type ShowFile = <Result>(
  bytes: Buffer,
  context: SignatureContext,
  work: (file: ShownFile) => Promise<Result>,
) => Promise<Result>;
