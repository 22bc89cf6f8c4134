// The ways of AWS, on MinIO. Stand-ins hand out MinIO's own temporary credentials, which MinIO then checks.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AssumeRoleProvider } from 'minio/dist/esm/AssumeRoleProvider.mjs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { checkServices } from '../../cli/doctor/services.ts';
import { Intake } from '../../controller/intake.ts';
import { readSqs } from '../../controller/sqs-reader.ts';
import { readSettings } from '../../core/settings.ts';
import { Sweep } from '../../pipeline/sweep.ts';
import { Sources } from '../../sources/sources.ts';
import { s3Message, sqsStandIn, standIn } from '../support/aws.ts';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { usePipelines } from '../support/pipeline.ts';
import { useMinio } from './support/minio.ts';

const [newBucket, newPipeline] = [useMinio(), usePipelines()];
const HOUR = 3_600_000;
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

async function bucketWithRole() {
  const { bucket, env, proxy } = await newBucket({ 'a.txt': 'Read with a role.' });
  const { S3_ENDPOINT, AWS_REGION, AWS_ACCESS_KEY_ID: accessKey, AWS_SECRET_ACCESS_KEY: secretKey } = env;
  return {
    bucket,
    proxy,
    env: { S3_ENDPOINT, AWS_REGION, DOCAI_RETRIES: '0' },
    async issue(lifetime = HOUR) {
      const role = new AssumeRoleProvider({ stsEndpoint: S3_ENDPOINT, accessKey, secretKey, region: AWS_REGION });
      const { accessKey: AccessKeyId, secretKey: SecretAccessKey, sessionToken: Token } = await role.getCredentials();
      return { AccessKeyId, SecretAccessKey, Token: Token!, Expiration: new Date(Date.now() + lifetime).toISOString() };
    },
    convert: (more: Record<string, string>) =>
      docai(['convert', `s3://${bucket}/a.txt`], { env: { S3_ENDPOINT, AWS_REGION, DOCAI_RETRIES: '0', ...more } }),
  };
}

test('IRSA: the token is exchanged once, and again as it is then when the credentials have expired', async () => {
  const { bucket, env, issue, proxy } = await bucketWithRole();
  const tokenFile = join(temporaryFolder({ token: 'first' }), 'token');
  const shown: (string | null)[] = [];
  // The first ones expire within the fifteen minutes by which S3 lets a clock be wrong.
  const issued = [await issue(10 * 60_000), await issue()];
  const sts = await standIn((_, body, response) => {
    const { Token, ...rest } = issued[shown.push(new URLSearchParams(body).get('WebIdentityToken')) - 1]!;
    const fields = Object.entries({ ...rest, SessionToken: Token }).map(
      ([name, value]) => `<${name}>${value}</${name}>`,
    );
    response.end(
      `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>${fields.join('')}</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`,
    );
  });
  vi.stubEnv('AWS_ENDPOINT_URL_STS', sts);
  vi.stubEnv('AWS_WEB_IDENTITY_TOKEN_FILE', tokenFile);
  vi.stubEnv('AWS_ROLE_ARN', 'arn:aws:iam::123456789012:role/docai');
  const source = new Sources(readSettings(env));
  const look = () => source.look({ bucket, path: 'a.txt' });
  expect(await Promise.all([look(), look()])).toMatchObject([{ size: 17 }, { size: 17 }]);
  expect(shown).toEqual(['first']);

  writeFileSync(tokenFile, 'second');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000 });
  const tokens: unknown[] = [];
  proxy.fault = ({ headers }) => void tokens.push(headers['x-amz-security-token']);
  expect(await look()).toMatchObject({ size: 17 });
  expect([shown, tokens]).toEqual([['first', 'second'], [issued[1]!.Token]]);
});

