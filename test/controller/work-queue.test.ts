import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WorkQueue } from '../../controller/work-queue.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const wait = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));

test('a key is worked on once at a time, with its latest item, while other keys go on', async () => {
  const log: string[] = [];
  const queue = new WorkQueue<string>(async (item) => {
    log.push(`start ${item}`);
    await wait(100);
    log.push(`end ${item}`);
  }, vi.fn());
  for (const item of ['a1', 'a2', 'b1', 'a3']) queue.add(item[0]!, item);
  await vi.runAllTimersAsync();
  expect(log).toEqual(['start a1', 'start b1', 'end a1', 'start a3', 'end b1', 'end a3']);
});

test('a failed item is tried until it succeeds', async () => {
  const work = vi.fn().mockRejectedValueOnce(new Error('down')).mockRejectedValueOnce(new Error('down'));
  const onError = vi.fn();
  new WorkQueue(work, onError).add('key', 'item');
  await vi.runAllTimersAsync();
  expect([work.mock.calls.length, onError.mock.calls.length]).toEqual([3, 2]);
});

test('stopping waits for the work under way, and tries nothing again', async () => {
  const finished: string[] = [];
  const queue = new WorkQueue<string>(async (item) => {
    await wait(100);
    finished.push(item);
    throw new Error('down');
  }, vi.fn());
  queue.add('key', 'item');
  const stopped = queue.stop().then(() => finished.push('stopped'));
  await vi.runAllTimersAsync();
  await stopped;
  expect(finished).toEqual(['item', 'stopped']);
});
