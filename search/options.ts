import { z } from 'zod';
import { STATUSES } from '../core/document.ts';
import { FILE_TYPES } from '../formats/index.ts';
import { FAILURE_CODES } from '../core/issues.ts';

export const SEARCH_MODES = ['hybrid', 'keyword', 'semantic'] as const;
const MOST_HITS = 200;
const LIMIT = `takes a whole number from 1 to ${MOST_HITS}`;
export const LAST_OFFSET = 100_000;
const OFFSET = `takes a whole number from 0 to ${LAST_OFFSET}`;
const EXTENSIONS: Record<string, string> = { JPG: 'JPEG', TIF: 'TIFF' };

const anyCase = <const Choices extends readonly string[]>(choices: Choices, spell: (text: string) => string) =>
  z.preprocess((text) => spell(String(text)), z.enum(choices, `takes one of ${choices.join(', ')}`));
const lower = (text: string): string => text.toLowerCase();
const day = z.iso.date('takes a date such as 2024-12-31');

/** As typed on a command line or in a URL. */
export const documentFilter = z.object({
  bucket: z.string().min(1, 'takes a name').optional(),
  prefix: z.string().optional(),
  parent: z.guid("takes a document's id").toLowerCase().optional(),
  class: z.string().optional(),
  type: anyCase(FILE_TYPES, (text) => {
    const name = text.toUpperCase().replace(/^\./, '');
    return EXTENSIONS[name] ?? name;
  }).optional(),
  language: z
    .string()
    .toLowerCase()
    .regex(/^[a-z]{2}$/, 'takes a code of two letters, such as en')
    .optional(),
  signed: z.stringbool('takes true or false').optional(),
  from: day.optional(),
  to: day.optional(),
  status: anyCase(STATUSES, lower).optional(),
  cause: anyCase(FAILURE_CODES, lower).optional(),
  review: z.stringbool('takes true or false').optional(),
});

export const searchOptions = documentFilter.extend({
  mode: anyCase(SEARCH_MODES, lower).default('hybrid'),
  level: anyCase(['passage', 'document'], lower).default('passage'),
  limit: z.coerce.number(LIMIT).int(LIMIT).min(1, LIMIT).max(MOST_HITS, LIMIT).default(10),
  offset: z.coerce.number(OFFSET).int(OFFSET).min(0, OFFSET).max(LAST_OFFSET, OFFSET).default(0),
});

export type SearchOptions = z.output<typeof searchOptions>;
