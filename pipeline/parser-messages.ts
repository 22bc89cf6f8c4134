// What the main process and a parser process send each other.
import { Failure, messageOf, Refusal, UsageError } from '../core/errors.ts';
import type { FileType } from '../core/extraction.ts';
import type { FailureCode, RefusalCode } from '../core/issues.ts';
import type { TaskName } from './parser-tasks.ts';

export interface Task {
  task: TaskName;
  request: unknown;
}

export type ToParser = ({ kind: 'task' } & Task) | { kind: 'answer'; id: number; answer: unknown };

export type FromParser =
  | { kind: 'progress' }
  | { kind: 'question'; id: number; question: unknown }
  | { kind: 'done'; result: unknown; memory: NodeJS.MemoryUsage }
  // A large result is serialised and sent in pieces, after which its parser ends.
  | { kind: 'piece'; bytes: Uint8Array; start: number; total: number }
  | { kind: 'threw'; error: SentError; memory: NodeJS.MemoryUsage };

/** An error loses its class and its fields on the way between processes, so they travel as plain data. */
type SentError =
  | { name: 'Refusal'; code: RefusalCode; message: string; fileType?: FileType }
  | { name: 'Failure'; code: FailureCode; message: string; retryable: boolean }
  | { name: 'UsageError'; message: string };

export function packError(error: unknown): SentError {
  const message = messageOf(error);
  if (error instanceof Refusal) return { name: 'Refusal', code: error.code, message, fileType: error.fileType };
  if (error instanceof Failure) return { name: 'Failure', code: error.code, message, retryable: error.retryable };
  if (error instanceof UsageError) return { name: 'UsageError', message };
  return { name: 'Failure', code: 'parser-crashed', message: `The parser failed: ${message}`, retryable: false };
}

export function unpackError(sent: SentError): Error {
  switch (sent.name) {
    case 'Refusal':
      return Object.assign(new Refusal(sent.code, sent.message), { fileType: sent.fileType });
    case 'Failure':
      return new Failure(sent.code, sent.message, { retryable: sent.retryable });
    case 'UsageError':
      return new UsageError(sent.message);
  }
}