test('Pod Identity, a profile and a session token each open the bucket', async () => {
  const { issue, convert } = await bucketWithRole();
  const issued = await issue();
  const { AccessKeyId, SecretAccessKey, Token } = issued;
  const folder = temporaryFolder({
    token: 'of-the-pod',
    profiles: `[work]\naws_access_key_id=${AccessKeyId}\naws_secret_access_key=${SecretAccessKey}\naws_session_token=${Token}\n`,
  });
  const agent = await standIn(({ headers }, _, response) =>
    headers.authorization === 'of-the-pod' ? response.end(JSON.stringify(issued)) : response.writeHead(403).end(),
  );
  const ways: Record<string, string>[] = [
    { AWS_CONTAINER_CREDENTIALS_FULL_URI: agent, AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE: join(folder, 'token') },
    { AWS_SHARED_CREDENTIALS_FILE: join(folder, 'profiles'), AWS_PROFILE: 'work' },
    { AWS_ACCESS_KEY_ID: AccessKeyId, AWS_SECRET_ACCESS_KEY: SecretAccessKey, AWS_SESSION_TOKEN: Token },
  ];
  for (const env of ways)
    expect(await convert(env)).toMatchObject({ stdout: expect.stringContaining('Read with a role.'), stderr: '' });
});

test('without credentials the message says where they can come from, and nothing is sent unsigned unless asked', async () => {
  const { bucket, env, proxy } = await bucketWithRole();
  const look = (more = {}) => new Sources(readSettings({ ...env, ...more })).look({ bucket, path: 'a.txt' });
  await expect(look()).rejects.toThrow(/^There are no credentials .* AWS_PROFILE/);
  await expect(look({ AWS_ACCESS_KEY_ID: 'half' })).rejects.toThrow('Set both');
  expect(proxy.requests).toEqual([]);
  await expect(look({ S3_ANONYMOUS: 'true' })).rejects.toThrow('denied access');
});

test('events from SQS, the sweep and doctor keep to the same files, and ask for nothing outside the prefixes', async () => {
  const keys = ['in/a b+c.txt', 'in/swept.txt', 'in/a.tmp', 'in-old/a.txt', 'scans/007', 'hr/a.txt'];
  const { bucket, env, proxy } = await newBucket(Object.fromEntries(keys.map((key) => [key, `This is ${key}.`])));
  const filter = { DOCAI_PREFIXES: 'in/,scans/', DOCAI_EXCLUDE: '*.tmp' };
  const { runner, store, settings, log } = await newPipeline({}, { ...env, ...filter, DOCAI_BUCKETS: bucket });
  const paths = async () =>
    (
      await store.connection.select<{ file_path: string }>(
        `SELECT file_path FROM ${store.names.of('documents')} ORDER BY 1`,
      )
    ).map(({ file_path }) => file_path);

  const [queue, stop] = [await sqsStandIn(), new AbortController()];
  const intake = new Intake({ ...runner, files: { room: 0, start: vi.fn() } });
  const ended = readSqs(new URL(queue.url), (events) => intake.accept(events), { settings, log, signal: stop.signal });
  onTestFinished(() => (stop.abort(), ended));
  queue.send(s3Message(bucket, ['in/a+b%2Bc.txt', 'in/a.tmp', 'in-old/a.txt', 'hr/a.txt']));
  await expect.poll(queue.bodies, { timeout: 60_000 }).toEqual([]);
  await intake.tick();
  expect(await paths()).toEqual(['in/a b+c.txt']);

  const sweep = new Sweep(`s3://${bucket}`, runner);
  for await (const jobs of sweep.jobs()) void jobs;
  expect(sweep.result).toMatchObject({ listed: 3, skipped: 1, drift: { missing: 2 } });
  expect(await paths()).toEqual(['in/a b+c.txt', 'in/swept.txt', 'scans/007']);
  expect((await runner.source.list([`s3://${bucket}/hr/a.txt`])).skipped).toMatchObject([{ why: 'left out' }]);
  expect((await checkServices(settings).next()).value).toMatchObject({
    level: 'ok',
    message: expect.stringContaining('2 folders'),
  });
  expect(proxy.requests.filter((request) => !/(\/|prefix=)(in|scans)(\/|%2F)/.test(request))).toEqual([]);
});
