import { createRoute, z, type OpenAPIHono } from '@hono/zod-openapi';
import { FAILURE_CODES } from '../../core/issues.ts';
import { jobsFor, withoutOutcome } from '../../pipeline/plan.ts';
import { tryToUpdateProjection } from '../../pipeline/projection.ts';
import { deadLetterJobs } from '../../pipeline/redo.ts';
import { createOrFindRow } from '../../steps/create-or-find-row.ts';
import type { Env, Services } from '../context.ts';
import { currentDocument } from '../documents.ts';
import { fileIn } from '../incoming-file.ts';
import { locationForUpload, mayDelete } from '../places.ts';
import { Problem } from '../problem.ts';
import { Uploads } from '../uploads.ts';
import { byId, failure, file, json, located, OTHERWISE } from './schemas.ts';

const flag = z.stringbool().optional();

export function addWritingRoutes(api: OpenAPIHono<Env>, services: Services): void {
  const { store, source, settings, worker } = services;
  const uploads = new Uploads(services);

  api.openapi(
    createRoute({
      method: 'post',
      path: '/documents',
      summary: 'Upload a file, as the body or as the one file of a form',
      request: {
        query: z.object({
          name: z.string().optional().describe("A file name or a relative path. Default: the form's"),
          bucket: z.string().optional(),
          overwrite: flag,
          keepBoth: flag.describe('If the name is taken, number it: "lease (2).pdf". It goes before overwrite'),
        }),
        // Not a zod schema, which would have the body read into memory.
        body: {
          content: {
            ...file('application/octet-stream', '').content,
            'multipart/form-data': {
              schema: {
                type: 'object',
                properties: { file: { type: 'string', format: 'binary' } },
                additionalProperties: { type: 'string', description: 'Kept in metadata.user' },
              },
            },
          },
        },
      },
      responses: {
        202: json(located, 'It is stored, and will be processed'),
        409: failure('The same bytes are in the bucket (code duplicate), or the name is taken (name-taken)'),
        413: failure('It is too large'),
        415: failure('It is empty, or of a type that docai does not read'),
        ...OTHERWISE,
      },
    }),
    async (c) => {
      const { name, bucket, overwrite, keepBoth } = c.req.valid('query');
      const incoming = await fileIn(c.env.incoming, settings.maxFileSize);
      const given = name ?? incoming.name;
      if (!given) throw new Problem(400, "Give the file's name as ?name=.");
      const onClash = keepBoth ? 'keep-both' : overwrite ? 'overwrite' : 'refuse';
      const document = await uploads.accept(incoming, locationForUpload(given, bucket, settings), onClash);
      c.header('location', `/api/documents/${document.id}`);
      return c.json({ id: document.id, bucket: document.bucket, file_path: document.path }, 202);
    },
  );

  api.openapi(
    createRoute({
      method: 'post',
      path: '/documents/{id}/process',
      summary: 'Run the steps that have no result, or with force all',
      request: { params: byId, query: z.object({ force: flag }) },
      responses: {
        202: json(byId.extend({ work: z.enum(['started', 'under-way', 'none']) }), 'What became of it'),
        ...OTHERWISE,
      },
    }),
    async (c) => {
      const document = await currentDocument(store, c.req.valid('param').id);
      const steps = c.req.valid('query').force ? settings.steps : withoutOutcome(document, settings.steps);
      if (steps.some((step) => !document.wanted.includes(step))) await store.want([{ key: document, steps }]);
      const jobs = jobsFor(document, steps, settings);
      const work = jobs.length === 0 ? 'none' : (await worker.take(jobs)) > 0 ? 'started' : 'under-way';
      return c.json({ id: document.id, work } as const, 202);
    },
  );

  api.openapi(
    createRoute({
      method: 'delete',
      path: '/documents/{id}',
      summary: 'Delete the file, and take its row out of the views',
      request: { params: byId },
      responses: { 204: { description: 'It is gone' }, ...OTHERWISE },
    }),
    async (c) => {
      const document = await currentDocument(store, c.req.valid('param').id);
      if (document.origin) throw new Problem(409, 'It lies inside another file, and goes when that one is deleted.');
      if (!mayDelete(document, settings))
        throw new Problem(
          403,
          'Only uploads, and files in the buckets of --bucket, are deleted from here. Delete it where it is, and run docai sync.',
        );
      const found = await source.look(document, document);
      if (found && found.hash !== document.hash)
        throw new Problem(409, 'The file has been overwritten since this version.');
      if (found) await (await source.of(document)).remove(document);
      await createOrFindRow(document, services);
      await tryToUpdateProjection({ bucket: document.bucket, prefix: document.path }, services);
      return c.body(null, 204);
    },
  );

  api.openapi(
    createRoute({
      method: 'post',
      path: '/dead-letters/retry',
      summary: 'Run failed documents again, from the step that failed',
      request: { query: z.object({ bucket: z.string().optional(), cause: z.enum(FAILURE_CODES).optional() }) },
      responses: { 202: json(z.object({ retried: z.int() }), 'How many were started'), ...OTHERWISE },
    }),
    async (c) => {
      const { bucket, cause } = c.req.valid('query');
      let retried = 0;
      for await (const jobs of deadLetterJobs({ bucket }, services)) {
        const chosen = jobs.filter(
          ({ document }) =>
            !cause || Object.values(document.attempts).some(({ lastError }) => lastError?.code === cause),
        );
        retried += await worker.take(chosen, 'backlog');
      }
      return c.json({ retried }, 202);
    },
  );
}
