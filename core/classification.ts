import type { FileType } from './extraction.ts';

export interface Classification {
  /** Best first; empty when unsure. */
  classes: string[];
  /** The confidence of the first class, from 0 to 1; 0 when there is none. */
  score: number;
  /** Stored as `metadata.classification`. */
  details: {
    model: string;
    /** There is no class, and a person should give one. */
    review: boolean;
    /** The likeliest labels, best first, also when the classifier abstains. */
    candidates: { label: string; score: number }[];
    /** The words and word pairs that spoke most for the class, strongest first; absent when there is no class. */
    words?: string[];
    /** The documents of a packet, in order; absent for a file of one document. */
    parts?: { firstPage: number; lastPage: number; class: string; score: number }[];
  };
}

/** What later steps go by. A person's correction wins. */
export interface ShownClasses {
  classes: string[];
  score: number;
  /** A file of one document has one, or none. */
  parts: { part: number; firstPage: number | null; lastPage: number | null; class: string; score: number }[];
}

export const asShown = ({ classes, score, details: { parts = [] } }: Classification): ShownClasses => ({
  classes,
  score,
  parts: parts.map((part, at) => ({ ...part, part: at + 1, class: at === 0 ? (classes[0] ?? '') : part.class })),
});

/** What scanners write. Slides and sheets are never several documents. */
const PACKET_TYPES: readonly FileType[] = ['PDF', 'TIFF'];

export const mayBePacket = (fileType: FileType, pages: readonly unknown[]): boolean =>
  pages.length > 1 && PACKET_TYPES.includes(fileType);
