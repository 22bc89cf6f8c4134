import { expect, test } from 'vitest';
import { Refusal } from '../../core/errors.ts';
import { blame } from '../../formats/reader-errors.ts';

test.each([
  [new Error('bad xref'), 'Refusal', 'corrupt'],
  [new RangeError('Maximum call stack size exceeded'), 'Refusal', 'nested-too-deep'],
  [new Error('read failed', { cause: new RangeError('Array buffer allocation failed') }), 'Failure', 'out-of-memory'],
])('%s is a %s: %s', (error, name, code) => {
  expect(blame(error, 'PDF')).toMatchObject({ name, code });
});

test.each([
  new Refusal('needs-password', 'Locked.'),
  Object.assign(new Error('no such file'), { syscall: 'open' }),
  Object.assign(new Error('not installed'), { code: 'ERR_MODULE_NOT_FOUND' }),
])('%s passes unchanged', (error) => {
  expect(blame(error, 'PDF')).toBe(error);
});
