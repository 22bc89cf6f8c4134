// The half of text-extraction that runs in the main process. It sees to it that no page is read twice.
import pMap from 'p-map';
import { chunksOf } from '../../core/collections.ts';
import type { PageDraft } from '../../core/extraction.ts';
import type { StepInput } from '../step.ts';
import type { PartAnswer, PartOrder, ReadFile } from './read-part.ts';

/** Pages count from 1, so the draft with this number is free to list the pages that need OCR. */
const LIST_OF_SCANS = 0;
/** Each share opens the file again, and one more call joins them, which a shorter scan does not make up for. */
const FEWEST_PAGES_SHARED = 4;
/** Several small shares for each process keep all of them busy to the end, and let other files in between. */
const SHARES_PER_PARSER = 4;
const LARGEST_SHARE = 20;

/** Goes on from the stored drafts. Gives undefined if pages need OCR and that is not allowed yet. */
export async function readFile(input: StepInput<PartOrder, PartAnswer>): Promise<ReadFile | undefined> {
  const { settings, fileName, mayOcr } = input;
  const bytes = await input.bytes();
  const stored = await input.drafts.stored();
  const drafts = stored.filter(({ number }) => number !== LIST_OF_SCANS);
  let scans = stored.find(({ number }) => number === LIST_OF_SCANS)?.data as number[] | undefined;

  function keep(fresh: PageDraft[]): void {
    for (const draft of fresh) drafts.push(draft);
    input.drafts.save(fresh);
  }
  async function read(part: Pick<PartOrder, 'drafts' | 'only' | 'mayOcr'>): Promise<PartAnswer> {
    const order = { bytes, fileName, settings: settings.extraction, ...part };
    const answer = await input.inParser(order, { answer: (fresh) => Promise.resolve(keep(fresh as PageDraft[])) });
    if ('drafts' in answer) keep(answer.drafts);
    return answer;
  }

  const canShare = settings.jobs > 1;
  if (!scans && (!mayOcr || canShare)) {
    const answer = await read({ drafts, mayOcr: false });
    if ('extraction' in answer) return answer;
    scans = answer.awaitingOcr;
    if (!mayOcr) input.drafts.save([{ number: LIST_OF_SCANS, data: scans }]);
  }
  if (!mayOcr) return undefined;

  const done = new Set(drafts.map(({ number }) => number));
  const left = (scans ?? []).filter((number) => !done.has(number));
  if (canShare && left.length >= FEWEST_PAGES_SHARED)
    await inShares(left, settings.jobs, (only) => read({ drafts: [], only, mayOcr }));

  const answer = await read({ drafts, mayOcr });
  if ('extraction' in answer) return answer;
  throw new Error('The reader left pages out, although it was asked for all of them.');
}

/** After a failure no further share starts, but those under way end first, so that their pages are kept. */
async function inShares(pages: number[], parsers: number, read: (share: number[]) => Promise<unknown>): Promise<void> {
  const size = Math.min(Math.ceil(pages.length / (parsers * SHARES_PER_PARSER)), LARGEST_SHARE);
  const shares = chunksOf(pages, size);
  const errors: unknown[] = [];
  async function readUnlessFailed(share: number[]): Promise<void> {
    if (errors.length === 0) await read(share).catch((error: unknown) => errors.push(error));
  }
  await pMap(shares, readUnlessFailed, { concurrency: parsers });
  if (errors.length > 0) throw errors[0];
}
