/** ClickHouse rejects half a surrogate pair, and names read from broken files can hold one. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'string' ? item.toWellFormed() : item));
}
