import { z } from '@hono/zod-openapi';
import { STATUSES } from '../../core/document.ts';
import { DOUBTS } from '../../core/review.ts';
import { PROBLEM_TYPE } from '../problem.ts';

const status = z.enum(STATUSES);
const page = z.int().nullable();
const time = z.iso.datetime();
const box = z.array(z.number()).length(4).describe('x0, y0, x1, y1, in fractions of the page from its top left');
const counts = z.array(z.object({ name: z.string(), count: z.int() }));
const asInRow = (column: string) => z.record(z.string(), z.any()).describe(`The column ${column} of docs/schema.md`);

export const byId = z.object({ id: z.guid() });
export const located = z.object({ id: z.guid(), bucket: z.string(), file_path: z.string() });

const parent_id = z
  .guid()
  .nullable()
  .describe('The file that it lies inside. The filter "parent" lists the files inside one');

export const listedDocument = located
  .extend({
    parent_id,
    file_type: z.string(),
    title: z.string(),
    status,
    cause: z.string().describe('The code of its worst issue; empty if it has none'),
    reason: z.string().describe('What that issue says'),
    classes: z.array(z.string()),
    language: z.string(),
    verdict: z.string(),
    pages: page,
    doubts: z.array(z.enum(DOUBTS)).describe('Why it is in the review queue'),
    date: z.iso.date().describe('The day that the filters "from" and "to" go by'),
    uploaded_at: time,
  })
  .openapi('ListedDocument');

export const field = z.object({
  part: z.int(),
  kind: z.string(),
  name: z.string(),
  item: z.int().nullable(),
  value: z.string(),
  text: z.string().describe('As printed'),
  page: z.int().nullable(),
  box: z.array(z.number()),
  confidence: z.number(),
  source: z.enum(['data', 'page', 'model', 'person']),
  doubt: z.string().describe('Why it is to be reviewed; empty if it is not'),
  reviewed_by: z.string().describe('Who set or accepted it, where a proxy names the user'),
});

export const table = z
  .object({
    page,
    headerRows: z.int(),
    box: box.optional(),
    caption: z.string().optional(),
    sheet: z.string().optional(),
    continues: z.int().optional(),
    cells: z.array(
      z.object({
        ...{ row: z.int(), col: z.int(), rowSpan: z.int(), colSpan: z.int() },
        text: z.string(),
        value: z.union([z.number(), z.boolean(), z.string()]).optional(),
      }),
    ),
  })
  .openapi('Table');

const versionState = z.enum(['current', 'overwritten', 'deleted']);

export const document = located
  .extend({
    parent_id,
    file_hash: z.string(),
    content: z.string(),
    file_type: z.string(),
    classes: z.array(z.string()),
    metadata: asInRow('metadata'),
    tables: z.array(table),
    signature: z.int(),
    signature_metadata: asInRow('signature_metadata'),
    score: z.number(),
    status,
    uploaded_at: z.string(),
    version_state: versionState,
  })
  .openapi('Document');

export const version = z
  .object({
    id: z.guid(),
    file_hash: z.string(),
    status,
    version_state: versionState,
    uploaded_at: time,
    gone_at: time.nullable(),
  })
  .openapi('Version');

export const hit = located
  .extend({
    parent_id,
    file_type: z.string(),
    title: z.string(),
    classes: z.array(z.string()),
    status,
    date: z.string().describe("The document's date, by which from and to filter"),
    kind: z.enum(['chunk', 'section', 'table', 'profile', 'name']),
    page,
    last_page: page,
    headings: z.array(z.string()),
    score: z.number(),
    passage: z.string(),
    highlights: z.array(z.array(z.int()).length(2)).describe('Ranges of the passage, in UTF-16 code units'),
    place: z.int().describe("Its index among the document's entries"),
    text: z.string().describe('The whole chunk or summary'),
    boxes: z
      .array(z.object({ page: z.int(), box: z.array(z.number()).length(4) }))
      .describe('Where it stands: x0, y0, x1 and y1, in fractions of the page from its top left'),
  })
  .openapi('Hit');

export const run = z
  .object({ run: z.string(), status: z.string(), total: z.int(), progress: z.number() })
  .openapi('Run');
export const stepReport = run
  .extend({ step: z.string(), processed: z.int(), failed: z.int(), skipped: z.int(), seconds: z.number() })
  .describe('A row of documents_runs, with all its columns');

export const overview = z
  .object({
    total: z.int(),
    toReview: z.int(),
    statuses: z.record(status, z.int()),
    ...{ buckets: counts, classes: counts, languages: counts, deadLetters: counts },
    throughput: z.object({
      unit: z.enum(['hour', 'day']),
      periods: z.array(z.object({ start: time, count: z.int() })),
    }),
  })
  .openapi('Overview');

export const deadLetters = z.object({
  causes: counts,
  documents: z.array(listedDocument),
  next: z.string().nullable(),
});

const problem = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    detail: z.string(),
    code: z.string().optional(),
    id: z.guid().optional().describe('Of a duplicate: the document that has these bytes'),
  })
  .openapi('Problem');

type Answer<Type extends string, Schema> = { description: string; content: Record<Type, { schema: Schema }> };

export const json = <Schema>(schema: Schema, description: string): Answer<'application/json', Schema> => ({
  description,
  content: { 'application/json': { schema } },
});

export const file = (type: string, description: string): Answer<string, { type: 'string'; format: string }> => ({
  description,
  content: { [type]: { schema: { type: 'string', format: 'binary' } } },
});

export const failure = (description: string): Answer<typeof PROBLEM_TYPE, typeof problem> => ({
  description,
  content: { [PROBLEM_TYPE]: { schema: problem } },
});

export const OTHERWISE = { default: failure('What went wrong') };
