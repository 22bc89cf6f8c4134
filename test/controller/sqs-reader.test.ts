import { expect, onTestFinished, test, vi } from 'vitest';
import { checkServices } from '../../cli/doctor/services.ts';
import { readSqs } from '../../controller/sqs-reader.ts';
import { addressOf, type Location } from '../../core/document.ts';
import { createLog } from '../../core/log.ts';
import { readSettings } from '../../core/settings.ts';
import { hostOf, regionOf } from '../../sources/aws-regions.ts';
import { s3Message, sqsStandIn } from '../support/aws.ts';

const KEYS = { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret' };
const WAIT = { timeout: 60_000 };

async function reading(take: (locations: Location[]) => unknown) {
  const queue = await sqsStandIn();
  const settings = readSettings({ ...KEYS, DOCAI_BUCKETS: 'inbox,other', DOCAI_LOG_LEVEL: 'silent' });
  const [log, stop] = [createLog(settings), new AbortController()];
  const warn = vi.spyOn(log, 'warn');
  const ended = readSqs(new URL(queue.url), async (locations) => void (await take(locations)), {
    settings,
    log,
    signal: stop.signal,
  });
  onTestFinished(() => (stop.abort(), ended));
  return { ...queue, warn };
}

test("S3's messages give their exact keys, and what is not ours stays in the queue", async () => {
  const taken: string[] = [];
  const queue = await reading((locations) => taken.push(...locations.map(addressOf)));
  const strangers = ['Not JSON', '{"detail":{}}', s3Message('inbox', ['100%.pdf']), s3Message('unknown', ['a.pdf'])];
  queue.send(
    ...strangers,
    JSON.stringify({ Service: 'Amazon S3', Event: 's3:TestEvent', Bucket: 'inbox' }),
    s3Message('inbox', ['dir/a+b%2Bc+100%25.pdf', '%C3%A9%252F.pdf'], 'ObjectCreated:CompleteMultipartUpload'),
    JSON.stringify({ Type: 'Notification', Message: s3Message('other', ['by+topic.pdf'], 'ObjectRemoved:Delete') }),
    s3Message('inbox', ['expired.pdf'], 'LifecycleExpiration:Delete'),
    s3Message('inbox', ['tagged.pdf'], 'ObjectTagging:Put'),
  );
  await expect.poll(queue.bodies, WAIT).toEqual(strangers);
  expect(taken.sort()).toEqual([
    's3://inbox/dir/a b+c 100%.pdf',
    's3://inbox/expired.pdf',
    's3://inbox/é%2F.pdf',
    's3://other/by topic.pdf',
  ]);
  expect(queue.warn).toHaveBeenCalledTimes(strangers.length);
});

test('a message is deleted only once its events are stored', async () => {
  let isDown = true;
  const queue = await reading(() => isDown && Promise.reject(new Error('Down.')));
  const waiting = s3Message('inbox', ['a.pdf']);
  queue.send(waiting);
  await expect.poll(() => queue.warn.mock.calls.length, WAIT).toBe(1);
  expect(queue.bodies()).toEqual([waiting]);
  isDown = false;
  queue.showAgain();
  await expect.poll(queue.bodies, WAIT).toEqual([]);
});

test('doctor counts the messages without taking one, and names a queue that is not there', async () => {
  const queue = await sqsStandIn();
  queue.send('1', '2');
  const findingFor = async (DOCAI_SQS_QUEUE_URL: string) =>
    (await checkServices(readSettings({ ...KEYS, DOCAI_SQS_QUEUE_URL })).next()).value;
  expect(await findingFor(queue.url)).toMatchObject({ level: 'ok', message: expect.stringContaining('2 messages') });
  expect(await findingFor(`${queue.url}x`)).toMatchObject({
    level: 'failure',
    message: expect.stringContaining('not exist'),
  });
});

test.for([
  ['sqs.eu-west-1.amazonaws.com', 'eu-west-1'],
  ['s3.dualstack.ap-southeast-4.amazonaws.com', 'ap-southeast-4'],
  ['s3-fips.us-gov-west-1.amazonaws.com', 'us-gov-west-1'],
  ['s3-eu-west-1.amazonaws.com', 'eu-west-1'],
  ['s3.cn-northwest-1.amazonaws.com.cn', 'cn-northwest-1'],
  ['bucket.vpce-1a2b3c4d-5e6f.s3.us-east-2.vpce.amazonaws.com', 'us-east-2'],
  ['s3.amazonaws.com', 'il-central-1', 's3.il-central-1.amazonaws.com'],
  ['s3.eu-west-1.example.com', 'il-central-1'],
])('with AWS_REGION=il-central-1, %s is signed for %s', ([host, region, sentTo = host]) => {
  const url = new URL(`https://${host}`);
  expect([regionOf(url, 'il-central-1'), hostOf(url, region)]).toEqual([region, sentTo]);
});
