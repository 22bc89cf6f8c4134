import { Readable } from 'node:stream';
import { createRoute, z, type OpenAPIHono } from '@hono/zod-openapi';
import attachment from 'content-disposition';
import { documentFilter } from '../../search/options.ts';
import { progressOf } from '../../store/browse.ts';
import type { Env, Services } from '../context.ts';
import { documentsCsv } from '../documents-csv.ts';
import { file, json, OTHERWISE, version } from './schemas.ts';

const ids = z
  .string()
  .transform((text) => text.split(','))
  .pipe(z.array(z.guid()).max(100))
  .describe('Up to 100, with commas between them');

const progress = version.pick({ id: true, status: true, version_state: true }).extend({
  reason: z.string().describe('What its worst issue says'),
  steps: z.record(z.string(), z.string()).describe('The state of each step'),
});

/** Answers about many documents at once. */
export function addListRoutes(api: OpenAPIHono<Env>, { store, background, settings }: Services): void {
  api.openapi(
    createRoute({
      method: 'get',
      path: '/documents.csv',
      summary: 'All documents that pass the filters, with their fields',
      request: { query: documentFilter },
      responses: { 200: file('text/csv', 'In UTF-8. No cell is a formula'), ...OTHERWISE },
    }),
    async (c) => {
      const lines = Readable.from(await documentsCsv(background, c.req.valid('query'), settings), {
        objectMode: false,
      });
      return c.body(Readable.toWeb(lines) as ReadableStream, 200, {
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': attachment('documents.csv'),
      });
    },
  );

  api.openapi(
    createRoute({
      method: 'get',
      path: '/progress',
      summary: 'How far these versions have come',
      request: { query: z.object({ ids }) },
      responses: { 200: json(z.array(progress), 'An id that is not known is left out'), ...OTHERWISE },
    }),
    async (c) => c.json(await progressOf(store, c.req.valid('query').ids), 200),
  );
}
