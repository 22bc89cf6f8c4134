import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Client } from 'minio';
import pRetry from 'p-retry';
import { afterAll, beforeAll } from 'vitest';
import { temporaryFolder } from '../../support/folders.ts';

const ROOT = { accessKey: 'testuser', secretKey: 'testpassword' };

async function listening(server: ReturnType<typeof createServer>) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A MinIO server for one test file. `minio` and `mc` are on the PATH, or are named in MINIO and MC. */
export function useMinio() {
  const folder = temporaryFolder();
  let server: ReturnType<typeof spawn>;
  let port: number;
  let root: Client;
  let buckets = 0;
  const proxies: Server[] = [];

  beforeAll(async () => {
    const finder = createServer();
    port = await listening(finder);
    await once(finder.close(), 'close');
    const words = [
      'server',
      join(folder, 'data'),
      '--address',
      `127.0.0.1:${port}`,
      '--certs-dir',
      join(folder, 'certs'),
    ];
    const env = {
      MINIO_ROOT_USER: ROOT.accessKey,
      MINIO_ROOT_PASSWORD: ROOT.secretKey,
      MINIO_BROWSER: 'off',
      MINIO_UPDATE: 'off',
    };
    server = spawn(process.env.MINIO ?? 'minio', words, { env: { ...process.env, ...env }, stdio: 'ignore' });
    await once(server, 'spawn');
    root = new Client({ endPoint: '127.0.0.1', port, useSSL: false, retryOptions: { disableRetry: true }, ...ROOT });
    await pRetry(() => root.listBuckets(), { retries: 300, factor: 1, minTimeout: 200 });
  });
  afterAll(async () => {
    for (const proxy of proxies) proxy.close().closeAllConnections();
    if (server.kill('SIGKILL')) await once(server, 'exit');
  });

  function admin(...words: string[]) {
    const env = { ...process.env, MC_HOST_test: `http://${ROOT.accessKey}:${ROOT.secretKey}@127.0.0.1:${port}` };
    execFileSync(process.env.MC ?? 'mc', ['--config-dir', join(folder, 'mc'), 'admin', ...words], { env });
  }

  /** A new bucket, a user with the least rights of docs/security.md, and a proxy in front that can inject faults. */
  return async (files: Record<string, string> = {}, deniedPrefix?: string) => {
    const bucket = `bucket-${++buckets}`;
    const put = (key: string, text: string) => root.putObject(bucket, key, Buffer.from(text));
    await root.makeBucket(bucket);
    await Promise.all(Object.entries(files).map(([key, text]) => put(key, text)));

    function deny(prefix?: string) {
      const arn = `arn:aws:s3:::${bucket}`;
      const Statement = [
        { Effect: 'Allow', Action: ['s3:ListBucket'], Resource: [arn] },
        { Effect: 'Allow', Action: ['s3:GetObject', 's3:PutObject', 's3:DeleteObject'], Resource: [`${arn}/*`] },
        ...(prefix ? [{ Effect: 'Deny', Action: ['s3:GetObject'], Resource: [`${arn}/${prefix}*`] }] : []),
      ];
      writeFileSync(join(folder, 'policy.json'), JSON.stringify({ Version: '2012-10-17', Statement }));
      admin('policy', 'create', 'test', bucket, join(folder, 'policy.json'));
    }
    deny(deniedPrefix);
    admin('user', 'add', 'test', bucket, 'userpassword');
    admin('policy', 'attach', 'test', bucket, '--user', bucket);

    const proxy = await faultyProxy(port, proxies);
    const env = {
      S3_ENDPOINT: proxy.url,
      AWS_ACCESS_KEY_ID: bucket,
      AWS_SECRET_ACCESS_KEY: 'userpassword',
      AWS_REGION: 'us-east-1',
    };
    return { bucket, root, put, deny, proxy, env };
  };
}

/** Gives true if it has dealt with the request itself. */
type Fault = (asked: IncomingMessage, answer: ServerResponse) => unknown;

async function faultyProxy(port: number, started: Server[]) {
  const proxy = { url: '', requests: [] as string[], fault: undefined as Fault | undefined };
  const server = createServer(async (asked, answer) => {
    const { method, url: path, headers } = asked;
    proxy.requests.push(`${method} ${path}`);
    if (await proxy.fault?.(asked, answer)) return;
    const passed = request({ host: '127.0.0.1', port, method, path, headers }, (response) => {
      response.pipe(answer.writeHead(response.statusCode!, response.headers));
    });
    asked.pipe(passed).on('error', () => answer.destroy());
  });
  proxy.url = `http://127.0.0.1:${await listening(server)}`;
  started.push(server);
  return proxy;
}

export function s3Error(answer: ServerResponse, status: number, code: string) {
  answer.writeHead(status, { 'content-type': 'application/xml' });
  return answer.end(`<?xml version="1.0"?><Error><Code>${code}</Code><Message>Injected.</Message></Error>`);
}
