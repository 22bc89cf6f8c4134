import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { KeyedLock } from '../../core/keyed-lock.ts';

test('work under one key runs in turn, also after a failure, while another key does not wait', async () => {
  const lock = new KeyedLock();
  const events: string[] = [];
  const work = (name: string) => async () => {
    events.push(`${name} starts`);
    await nextTurn();
    events.push(`${name} ends`);
    if (name === 'first') throw new Error('Failed.');
  };
  const all = [lock.holding('a', work('first')), lock.holding('a', work('second')), lock.holding('b', work('other'))];
  expect(lock.isHeld('a')).toBe(true);
  expect((await Promise.allSettled(all)).map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
  expect(events.slice(0, 4)).toEqual(['first starts', 'other starts', 'first ends', 'second starts']);
  await nextTurn();
  expect(lock.isHeld('a')).toBe(false);
});
