import PQueue from 'p-queue';

/** Within one process, work under the same key runs one piece after another. A key takes no memory while it is free. */
export class KeyedLock {
  readonly #queues = new Map<string, PQueue>();

  isHeld(key: string): boolean {
    return this.#queues.has(key);
  }

  holding<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    let queue = this.#queues.get(key);
    if (!queue) {
      queue = new PQueue({ concurrency: 1 }).once('idle', () => this.#queues.delete(key));
      this.#queues.set(key, queue);
    }
    return queue.add(work);
  }
}
