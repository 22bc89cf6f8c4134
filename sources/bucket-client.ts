import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { Client, type ClientOptions } from 'minio';
import { Credentials } from 'minio/dist/esm/Credentials.mjs';
import type { Location } from '../core/document.ts';
import type { Settings } from '../core/settings.ts';
import { hostOf, regionOf } from './aws-regions.ts';
import { credentialsOf } from './credentials.ts';

const SILENCE_LIMIT_MS = 60_000;

const mayPass = (status = 0): boolean => [408, 429, 499].includes(status) || (status >= 500 && status !== 501);

/** The client has no time-out of its own, and leaves the connection open after an answer that asks for another try. */
function transportFor(secure: boolean): Pick<typeof http, 'request'> {
  const request = (options: https.RequestOptions, onResponse: (response: IncomingMessage) => void) => {
    const sent = (secure ? https : http).request({ ...options, timeout: SILENCE_LIMIT_MS }, (response) => {
      if (!mayPass(response.statusCode)) return onResponse(response);
      response.resume();
      sent.emit('error', new Error(`it answered ${response.statusCode} ${response.statusMessage}`));
    });
    return sent.on('timeout', () => sent.destroy(new Error(`no answer in ${SILENCE_LIMIT_MS / 1000} s`)));
  };
  return { request: request as typeof http.request };
}

/** The client asks it before each request. */
function providerOf(s3: Settings['s3'], region: string | undefined): ClientOptions['credentialsProvider'] {
  const current = credentialsOf(s3, region);
  async function getCredentials(): Promise<Credentials> {
    const { accessKeyId, secretAccessKey, sessionToken } = await current();
    return new Credentials({ accessKey: accessKeyId, secretKey: secretAccessKey, sessionToken });
  }
  return { getCredentials } as ClientOptions['credentialsProvider'];
}

export function createBucketClient(endpoint: URL, s3: Settings['s3']): Client {
  const region = regionOf(endpoint, s3.region);
  const useSSL = endpoint.protocol === 'https:';
  return new Client({
    endPoint: hostOf(endpoint, region),
    port: Number(endpoint.port) || undefined,
    useSSL,
    transport: transportFor(useSSL),
    // Its own retry logs to the console, and leaves out socket errors.
    retryOptions: { disableRetry: true },
    region,
    credentialsProvider: s3.isAnonymous ? undefined : providerOf(s3, region),
  });
}

/** A file on this machine's disk, with the hashes that a request must name before it sends the bytes. */
export interface Upload {
  file: string;
  size: number;
  md5: Buffer;
  sha256: string;
}

export async function uploadOf(file: string): Promise<Upload> {
  const [md5, sha256] = [createHash('md5'), createHash('sha256')];
  let size = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    md5.update(chunk);
    sha256.update(chunk);
    size += chunk.length;
  }
  return { file, size, md5: md5.digest(), sha256: sha256.digest('hex') };
}

/**
 * Streams a file in one PutObject, which takes up to 5 GiB. Above 64 MiB the client would upload in parts: that needs
 * the right to list uploads, and puts If-None-Match on the first request, while AWS reads it on the last.
 */
export async function putWhole(client: Client, to: Location, upload: Upload, overwrite: boolean): Promise<void> {
  const headers = {
    'content-type': 'application/octet-stream',
    'content-length': String(upload.size),
    'content-md5': upload.md5.toString('base64'),
    ...(!overwrite && { 'if-none-match': '*' }),
  };
  const request = { method: 'PUT', bucketName: to.bucket, objectName: to.path, headers };
  const bytes = createReadStream(upload.file);
  try {
    const sha256 = client.enableSHA256 ? upload.sha256 : '';
    await text(await client.makeRequestStreamAsync(request, bytes, sha256, [200], ''));
  } finally {
    bytes.destroy();
  }
}
