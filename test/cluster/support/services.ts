import { randomBytes } from 'node:crypto';
import { createClient } from '@clickhouse/client';
import { Client } from 'minio';

/** Where this process finds MinIO and ClickHouse. Pods use the addresses in charts-values/dev.yaml. */
export const SERVICES = {
  S3_ENDPOINT: process.env.S3_ENDPOINT ?? 'http://minio.default.svc:9000',
  AWS_ACCESS_KEY_ID: process.env.AWS_ACCESS_KEY_ID ?? 'testuser',
  AWS_SECRET_ACCESS_KEY: process.env.AWS_SECRET_ACCESS_KEY ?? 'testpassword',
  CLICKHOUSE_URL: process.env.CLICKHOUSE_URL ?? 'http://clickhouse.default.svc:8123',
  CLICKHOUSE_USER: process.env.CLICKHOUSE_USER ?? 'testuser',
  CLICKHOUSE_PASSWORD: process.env.CLICKHOUSE_PASSWORD ?? 'testpassword',
};

/** Where pods reach this process. */
export const HOST_ADDRESS = process.env.TEST_HOST_ADDRESS ?? '10.244.0.1';

export const SMALLEST_PART = 5 * 1024 * 1024;

const endpoint = new URL(SERVICES.S3_ENDPOINT);
export const minio = new Client({
  endPoint: endpoint.hostname,
  port: Number(endpoint.port) || undefined,
  useSSL: endpoint.protocol === 'https:',
  accessKey: SERVICES.AWS_ACCESS_KEY_ID,
  secretKey: SERVICES.AWS_SECRET_ACCESS_KEY,
  partSize: SMALLEST_PART,
});

export const clickhouse = createClient({
  url: SERVICES.CLICKHOUSE_URL,
  username: SERVICES.CLICKHOUSE_USER,
  password: SERVICES.CLICKHOUSE_PASSWORD,
});

/** Valid as the name of a namespace, a bucket and a database. */
export const uniqueName = (purpose: string) => `docai-${purpose}-${randomBytes(3).toString('hex')}`;

export async function select<Row>(query: string) {
  return (await clickhouse.query({ query, format: 'JSONEachRow' })).json<Row>();
}

/** Removes the bucket and the database of this name. */
export async function removeData(name: string) {
  const headers = { 'x-minio-force-delete': 'true' };
  await minio.makeRequestAsyncOmit({ method: 'DELETE', bucketName: name, headers }, '', [204]);
  await clickhouse.command({ query: `DROP DATABASE IF EXISTS \`${name}\`` });
}
