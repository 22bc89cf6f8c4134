/** A value that is loaded once, and can be loaded before it is needed. */
export class Prefetched<Value> {
  readonly #load: () => Promise<Value>;
  #value: Promise<Value> | undefined;

  constructor(load: () => Promise<Value>) {
    this.#load = load;
  }

  static of<Value>(value: Value): Prefetched<Value> {
    return new Prefetched(() => Promise.resolve(value));
  }

  /** Gives whether the value is there. An error is kept for the next `get`, so that it counts as that caller's first try. */
  prefetch(): Promise<boolean> {
    return (this.#value ??= this.#load()).then(
      () => true,
      () => false,
    );
  }

  /** After an error, the next call loads again. */
  async get(): Promise<Value> {
    try {
      return await (this.#value ??= this.#load());
    } catch (error) {
      this.forget();
      throw error;
    }
  }

  forget(): void {
    this.#value = undefined;
  }
}
