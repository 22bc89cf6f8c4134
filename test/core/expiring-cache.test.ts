import { expect, onTestFinished, test, vi } from 'vitest';
import { ExpiringCache } from '../../core/expiring-cache.ts';

test('a value is kept for its owner until it expires, and is then handed to the maker of the next', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const cache = new ExpiringCache<object, number>(1000);
  const owner = {};
  const next = (expired = 0) => expired + 1;
  expect(cache.getOrMake(owner, next)).toBe(1);
  vi.advanceTimersByTime(999);
  expect([cache.getOrMake(owner, next), cache.get({})]).toEqual([1, undefined]);
  vi.advanceTimersByTime(1);
  expect([cache.get(owner), cache.getOrMake(owner, next)]).toEqual([undefined, 2]);
});
