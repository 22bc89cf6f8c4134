import { createRoute, z, type OpenAPIHono } from '@hono/zod-openapi';
import { labelsToChoose } from '../../pipeline/corrections.ts';
import { documentFilter, searchOptions } from '../../search/options.ts';
import { search } from '../../search/search.ts';
import { versionsAt } from '../../store/browse.ts';
import { fieldsOf } from '../../store/fields.ts';
import { findVersion } from '../../store/reports.ts';
import { latestRuns, runReports } from '../../store/run-records.ts';
import type { Env, Services } from '../context.ts';
import { cursor, documentWithId, pageOfDocuments } from '../documents.ts';
import { overviewOf } from '../overview.ts';
import { Problem } from '../problem.ts';
import * as schemas from './schemas.ts';

const { byId, json, OTHERWISE } = schemas;
const limit = z.coerce.number().int().min(1).max(500).default(50);
const paging = { limit, after: cursor.optional().describe('"next" of the page before') };
const brief = z.stringbool().optional().describe('Leave content and tables empty');
const inBucket = documentFilter.pick({ bucket: true });

const get = <Path extends string, Request extends object, Schema>(
  path: Path,
  summary: string,
  request: Request,
  schema: Schema,
) =>
  createRoute({
    method: 'get',
    path,
    summary,
    request,
    responses: { 200: json(schema as Schema & z.ZodType, summary), ...OTHERWISE },
  });

export function addReadingRoutes(api: OpenAPIHono<Env>, services: Services): void {
  const { store, census } = services;
  const documentPage = z.object({ documents: z.array(schemas.listedDocument), next: z.string().nullable() });

  api.openapi(
    get('/documents', 'Documents, by bucket and path', { query: documentFilter.extend(paging) }, documentPage),
    async (c) => {
      const query = c.req.valid('query');
      const survey = query.status === 'pending' ? await services.survey() : undefined;
      return c.json(await pageOfDocuments(store, query, survey), 200);
    },
  );

  api.openapi(
    get('/documents/{id}', 'One version of a document', { params: byId, query: z.object({ brief }) }, schemas.document),
    async (c) => {
      const { id } = await documentWithId(store, c.req.valid('param').id);
      return c.json((await findVersion(store, id, c.req.valid('query')))!, 200);
    },
  );

  api.openapi(
    get(
      '/documents/{id}/versions',
      'All versions of its file, the newest first',
      { params: byId },
      z.array(schemas.version),
    ),
    async (c) => c.json(await versionsAt(store, await documentWithId(store, c.req.valid('param').id)), 200),
  );

  api.openapi(get('/documents/{id}/tables', 'Its tables', { params: byId }, z.array(schemas.table)), async (c) => {
    const { id } = await documentWithId(store, c.req.valid('param').id);
    return c.json((await findVersion(store, id))!.tables, 200);
  });

  api.openapi(get('/documents/{id}/fields', 'Its fields', { params: byId }, z.array(schemas.field)), async (c) =>
    c.json(await fieldsOf(store, await documentWithId(store, c.req.valid('param').id)), 200),
  );

  const found = z.object({
    hits: z.array(schemas.hit),
    total: z.int().describe('On all pages together'),
    next: z.int().nullable().describe('The offset of the next page'),
    noWordMatches: z.boolean().describe('The hits are only the nearest in meaning'),
    warning: z.string().optional(),
  });
  api.openapi(
    get('/search', 'Passages or documents', { query: searchOptions.extend({ q: z.string() }) }, found),
    async (c) => {
      const { q, ...options } = c.req.valid('query');
      return c.json(await search(q, options, services), 200);
    },
  );

  api.openapi(get('/overview', 'Counts of documents', { query: inBucket }, schemas.overview), async (c) =>
    c.json(overviewOf(await census(), c.req.valid('query').bucket), 200),
  );

  api.openapi(
    get('/labels', 'The labels that a correction can name', { query: inBucket }, z.array(z.string())),
    async (c) => c.json(await labelsToChoose({ ...services, bucket: c.req.valid('query').bucket ?? '' }), 200),
  );

  api.openapi(get('/runs', 'The latest runs', { query: z.object({ limit }) }, z.array(schemas.run)), async (c) =>
    c.json(await latestRuns(store, c.req.valid('query').limit), 200),
  );

  api.openapi(
    get(
      '/runs/{run}',
      "A run's report for each step",
      { params: z.object({ run: z.string() }) },
      z.array(schemas.stepReport),
    ),
    async (c) => {
      const reports = await runReports(store, c.req.valid('param').run);
      if (reports.length === 0) throw new Problem(404, 'There is no such run.');
      return c.json(reports, 200);
    },
  );

  const letterQuery = documentFilter.pick({ bucket: true, cause: true }).extend(paging);
  api.openapi(
    get('/dead-letters', 'Failed documents, and their count by cause', { query: letterQuery }, schemas.deadLetters),
    async (c) => {
      const query = c.req.valid('query');
      const causes = overviewOf(await census(), query.bucket).deadLetters;
      return c.json({ causes, ...(await pageOfDocuments(store, { ...query, status: 'failed' })) }, 200);
    },
  );
}
