import { STATUS_CODES } from 'node:http';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { Failure, FileChanged, Refusal, UsageError } from '../core/errors.ts';

export const PROBLEM_TYPE = 'application/problem+json';

/** An answer that is not a success, as RFC 9457 has it. */
export class Problem extends Error {
  override name = 'Problem';
  readonly status: ContentfulStatusCode;
  readonly #more: object;

  constructor(status: ContentfulStatusCode, detail: string, more: { code?: string; id?: string } = {}) {
    super(detail);
    this.status = status;
    this.#more = more;
  }

  get title(): string {
    return STATUS_CODES[this.status] ?? 'Error';
  }

  toJSON(): object {
    return { type: 'about:blank', title: this.title, status: this.status, detail: this.message, ...this.#more };
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof HTTPException) return new Problem(error.status, error.message || 'The request cannot be read.');
  if (error instanceof z.ZodError)
    return new Problem(
      400,
      error.issues.map(({ path, message }) => `${path.join('.') || 'body'}: ${message}.`).join(' '),
    );
  if (error instanceof UsageError) return new Problem(400, error.message);
  if (error instanceof Refusal) return new Problem(422, error.message, { code: error.code });
  if (error instanceof FileChanged)
    return new Problem(410, 'The file has been moved, overwritten or deleted since this version.');
  if (error instanceof Failure) return new Problem(503, error.message, { code: error.code });
  return new Problem(500, "Something went wrong in docai. The server's log has the cause.");
}
