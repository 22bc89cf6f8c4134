import { expect, test } from 'vitest';
import { extractMinioData } from '../../steps/extract-minio-data.ts';

const encoded = (event: unknown) => Buffer.from(JSON.stringify(event)).toString('base64');
const record = (key: string, eTag?: string, name = 'inbox') => ({ s3: { bucket: { name }, object: { key, eTag } } });

test.for([
  ['a b+c.pdf', 'a+b%2Bc.pdf'],
  ['100%.pdf', '100%25.pdf'],
  ['%2F.pdf', '%252F.pdf'],
  ['dir/é.pdf', 'dir%2F%C3%A9.pdf'],
  ['{{workflow.name}}.pdf', '%7B%7Bworkflow.name%7D%7D.pdf'],
])('%s is raw from the listen API, and %s from a webhook', ([key, formEncoded]) => {
  const expected = { bucket: 'inbox', path: key, hash: 'abc-2' };
  expect(extractMinioData(encoded({ notification: [record(key!, 'abc-2')] }))).toEqual(expected);
  expect(extractMinioData(encoded({ body: { Records: [record(formEncoded!, 'abc-2')] } }))).toEqual(expected);
  expect(extractMinioData(encoded({ Records: [record(formEncoded!, '"abc-2"')] }))).toEqual(expected);
});

test('a deletion has no hash', () => {
  expect(extractMinioData(encoded({ notification: [record('gone.pdf')] })).hash).toBe('');
});

test.for([
  ['two records', encoded({ notification: [record('a'), record('b')] }), /exactly one record/],
  ['no records', encoded({ Event: 's3:TestEvent' }), /neither "notification" nor "Records"/],
  ['a bucket that reads as a tag', encoded({ notification: [record('a', 'e', '{{x}}')] }), /not a bucket name/],
  ['an ETag that reads as a variable', encoded({ notification: [record('a', '$(HOME)')] }), /not an ETag/],
  ['text that is not JSON', Buffer.from('Bearer secret').toString('base64'), /it does not decode to JSON$/],
] as const)('%s is refused by name', ([, data, message]) => {
  expect(() => extractMinioData(data)).toThrow(message);
});
