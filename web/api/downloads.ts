import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { createRoute, z, type OpenAPIHono } from '@hono/zod-openapi';
import attachment from 'content-disposition';
import PQueue from 'p-queue';
import { Failure, FileChanged } from '../../core/errors.ts';
import { readChild } from '../../pipeline/unpacked-roots.ts';
import { cellsOf, outlineOf, wordsOf } from '../../store/reading.ts';
import { findVersion } from '../../store/reports.ts';
import type { DocumentState } from '../../store/states.ts';
import type { Env, Services } from '../context.ts';
import { canBeDrawn, currentDocument, documentWithId } from '../documents.ts';
import { Problem } from '../problem.ts';
import { tableCsv } from '../table-csv.ts';
import { wholeTables } from '../whole-tables.ts';
import { byId, file, json, OTHERWISE } from './schemas.ts';

const BYTES = 'application/octet-stream';
const whole = z.coerce
  .number()
  .int()
  .max(2 ** 31);
const byPage = byId.extend({ page: whole.min(1) });
const word = z.object({ text: z.string(), box: z.array(z.number()).length(4), confidence: z.number().optional() });

export function addDownloadRoutes(api: OpenAPIHono<Env>, { store, source, painters, settings }: Services): void {
  // Each holds its whole file in memory.
  const drawings = new PQueue({ concurrency: 2 });

  function read(document: DocumentState): Promise<Buffer> {
    const { origin } = document;
    if (!origin) return source.read(document);
    return readChild(document, origin, () => source.read(origin.root), { settings, pool: painters });
  }

  api.openapi(
    createRoute({
      method: 'get',
      path: '/documents/{id}/original',
      summary: 'The file itself, as an attachment',
      request: { params: byId },
      responses: {
        200: file(BYTES, 'The file'),
        303: { description: "It cannot be fetched, and a browser goes to the document's page" },
        ...OTHERWISE,
      },
    }),
    async (c) => {
      const document = await currentDocument(store, c.req.valid('param').id);
      let bytes: Readable;
      try {
        bytes = document.origin
          ? Readable.from([await read(document)])
          : await (await source.of(document)).stream(document);
      } catch (error) {
        // A person who has followed a link is told on the document's page.
        const isVisit = c.req.header('accept')?.includes('text/html');
        if (isVisit && (error instanceof FileChanged || error instanceof Failure))
          return c.redirect(`/documents/${document.id}?original=missing`, 303);
        throw error;
      }
      if (c.req.method === 'HEAD') bytes.destroy();
      return c.body(Readable.toWeb(bytes) as ReadableStream, 200, {
        'content-type': BYTES,
        'content-length': String(document.size),
        'content-disposition': attachment(basename(document.path)),
      });
    },
  );

  api.openapi(
    createRoute({
      method: 'get',
      path: '/documents/{id}/pages/{page}/image',
      summary: 'A page of a PDF or of an image file, from 1',
      request: {
        params: byPage,
        query: z.object({ large: z.stringbool().optional().describe('300 dpi, and not 150') }),
      },
      responses: { 200: file('image/jpeg', 'The page as a viewer shows it'), ...OTHERWISE },
    }),
    async (c) => {
      const { id, page: number } = c.req.valid('param');
      const document = await currentDocument(store, id);
      const { file_type: type, metadata } = (await findVersion(store, id, { brief: true }))!;
      if (!canBeDrawn(type)) throw new Problem(404, 'Only PDFs and images that have been read have page images.');
      if (number > (metadata.pages ?? 0)) throw new Problem(404, `The document has no page ${number}.`);
      const page = { type, number, isLarge: c.req.valid('query').large, settings: settings.extraction };
      const draw = async () => painters.run('pageImage', { ...page, bytes: await read(document) });
      const image = await drawings.add(draw);
      return c.body(new Uint8Array(image), 200, {
        'content-type': 'image/jpeg',
        'cache-control': 'private, max-age=3600',
      });
    },
  );

  api.openapi(
    createRoute({
      method: 'get',
      path: '/documents/{id}/pages/{page}/words',
      summary: "A page's words with their boxes, in reading order",
      request: { params: byPage },
      responses: { 200: json(z.array(word), 'None where the format has no geometry'), ...OTHERWISE },
    }),
    async (c) => {
      const { id, page } = c.req.valid('param');
      return c.json(await wordsOf(store, await documentWithId(store, id), page), 200);
    },
  );

  api.openapi(
    createRoute({
      method: 'get',
      path: '/documents/{id}/tables/{index}/csv',
      summary: 'A table as CSV, from 0, with its parts on other pages',
      request: { params: byId.extend({ index: whole.min(0) }) },
      responses: {
        200: file('text/csv', 'In UTF-8. Amounts are plain numbers, and no cell is a formula'),
        ...OTHERWISE,
      },
    }),
    async (c) => {
      const { id, index } = c.req.valid('param');
      const document = await currentDocument(store, id);
      const table = wholeTables((await outlineOf(store, document)).tables)[index];
      if (!table) throw new Problem(404, `The document has no table ${index}.`);
      return c.body(tableCsv(await cellsOf(store, document, table.parts)), 200, {
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': attachment(`${basename(document.path)}-table-${table.number}.csv`),
      });
    },
  );
}
