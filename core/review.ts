import type { FieldCorrection } from './fields.ts';

/** Why a document waits for a person: a degraded text, no class, a marginal signature, or a doubtful field. */
export const DOUBTS = ['extraction', 'class', 'signature', 'fields'] as const;
export type Doubt = (typeof DOUBTS)[number];

export const PERSONS_VERDICTS = ['signed', 'partly-signed', 'unsigned', 'invalid'] as const;

/** When a person said something and, where a proxy has named the user, who. */
export interface Said {
  at: string;
  by?: string;
}

/** What a person says of a document. Null takes back what was said, and a missing key leaves it. */
export interface Correction {
  classes?: string[] | null;
  verdict?: (typeof PERSONS_VERDICTS)[number] | null;
  /** The text will do, though it is degraded. */
  accepted?: boolean;
  field?: FieldCorrection;
  /** The doubtful fields are right as they were found. */
  fieldsAccepted?: boolean;
  /** Who says so. */
  by?: string;
}
