import { createHash, randomBytes } from 'node:crypto';
import { countOf, countWhile, groupBy } from '../core/collections.ts';
import { Failure } from '../core/errors.ts';
import { contentOf, type DocumentProperties } from '../core/extraction.ts';
import type { Degradation } from '../core/issues.ts';
import { isRunning, type Block, type Page } from '../core/page-model.ts';
import { levelOf, type Entry, type EntrySet, type Posting, type Profile } from '../core/search-index.ts';
import { cutChunks, POLICY, type Chunk } from './chunks.ts';
import { dateInText } from './document-date.ts';
import { Embedder } from './embedder.ts';
import { partlyIndexed, withoutVectors } from './index-issues.ts';
import type { ModelOnDisk } from './models.ts';
import { stopWordsOf } from './stop-words.ts';
import { Digest } from './summary.ts';
import { fold, phraseOf, tokensOf, wordsOfFileName } from './terms.ts';
import { ESTIMATED_TOKENS } from './tokeniser.ts';
import { meanDirection, NO_VECTOR } from './vectors.ts';

export interface IndexRequest {
  pages: Page[];
  properties: DocumentProperties;
  fileName: string;
  /** Without a model, the entries have no vectors. */
  model: ModelOnDisk | undefined;
  maxChunks: number;
  /** Chunks that this model has embedded already. They are used if they are the ones that are cut now. */
  earlier?: Pick<Entry, 'text' | 'vector'>[];
}

export interface BuiltIndex {
  set: EntrySet;
  issues: Degradation[];
  /** A hash of the result, by which two runs that gave the same can be told. */
  digest: string;
}

/** `alsoFoundBy` counts as part of the text for keywords. */
type Draft = Omit<Entry, 'words' | 'termCount'> & { alsoFoundBy: string };

const SUMMARY_SENTENCES = { ofDocument: 3, ofSection: 2 };
const MOST_SUMMARIES = 200;
/** The title and the name count as much as this share of the text. */
const NAME_SHARE = 0.5;

export async function buildIndex(request: IndexRequest, progress: () => void): Promise<BuiltIndex> {
  const { pages, properties, fileName, model, maxChunks, earlier } = request;
  const issues: Degradation[] = [];
  const withoutModel = (error: unknown): undefined => {
    if (!(error instanceof Failure)) throw error;
    issues.push(withoutVectors(error));
  };
  const embedder = model && (await Embedder.of(model).catch(withoutModel));
  const chunks: Chunk[] = [];
  for (const chunk of cutChunks(pages, embedder?.tokeniser ?? ESTIMATED_TOKENS)) {
    progress();
    if (chunks.push(chunk) > maxChunks) break;
  }
  issues.push(...chunks.splice(maxChunks).map(({ firstPage }) => partlyIndexed(maxChunks, firstPage)));

  const isKnown =
    embedder && earlier?.length === chunks.length && chunks.every(({ text }, at) => text === earlier[at]!.text);
  const inputs = chunks.map(({ context, text }) => `${context} ${text}`);
  const vectors = isKnown ? earlier.map(({ vector }) => vector) : await embedder?.embed(inputs, progress);
  const name = wordsOfFileName(fileName);
  const running = runningTextOf(pages, chunks);
  const passages = chunks.map((chunk, at) => ({
    ...chunk,
    kind: 'chunk' as const,
    vector: vectors?.[at] ?? NO_VECTOR,
    alsoFoundBy: [at === 0 ? `${name} ${fileName}` : chunk.context, ...(running.get(chunk) ?? [])].join('\n'),
  }));

  const stopWords = await stopWordsOf(properties.language?.code);
  const profile = profileOf(request, chunks, stopWords);
  const [named = NO_VECTOR] = (await embedder?.embed([`${profile.title} ${name}`])) ?? [];
  const whole: Draft = {
    ...spanOf(passages),
    kind: 'profile',
    headings: [],
    text: profile.summary || profile.title,
    alsoFoundBy: [
      fileName,
      profile.title,
      ...profile.aliases,
      ...profile.topics,
      ...(running.get(chunks[0]) ?? []),
    ].join('\n'),
    vector: meanDirection([meanDirection(vectors ?? []), named.map((value) => NAME_SHARE * value)]),
  };
  const drafts = [...passages, whole, ...summariesOf(passages, stopWords, progress)];
  const digest = drafts.reduce(
    (hash, { text, boxes }) => hash.update(`${text}\0${JSON.stringify(boxes)}\0`),
    createHash('sha256'),
  );
  const identity = {
    id: randomBytes(8).readBigUInt64LE().toString(),
    model: embedder ? model.name : '',
    policy: POLICY,
  };
  return {
    set: { ...identity, profile, ...withPostings(drafts, progress) },
    issues,
    digest: digest.update(identity.model).digest('hex'),
  };
}

