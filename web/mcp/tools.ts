// What an agent may ask, and what it is told. Every list is paged or cut, so that no answer floods its context.
import { z } from 'zod';
import { STATUSES } from '../../core/document.ts';
import { UsageError } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import { FILE_TYPES } from '../../formats/index.ts';
import { documentFilter, LAST_OFFSET, SEARCH_MODES } from '../../search/options.ts';
import { search } from '../../search/search.ts';
import { coverageWarnings } from '../../search/warnings.ts';
import { listedAt } from '../../store/browse.ts';
import { fieldsOf } from '../../store/fields.ts';
import { textFrom } from '../../store/page-texts.ts';
import { findVersion } from '../../store/reports.ts';
import { indexCoverage } from '../../store/search/coverage.ts';
import type { Store } from '../../store/store.ts';
import { currentDocument, cursor, pageOfDocuments } from '../documents.ts';

export interface Tool<Input = never> {
  description: string;
  input: z.ZodType<Input>;
  answer(input: Input, context: { store: Store; settings: Settings }): Promise<Record<string, unknown>>;
}

const PAGE_CHARACTERS = 20_000;
const LONGEST_TEXT = 2000;
const LISTED = 20;

const tool = <Input>(declared: Tool<Input>): Tool<Input> => declared;

/** For what a file's author decides the length of, such as a title or a field. */
function shortened<Value>(value: Value): Value {
  const cut = (_: string, item: unknown): unknown =>
    typeof item === 'string' && item.length > LONGEST_TEXT ? `${item.slice(0, LONGEST_TEXT).toWellFormed()}…` : item;
  return JSON.parse(JSON.stringify(value, cut)) as Value;
}

const id = z.guid().describe("A document's id, from search or list_documents");
const limit = (usual: number, most: number) => z.int().min(1).max(most).default(usual);
const offset = z.int().min(0).max(LAST_OFFSET).default(0).describe('"next" of the answer before');
const page = z.int().min(1).max(1_000_000);
const { bucket, language, from, to } = documentFilter.shape;

const filters = {
  bucket: bucket.describe('Files on disk are in the bucket _local'),
  prefix: z
    .string()
    .optional()
    .describe('A file or folder, as file_path spells it. With * at its end, any start of a path'),
  class: z.string().optional().describe('Such as invoice, receipt, contract, letter or resume'),
  type: z.enum(FILE_TYPES).optional(),
  language: language.describe('Two letters, such as en'),
  signed: z.boolean().optional(),
  from: from.describe('Only documents dated this day or later'),
  to: to.describe('Only documents dated this day or earlier'),
};

export const TOOLS: Record<string, Tool<unknown>> = {
  search: tool({
    description:
      'Finds passages by their words and their meaning, the best first. read_pages gives what stands around one.',
    input: z.strictObject({
      query: z.string().trim().min(1).max(LONGEST_TEXT).describe('A phrase in double quotes must be there as it is'),
      mode: z.enum(SEARCH_MODES).default('hybrid'),
      level: z.enum(['passage', 'document']).default('passage').describe('With document, each document comes once'),
      ...filters,
      limit: limit(8, 20),
      offset,
    }),
    async answer({ query, ...options }, context) {
      const { hits, warning, ...paging } = await search(query, options, context);
      const { missing } = coverageWarnings(await indexCoverage(context.store, options.bucket), context.settings);
      const shown = hits.map(({ id, bucket, file_path, title, classes, date, page, last_page, headings, text }) => {
        return { id, bucket, file_path, title, classes, date, page, last_page, headings, text };
      });
      return { hits: shortened(shown), ...paging, warnings: [warning ?? [], missing].flat() };
    },
  }),

  list_documents: tool({
    description: 'Lists documents in the order of bucket and path, with their class, status and signature verdict.',
    input: z.strictObject({
      ...filters,
      status: z.enum(STATUSES).optional(),
      review: z.boolean().optional().describe('Whether it waits for a person to check it'),
      parent: z.guid().toLowerCase().optional().describe('The id of a mail or an archive, for the files inside it'),
      limit: limit(20, 50),
      after: cursor.optional().describe('"next" of the answer before'),
    }),
    async answer(query, { store }) {
      const { documents, next } = await pageOfDocuments(store, query);
      return { documents: shortened(documents), next };
    },
  }),

  get_document: tool({
    description:
      'Describes one document: what it is, what could not be read of it, and who has signed it. It has no text.',
    input: z.strictObject({ id }),
    async answer({ id }, { store }) {
      const document = await currentDocument(store, id);
      const listed = (await listedAt(store, [document])).find((each) => each.id === document.id);
      const { metadata, signature_metadata } = (await findVersion(store, id, { brief: true }))!;
      const { size, author, members, user, issues } = metadata;
      const { handwritten, digital, emptyFields } = signature_metadata;
      const first = <Item>(items: Item[]) => ({ count: items.length, first: items.slice(0, LISTED) });
      return shortened({
        ...{ ...listed, size, author, members, user, issues: first(issues) },
        signatures: { handwritten: first(handwritten), digital: first(digital), emptyFields: first(emptyFields) },
      });
    },
  }),

  read_pages: tool({
    description: `Gives a document's text as Markdown with its tables, by page, slide or sheet, up to ${PAGE_CHARACTERS} characters. To go on, pass the page and the offset of "next".`,
    input: z.strictObject({
      id,
      page: page.default(1).describe('The first page to read. A format without pages has only page 1'),
      offset: z
        .int()
        .min(0)
        .max(2 ** 31)
        .default(0)
        .describe('Characters of that page to pass over'),
      last_page: page.optional(),
    }),
    async answer({ id, last_page: lastPage, ...place }, { store }) {
      const document = await currentDocument(store, id);
      const text = await textFrom(store, document, place, { lastPage, characters: PAGE_CHARACTERS });
      if (text.pages.length > 0) return text;
      const { status, metadata } = (await findVersion(store, id, { brief: true }))!;
      if (document.fileType && status !== 'refused' && (place.page > 1 || lastPage))
        throw new UsageError(`There is no such page. The document has ${metadata.pages ?? 1}.`);
      throw new UsageError(`It has no text. Its status is ${status}. ${metadata.reason?.message ?? ''}`.trim());
    },
  }),

  get_fields: tool({
    description:
      "Gives the values that were found in a document, such as an invoice's total and line items or a contract's parties. A doubt says why a value should be checked against its page.",
    input: z.strictObject({ id, limit: limit(100, 200), offset }),
    async answer({ id, limit, offset }, { store }) {
      const all = await fieldsOf(store, await currentDocument(store, id));
      const fields = all.slice(offset, offset + limit).map(({ box, ...field }) => field);
      return {
        fields: shortened(fields),
        total: all.length,
        next: offset + limit < all.length ? offset + limit : null,
      };
    },
  }),
};
