import type { FileType } from './extraction.ts';
import type { FailureCode, RefusalCode } from './issues.ts';

/** The file is at fault. The message gives the cause and what to do about it. Never retried. */
export class Refusal extends Error {
  override name = 'Refusal';
  readonly code: RefusalCode;
  /** Set once the type is known, so that a corrupt PDF's row still says PDF. */
  fileType?: FileType;

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The system is at fault. */
export class Failure extends Error {
  override name = 'Failure';
  readonly code: FailureCode;
  readonly retryable: boolean;

  constructor(code: FailureCode, message: string, options: ErrorOptions & { retryable?: boolean } = {}) {
    super(message, options);
    this.code = code;
    this.retryable = options.retryable ?? true;
  }
}

/** The object store stays down, or ClickHouse's disk is full. No file is to blame, so it ends the run and fails no row. */
export class Outage extends Failure {
  constructor(message: string, options: ErrorOptions & { code?: FailureCode } = {}) {
    super(options.code ?? 'source-unavailable', message, { ...options, retryable: false });
  }
}

/** The command or a setting is wrong: exit code 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** The bytes at a path are no longer those that the row is about. */
export class FileChanged extends Error {
  override name = 'FileChanged';
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message || error.name : String(error);
}
