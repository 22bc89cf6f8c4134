import PQueue from 'p-queue';
import { Failure } from '../../core/errors.ts';
import { retrying } from '../../core/retrying.ts';
import type { Message } from './message.ts';
import { send, type Answer, type Endpoint } from './request.ts';

const POSTS_AT_ONCE = 8;
const PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 600_000;
/** One message that always gets a 500 says nothing of the others. */
const FAILURES_TO_PAUSE = 3;

const mayPass = ({ status }: Answer): boolean => !status || status >= 500 || status === 408 || status === 429;

/** The other system, as one process sees it. While it is down, messages fail at once, and only one at a time tries it. */
export class Receiver {
  readonly #endpoint: Endpoint;
  readonly #posts = new PQueue({ concurrency: POSTS_AT_ONCE });
  #outage: { problem: string; until: number } | undefined;
  #failuresInARow = 0;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  /** Its `Failure` asks for no further try, so that neither a run nor a Workflow waits for the receiver. */
  async deliver(message: Message, retries: number): Promise<void> {
    const answer = await this.#posts.add(() => this.#post(message, retries));
    if (!answer.problem) return;
    throw new Failure(mayPass(answer) ? 'receiver-unavailable' : 'hand-off-rejected', answer.problem, {
      retryable: false,
    });
  }

  async #post(message: Message, retries: number): Promise<Answer> {
    const outage = this.#outage;
    if (outage && Date.now() < outage.until) return { problem: outage.problem };
    if (outage) outage.until = Infinity;
    const answer = await this.#sendUntilAnswered(message, outage ? 0 : retries);

    const { problem, status, retryAfterMs } = answer;
    this.#failuresInARow = problem && mayPass(answer) ? this.#failuresInARow + 1 : 0;
    const isDown = !status || status === 429 || retryAfterMs || this.#failuresInARow >= FAILURES_TO_PAUSE;
    const until = Date.now() + Math.min(retryAfterMs ?? PAUSE_MS, LONGEST_PAUSE_MS);
    this.#outage = problem && mayPass(answer) && isDown ? { problem, until } : undefined;
    return answer;
  }

  async #sendUntilAnswered(message: Message, retries: number): Promise<Answer> {
    let answer!: Answer;
    const tryOnce = async (): Promise<void> => {
      answer = await send(this.#endpoint, message);
      if (answer.problem && mayPass(answer) && !answer.timedOut && !answer.retryAfterMs)
        throw new Failure('receiver-unavailable', answer.problem);
    };
    await retrying(tryOnce, { retries }).catch(() => {});
    return answer;
  }
}
