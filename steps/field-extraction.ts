import type { ExactData, FoundFields } from '../core/fields.ts';
import type { Degradation } from '../core/issues.ts';
import type { ExactRequest } from '../fields/exact/read-exact.ts';
import type { FieldsRequest } from '../fields/extract-fields.ts';
import type { Knowledge } from '../fields/knowledge.ts';
import { mayHoldExactData, partsOf } from '../fields/parts.ts';
import { unpackPages, type PackedPages } from '../store/packed-pages.ts';
import { fieldResult } from '../store/results/field-result.ts';
import { resultToCopy } from '../store/results/read-results.ts';
import { CLASSES } from './classes/view.ts';
import type { Step, StepContext, StepInput } from './step.ts';
import { PAGE_MODEL } from './text/views.ts';

const name = 'field-extraction';

type Request = Omit<FieldsRequest, 'pages'> & PackedPages & { file?: ExactRequest };
type Answer = FoundFields & { issues: Degradation[] };

async function knowledgeOf({ store, settings, document }: StepContext): Promise<Knowledge> {
  return (await import('../fields/knowledge.ts')).knowledgeFor(store, settings, document.bucket);
}

/** The exact data that an earlier run has read from the file, unless its reader or the text has changed since. */
async function keptExact({ store, document }: StepInput<Request, Answer>): Promise<ExactData | undefined> {
  const { EXACT_VERSION } = await import('../fields/knowledge.ts');
  const { [name]: earlier, 'text-extraction': text } = document.outcomes;
  if (!earlier?.version.startsWith(`${EXACT_VERSION}/`) || earlier.stamp < text!.stamp) return undefined;
  return (await resultToCopy(store, document, name, fieldResult))?.result.exact;
}

export const fieldExtraction: Step<FoundFields, Request, Answer> = {
  name,
  needs: ['text-extraction'],
  after: ['classification'],
  reads: [PAGE_MODEL, CLASSES],
  // Only XML, and PDFs with a form or attachments, are fetched.
  services: ['s3'],
  storage: fieldResult,
  correction: 'fields',
  version: async (context) => (await knowledgeOf(context)).version,

  async inParser({ file, ...request }, { progress }) {
    const { extractFields } = await import('../fields/extract-fields.ts');
    const exact = file
      ? await (await import('../fields/exact/read-exact.ts')).readExact(file, progress)
      : request.exact;
    return { ...extractFields({ ...request, exact, pages: unpackPages(request) }, progress), exact };
  },

  async run(input) {
    const { fileName, settings } = input;
    const { definitions, lessons, version } = await knowledgeOf(input);
    const { fileType, properties, pages, slices } = await input.read(PAGE_MODEL);
    const isClassified = input.document.outcomes[CLASSES.step]?.state === 'Succeeded';
    const parts = partsOf(isClassified ? await input.read(CLASSES) : undefined);
    const { llm } = settings.fields;
    const unanswered = llm
      ? await (await import('../fields/language-model.ts')).addQuotes(llm, parts, pages, definitions)
      : [];
    const mayHaveData = mayHoldExactData(fileType, properties);
    const exact = mayHaveData ? await keptExact(input) : undefined;
    const file =
      mayHaveData && !exact
        ? { bytes: await input.bytes(), fileName, fileType, properties, settings: settings.extraction }
        : undefined;
    const { issues, ...result } = await input.inParser({ pages, slices, parts, definitions, lessons, exact, file });
    const essence = result.fields.map(({ part, name, item, value }) => JSON.stringify([part, name, item, value]));
    return { result, issues: [...issues, ...unanswered], essence, version };
  },
};
