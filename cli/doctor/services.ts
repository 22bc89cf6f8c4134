import pMap from 'p-map';
import { addressOf, documentKey, type Location } from '../../core/document.ts';
import { Failure, FileChanged } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import type { BucketSource } from '../../sources/bucket.ts';
import { Sources } from '../../sources/sources.ts';
import { counted } from '../terminal.ts';
import { check, failure, ok, warning, type Finding } from './finding.ts';

const MOST_FOLDERS_TRIED = 100;
const TRIES_AT_ONCE = 8;
const FILES_NAMED = 3;
const QUEUE_FIX =
  "Check the queue's URL, and give sqs:GetQueueAttributes, sqs:ReceiveMessage and sqs:DeleteMessage on it.";

/** Gives the code of the file's own failure, if it has one. */
async function tryToRead(file: Location, source: BucketSource): Promise<string | undefined> {
  try {
    const found = await source.look(file);
    if (found) (await source.stream(documentKey(file, found.hash))).destroy();
  } catch (error) {
    if (error instanceof Failure && error.code !== 'source-unavailable') return error.code;
    if (!(error instanceof FileChanged)) throw error;
  }
  return undefined;
}

async function checkBucket(bucket: string, source: BucketSource): Promise<Omit<Finding, 'check'>> {
  const files = await source.firstFiles(bucket, MOST_FOLDERS_TRIED);
  if (files.length === 0) return ok('It can be listed. It has no file to try reading.');
  const codes = await pMap(files, (file) => tryToRead(file, source), { concurrency: TRIES_AT_ONCE });
  const tried = `A file was tried in ${counted(files.length, 'folder')}`;
  function report(code: string, what: string): string | undefined {
    const names = files.filter((_, at) => codes[at] === code).map(addressOf);
    const more = names.length > FILES_NAMED ? ', ...' : '';
    return names[0] && `${tried}, and ${names.length} ${what}: ${names.slice(0, FILES_NAMED).join(', ')}${more}`;
  }
  const [denied, archived] = [report('access-denied', 'may not be read'), report('archived', 'must be restored first')];
  if (denied)
    return failure(denied, 'Give the keys s3:GetObject there, and the use of any key that encrypts the objects.');
  if (archived) return warning(archived, 'Restore the archived objects that docai should read, and run docai retry.');
  return ok(`It can be listed and read. ${tried}.`);
}

async function checkQueue(url: URL, { s3 }: Settings): Promise<Omit<Finding, 'check'>> {
  const queue = new (await import('../../sources/sqs-queue.ts')).SqsQueue(url, s3);
  try {
    return ok(`The queue answers, and holds about ${counted(await queue.length(), 'message')}.`);
  } finally {
    queue.close();
  }
}

export async function* checkServices(settings: Settings): AsyncGenerator<Finding> {
  const sources = new Sources({ ...settings, retries: 0 });
  const fix =
    'Check S3_ENDPOINT, that the bucket exists, and that the keys or the role have s3:ListBucket and s3:GetObject on it.';
  for (const bucket of settings.buckets)
    yield check(`bucket ${bucket}`, fix, async () => checkBucket(bucket, await sources.buckets()));
  if (settings.s3.endpoint && settings.buckets.length === 0)
    yield {
      check: 'bucket',
      ...warning('No bucket is named, so none was tried.', 'Add --bucket, or set DOCAI_BUCKETS.'),
    };

  const { queueUrl } = settings.events;
  if (queueUrl) yield check('sqs', QUEUE_FIX, () => checkQueue(queueUrl, settings));

  if (!settings.opensearch) return;
  yield check('opensearch', 'Check OPENSEARCH_URL, OPENSEARCH_USER and OPENSEARCH_PASSWORD.', async () => {
    const { Indices } = await import('../../search/opensearch/indices.ts');
    return ok(
      `Version ${await Indices.use(settings, async ({ client }) => (await client.info()).body.version.number)}.`,
    );
  });
}
