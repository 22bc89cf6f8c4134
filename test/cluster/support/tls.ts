import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { afterAll } from 'vitest';
import { temporaryFolder } from '../../support/folders.ts';
import { run } from './release.ts';
import { HOST_ADDRESS, SERVICES } from './services.ts';

/** Puts TLS, by a new private authority, before MinIO and ClickHouse. It listens where pods reach this machine. */
export async function servicesOverTls() {
  const folder = temporaryFolder();
  const [authority, certificate] = [join(folder, 'ca.crt'), join(folder, 'server.crt')];
  const issue = (file: string, name: string, ...words: string[]) =>
    run('openssl', [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-subj',
      `/CN=${name}`,
      '-keyout',
      `${file}.key`,
      '-out',
      file,
      ...words,
    ]);
  await issue(authority, 'Test authority');
  await issue(
    certificate,
    'Test server',
    '-CA',
    authority,
    '-CAkey',
    `${authority}.key`,
    '-addext',
    `subjectAltName=IP:${HOST_ADDRESS}`,
    '-addext',
    'basicConstraints=CA:FALSE',
  );

  async function front(url: string) {
    const { hostname, port } = new URL(url);
    const server = createServer(
      { cert: readFileSync(certificate), key: readFileSync(`${certificate}.key`) },
      (outer) => {
        const inner = connect(Number(port), hostname).on('error', () => outer.destroy());
        outer
          .on('error', () => inner.destroy())
          .pipe(inner)
          .pipe(outer);
      },
    );
    await once(server.listen(0, HOST_ADDRESS), 'listening');
    afterAll(() => void server.close());
    return `https://${HOST_ADDRESS}:${(server.address() as AddressInfo).port}`;
  }
  return { authority, s3: await front(SERVICES.S3_ENDPOINT), clickhouse: await front(SERVICES.CLICKHOUSE_URL) };
}
