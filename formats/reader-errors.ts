import { Failure, FileChanged, messageOf, Refusal, UsageError } from '../core/errors.ts';
import type { FileType } from '../core/extraction.ts';

const OWN_ERRORS = [Refusal, Failure, UsageError, FileChanged];
const OUT_OF_MEMORY =
  /allocation failed|failed to allocate|(?:cannot|could not) allocate|out of memory|bad_alloc|Invalid string length|ENOMEM|ERR_STRING_TOO_LONG|ERR_MEMORY_ALLOCATION_FAILED/i;
const MISSING_MODULE =
  /MODULE_NOT_FOUND|ERR_DLOPEN_FAILED|Cannot find (?:module|package|native)|(?:Could not|Failed to) load (?:the |native )/;
const STACK_OVERFLOW = /Maximum call stack size/;

/** Decides whether what a reader threw is the fault of the file or of the system, and returns the error to throw. */
export function blame(error: unknown, fileType: FileType): unknown {
  if (OWN_ERRORS.some((kind) => error instanceof kind)) return error;

  const chain = causesOf(error);
  const says = (pattern: RegExp): boolean => chain.some((link) => pattern.test(`${link.code} ${link.message}`));
  const options = { cause: error };
  if (says(OUT_OF_MEMORY)) {
    return new Failure('out-of-memory', `Memory ran out (${messageOf(error)}). Raise the limit or split the file.`, {
      ...options,
      retryable: false,
    });
  }
  // Readers get bytes, so a failed system call is never about the document.
  if (says(MISSING_MODULE) || chain.some((link) => link.syscall)) return error;
  if (says(STACK_OVERFLOW)) {
    return new Refusal(
      'nested-too-deep',
      `The ${fileType} file is nested too deep to be read. Save it again with a flatter structure.`,
      options,
    );
  }
  return new Refusal(
    'corrupt',
    `The ${fileType} file is damaged (${messageOf(error)}). Export or upload it again.`.toWellFormed(),
    options,
  );
}

function causesOf(error: unknown): NodeJS.ErrnoException[] {
  const chain: Error[] = [];
  for (let link = error; link instanceof Error && !chain.includes(link); link = link.cause) chain.push(link);
  return chain;
}
