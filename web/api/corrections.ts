import { createRoute, z, type OpenAPIHono } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { classesOf } from '../../classifier/labels.ts';
import type { ModelContext } from '../../classifier/model-choice.ts';
import { PERSONS_VERDICTS } from '../../core/review.ts';
import type { Settings } from '../../core/settings.ts';
import { labelMeant, UnknownLabel } from '../../pipeline/corrections.ts';
import { correctField } from '../../pipeline/field-corrections.ts';
import { listedAfterCorrection } from '../../store/corrections.ts';
import type { Env, Services } from '../context.ts';
import { currentDocument } from '../documents.ts';
import { Problem } from '../problem.ts';
import { byId, failure, json, listedDocument, OTHERWISE } from './schemas.ts';

const LONGEST_NAME = 200;

const index = z.coerce.number().int().min(0).max(1_000_000);
const side = z.number().min(0).max(1);

const correction = z
  .strictObject({
    label: z.string().max(200).nullable().describe('"none" says that no label fits'),
    new: z.boolean().describe('The label is a new one'),
    verdict: z.enum(PERSONS_VERDICTS).nullable(),
    accepted: z.boolean().describe('The text will do, though it is degraded'),
    field: z.string().max(300).describe('The name of the field that "value" is for'),
    value: z
      .union([z.string().max(2000), z.array(z.string().max(2000)).max(50)])
      .nullable()
      .describe('Empty says that the document has no such field. "party" takes a list'),
    picked: z
      .strictObject({ page: index.min(1), box: z.tuple([side, side, side, side]) })
      .partial()
      .describe('The value, or the last of a list, is quoted from the document, and is read as the document writes'),
    part: index.describe('Which document of a packet'),
    item: index.describe('Which line item, from 0'),
    fieldsAccepted: z.boolean().describe('The doubtful fields are right as they are'),
  })
  .partial()
  .refine(
    ({ label, verdict, accepted, field, fieldsAccepted }) =>
      [label, verdict, accepted, field, fieldsAccepted].some((given) => given !== undefined),
    'give label, verdict, accepted, field or fieldsAccepted',
  )
  .refine(({ field, value }) => (field === undefined) === (value === undefined), 'give field and value together');

function userOf({ req }: Context, { userHeader }: Settings['web']): string | undefined {
  const name = userHeader && req.header(userHeader);
  // Node takes a header's bytes for Latin-1, and proxies send UTF-8.
  return name ? Buffer.from(name, 'latin1').toString().slice(0, LONGEST_NAME).toWellFormed() : undefined;
}

async function classesMeant(label: string, isNew: boolean, context: ModelContext): Promise<string[]> {
  try {
    return classesOf(await labelMeant(label, isNew, context));
  } catch (error) {
    throw error instanceof UnknownLabel ? new Problem(400, error.message, { code: 'unknown-label' }) : error;
  }
}

const filledOf = (value: string | string[]): string[] => [value].flat().flatMap((each) => each.trim() || []);

export function addCorrectionRoute(api: OpenAPIHono<Env>, services: Services): void {
  const { store, settings } = services;
  api.openapi(
    createRoute({
      method: 'post',
      path: '/documents/{id}/corrections',
      summary: "Store a person's word, which wins over every later result. Null takes it back",
      middleware: [bodyLimit({ maxSize: 16 * 1024 })] as const,
      request: { params: byId, body: { ...json(correction, 'What to correct'), required: true } },
      responses: {
        200: json(listedDocument, 'The document as it is now'),
        400: failure('It cannot be taken, as when the label is not known (code unknown-label)'),
        ...OTHERWISE,
      },
    }),
    async (c) => {
      const document = await currentDocument(store, c.req.valid('param').id);
      const { label, new: isNew = false, field: name, value, part, item, picked, ...rest } = c.req.valid('json');
      const context = { ...services, bucket: document.bucket };
      const classes = typeof label === 'string' ? await classesMeant(label, isNew, context) : label;
      const said = { ...rest, classes, by: userOf(c, settings.web) };
      const values = value === null || value === undefined ? null : filledOf(value);
      const stamp = await (name === undefined
        ? store.correct(document, said)
        : correctField(store, settings, document, { name, part, item, values, picked }, said));
      return c.json(await listedAfterCorrection(store, document, stamp), 200);
    },
  );
}
