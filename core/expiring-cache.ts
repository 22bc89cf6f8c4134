/**
 * Keeps one value for each owner, such as a store or a set of settings, for a fixed time. It holds its owners weakly,
 * so a program that opens many stores does not keep them all.
 */
export class ExpiringCache<Owner extends object, Value> {
  readonly #lifeMs: number;
  readonly #entries = new WeakMap<Owner, { value: Value; expiresAt: number }>();

  constructor(lifeMs: number) {
    this.#lifeMs = lifeMs;
  }

  get(owner: Owner): Value | undefined {
    const entry = this.#entries.get(owner);
    return entry && performance.now() < entry.expiresAt ? entry.value : undefined;
  }

  set(owner: Owner, value: Value): Value {
    this.#entries.set(owner, { value, expiresAt: performance.now() + this.#lifeMs });
    return value;
  }

  /** `make` is given the value that has expired, if there was one. */
  getOrMake(owner: Owner, make: (expired: Value | undefined) => Value): Value {
    return this.get(owner) ?? this.set(owner, make(this.#entries.get(owner)?.value));
  }

  delete(owner: Owner): void {
    this.#entries.delete(owner);
  }
}