/**
 * Running headers and footers are in no chunk's text, but a letterhead may be the only place that names the sender.
 * So each counts for keywords once, with a chunk of the first page that has it.
 */
function runningTextOf(pages: readonly Page[], chunks: readonly Chunk[]): Map<Chunk | undefined, string[]> {
  const seen = new Set<string>();
  const found = pages.flatMap(({ number, blocks }) => {
    const chunk = chunks[countWhile(chunks, ({ lastPage }) => (lastPage ?? 0) < (number ?? 0))] ?? chunks.at(-1);
    return blocks.filter(isRunning).flatMap(({ text }) => {
      const withoutPageNumbers = text.replace(/(?<!\S)\d{1,3}(?!\S)/g, '');
      const isNew = !seen.has(withoutPageNumbers) && /[\p{L}\p{N}]/u.test(withoutPageNumbers);
      seen.add(withoutPageNumbers);
      return isNew ? [{ chunk, text }] : [];
    });
  });
  return new Map([...groupBy(found, ({ chunk }) => chunk)].map(([chunk, own]) => [chunk, own.map(({ text }) => text)]));
}

const blocksOf = (chunks: readonly Chunk[]): Block[] => [...new Set(chunks.flatMap(({ blocks }) => blocks))];

function profileOf(
  { pages, properties, fileName }: IndexRequest,
  chunks: Chunk[],
  stopWords: ReadonlySet<string>,
): Profile {
  const digest = new Digest(blocksOf(chunks), stopWords);
  const name = wordsOfFileName(fileName);
  const title = properties.title ?? name;
  const others = [name, chunks[0]?.headings[0] ?? ''].filter((alias) => alias && fold(alias) !== fold(title));
  const written = dateInText(contentOf(pages.slice(0, 1)));
  return {
    title,
    aliases: [...new Map(others.map((alias) => [fold(alias), alias])).values()],
    summary: digest.summary(SUMMARY_SENTENCES.ofDocument),
    topics: digest.topics(),
    date: written ?? properties.createdAt?.slice(0, 10) ?? '',
    dateSource: written ? 'text' : properties.createdAt ? 'properties' : 'file',
  };
}

/** The vector of a section or a table is the mean of its chunks', which costs no call of the model. */
function summariesOf(passages: (Chunk & Draft)[], stopWords: ReadonlySet<string>, progress: () => void): Draft[] {
  const parts = groupBy(passages, ({ section, table }) => `${section} ${table}`);
  const longest = new Set([...parts.values()].sort((a, b) => b.length - a.length).slice(0, MOST_SUMMARIES));
  return [...parts.values()]
    .filter((part) => longest.has(part))
    .map((part) => {
      progress();
      const { table, headings } = part[0]!;
      const digest = new Digest(blocksOf(part), stopWords);
      return {
        ...spanOf(part),
        kind: table === undefined ? 'section' : 'table',
        headings,
        text: table === undefined ? digest.summary(SUMMARY_SENTENCES.ofSection) : digest.opening(),
        alsoFoundBy: [...headings, ...digest.topics()].join('\n'),
        vector: meanDirection(part.map(({ vector }) => vector)),
      };
    });
}

function spanOf(chunks: Chunk[]): Pick<Entry, 'firstPage' | 'lastPage'> {
  return { firstPage: chunks[0]?.firstPage ?? null, lastPage: chunks.at(-1)?.lastPage ?? null };
}

function withPostings(drafts: Draft[], progress: () => void): Pick<EntrySet, 'entries' | 'postings'> {
  const postings = new Map<string, Posting>();
  const entries = drafts.map((draft, place): Entry => {
    const { kind, text, headings, firstPage, lastPage, boxes, vector, alsoFoundBy } = draft;
    progress();
    const level = levelOf(kind);
    const tokens = tokensOf(`${alsoFoundBy}\n${text}`);
    const terms = tokens.flatMap((token) => token.terms);
    for (const [term, count] of countOf(terms)) {
      const key = `${level} ${term}`;
      const posting = postings.get(key) ?? { level, term, places: [], counts: [], lengths: [] };
      posting.places.push(place);
      posting.counts.push(count);
      posting.lengths.push(terms.length);
      postings.set(key, posting);
    }
    return {
      kind,
      text,
      headings,
      firstPage,
      lastPage,
      boxes,
      vector,
      words: phraseOf(tokens),
      termCount: terms.length,
    };
  });
  return { entries, postings: [...postings.values()] };
}
