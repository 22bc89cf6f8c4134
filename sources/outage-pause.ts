import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, Outage } from '../core/errors.ts';
import type { Log } from '../core/log.ts';
import { retrying } from '../core/retrying.ts';

const PATIENCE_MINUTES = 10;
const PROBE_EVERY_MS = { first: 250, longest: 5000 };

/** A run that can wait for an object store: where it says so, and what stops it. */
export interface Waiter {
  log: Log;
  signal: AbortSignal;
}

/** Tells an outage of the object store from a fault of one request, and holds all requests back while an outage lasts. */
export class OutagePause {
  readonly #retries: number;
  readonly #waiter: Waiter | undefined;
  /** A store that has never answered may just have the wrong address, so it is not waited for. */
  #hasAnswered = false;
  /** Resolves once the store answers, to whether it had been down. */
  #inquiry: Promise<boolean> | undefined;

  constructor(retries: number, waiter?: Waiter) {
    this.#retries = retries;
    this.#waiter = waiter;
  }

  /**
   * Makes a request, which throws a retryable `Failure` for a fault that may pass. If the fault stays while `isUp` says
   * that the store answers, it is that request's own. An `Outage` is thrown when the store is down and is not waited for.
   */
  async send<Result>(request: () => Promise<Result>, isUp: () => Promise<boolean>): Promise<Result> {
    const inTurn = async (): Promise<Result> => {
      await this.#inquiry;
      return request();
    };
    // The store may have come back just before it was asked, so a request is blamed only after one more try.
    for (let isLastTry = false; ;) {
      try {
        const result = await retrying(inTurn, { retries: isLastTry ? 0 : this.#retries, signal: this.#waiter?.signal });
        this.#hasAnswered = true;
        return result;
      } catch (error) {
        if (!(error instanceof Failure && error.retryable)) throw error;
        const wasDown = await (this.#inquiry ??= this.#waitFor(isUp, error).finally(() => (this.#inquiry = undefined)));
        if (isLastTry && !wasDown) throw new Failure(error.code, error.message, { cause: error, retryable: false });
        isLastTry = !wasDown;
      }
    }
  }

  async #waitFor(isUp: () => Promise<boolean>, cause: Failure): Promise<boolean> {
    if (await isUp()) return false;
    if (!this.#waiter || !this.#hasAnswered) throw new Outage(cause.message, { cause });
    const { log, signal } = this.#waiter;
    log.warn(
      { cause: cause.message },
      `the object store is down; the run pauses for up to ${PATIENCE_MINUTES} minutes`,
    );
    const deadline = Date.now() + PATIENCE_MINUTES * 60_000;
    for (let ms = PROBE_EVERY_MS.first; Date.now() < deadline; ms = Math.min(2 * ms, PROBE_EVERY_MS.longest)) {
      await sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
      if (!(await isUp())) continue;
      log.info('the object store is back; the run goes on');
      return true;
    }
    // Requests that come later must not start another pause while the run winds down.
    this.#hasAnswered = false;
    const advice = 'Finished files are stored, and the same command goes on from here.';
    throw new Outage(`${cause.message}. It was not back after ${PATIENCE_MINUTES} minutes. ${advice}`, { cause });
  }
}
