// A stand-in for the bucket of the million documents. It answers ListObjectsV2 with the fields that AWS sends.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { DOCUMENTS, pathOf } from './million-rows.ts';

const PAGE = 1000;

const entryOf = (index: number): string =>
  `<Contents><Key>${pathOf(index)}</Key><LastModified>2023-11-14T22:13:20.000Z</LastModified>` +
  `<ETag>&quot;${index}&quot;</ETag><Size>1000</Size><StorageClass>STANDARD</StorageClass></Contents>`;

export async function serveListing(): Promise<Server> {
  const server = createServer(({ url = '' }, response) => {
    const query = new URL(url, 'http://localhost').searchParams;
    const start = Number(query.get('continuation-token'));
    const count = query.get('prefix') ? 0 : Math.min(PAGE, DOCUMENTS - start);
    const objects = Array.from({ length: count }, (_, at) => entryOf(start + at));
    const next =
      count > 0 && start + count < DOCUMENTS ? `<NextContinuationToken>${start + count}</NextContinuationToken>` : '';
    response.end(
      `<ListBucketResult><EncodingType>url</EncodingType><IsTruncated>${Boolean(next)}</IsTruncated>${next}${objects.join('')}</ListBucketResult>`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}
