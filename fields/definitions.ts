// The user's own fields, from the file that DOCAI_FIELDS names.
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, UsageError } from '../core/errors.ts';
import { builtInType } from '../core/fields.ts';

const words = z.union([z.string().transform((one) => [one]), z.array(z.coerce.string()).max(100)]).default([]);

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source, 'u'));
  } catch {
    return false;
  }
}

const definition = z
  .strictObject({
    name: z
      .string()
      .regex(/^[a-z][a-z0-9_]{0,62}$/, 'a name has small letters, digits and "_", and starts with a letter')
      .refine((name) => !builtInType(name), 'this name is that of a built-in field'),
    type: z.enum(['text', 'identifier', 'number', 'date', 'duration']).default('text'),
    /** None means all documents. */
    classes: words,
    labels: words,
    pattern: z.string().refine(isPattern, 'this is no regular expression').optional(),
    description: z.string().max(1000).optional(),
  })
  .refine(
    ({ labels, pattern, description }) => labels.length > 0 || pattern || description,
    'give labels, a pattern or a description',
  );

const file = z.strictObject({
  fields: z
    .array(definition)
    .max(200)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'two fields have one name'),
});

export type Definition = z.output<typeof definition>;

export interface Definitions {
  fields: Definition[];
  digest: string;
}

export async function readDefinitions(path: string | undefined): Promise<Definitions> {
  if (!path) return { fields: [], digest: '' };
  let given: unknown;
  try {
    const [{ parse }, { decodeText }] = await Promise.all([import('yaml'), import('../formats/text/decode.ts')]);
    given = parse(decodeText(await readFile(path)).text);
  } catch (error) {
    throw new UsageError(`The fields in ${path} cannot be read: ${messageOf(error)}`);
  }
  const parsed = file.safeParse(Array.isArray(given) ? { fields: given } : given);
  if (!parsed.success) {
    const [{ path: place, message }] = parsed.error.issues as [z.core.$ZodIssue];
    throw new UsageError(`The fields in ${path} are wrong at ${place.join('.') || 'the top'}: ${message}.`);
  }
  const { fields } = parsed.data;
  return { fields, digest: createHash('sha256').update(JSON.stringify(fields)).digest('hex') };
}

export const appliesTo = ({ classes }: Definition, given: readonly string[]): boolean =>
  classes.length === 0 || classes.some((name) => given.includes(name));

/** Only a language model can find it. */
export const isOnlyDescribed = ({ labels, pattern }: Definition): boolean => labels.length === 0 && !pattern;
