// The list of documents, and the search in them.
import type { Hono } from 'hono';
import type { Child, FC } from 'hono/jsx';
import { z } from 'zod';
import type { Hit } from '../../core/search-results.ts';
import type { Settings } from '../../core/settings.ts';
import { searchOptions } from '../../search/options.ts';
import { piecesOf } from '../../search/passage.ts';
import { search, type SearchResult } from '../../search/search.ts';
import type { ListedDocument } from '../../store/browse.ts';
import type { DocumentFilter } from '../../store/document-filter.ts';
import type { Env, Services } from '../context.ts';
import { cursor, locationOf } from '../documents.ts';
import { listingOf, type Listing } from '../listing.ts';
import { listedPath, scopeOfListedPath } from '../places.ts';
import { FILTER_LABELS, Filters } from './filters.tsx';
import { Empty, Layout, UploadButton } from './layout.tsx';
import { Badge, fileNameOf, filled, href, number, words } from './parts.tsx';

const HITS_PER_PAGE = 25;
const query = searchOptions.omit({ limit: true }).extend({
  q: z.string().max(1000, 'takes at most 1,000 characters').optional(),
  after: cursor.optional().catch(undefined),
  before: cursor.optional().catch(undefined),
});

interface Shown {
  /** The search and the filters as the address has them, without the page. */
  given: Record<string, string>;
  settings: Settings;
}

export function addDocumentsPage(app: Hono<Env>, services: Services): void {
  const { store, settings } = services;
  app.get('/documents', async (c) => {
    const address = filled(c.req.query());
    const given = filled({ ...address, after: '', before: '', offset: '' });
    const { mayWrite } = c.var;
    const survey = await services.survey();
    const page = (results: Child, isLive = false) => (
      <Layout title={given.q ?? 'Documents'} section="/documents" mayWrite={mayWrite} isLive={isLive}>
        <h1>Documents</h1>
        <Filters given={given} groups={survey.groups} />
        {results}
      </Layout>
    );
    const asked = query.safeParse(address);
    if (!asked.success) return c.html(page(<Misread issues={asked.error.issues} given={given} />), 400);

    const { q, mode, level, offset, after, before, ...typed } = asked.data;
    const buckets = survey.groups.map(({ bucket }) => bucket);
    const filter = { ...typed, ...scopeOfListedPath(typed, buckets, settings) };
    if (q) {
      const options = { ...filter, mode, level, offset, limit: HITS_PER_PAGE };
      const found = /[\p{L}\p{N}]/u.test(q) ? await search(q, options, services) : undefined;
      return c.html(
        page(
          <>
            {found?.warning && <p class="note">{found.warning}</p>}
            {found?.hits.length ? <Hits {...{ found, offset, given, settings }} /> : <NothingMatches />}
          </>,
        ),
      );
    }
    const listing = await listingOf(store, survey, filter, before ? { before } : { after });
    if (listing.documents.length > 0) {
      const isLive = listing.documents.some(({ status }) => status === 'pending');
      return c.html(page(<List {...{ listing, filter, given, settings }} />, isLive));
    }
    return c.html(
      page(
        buckets.length > 0 ? (
          <NothingMatches />
        ) : (
          <Empty title="No documents yet">
            {mayWrite && <p>Drop files or folders anywhere on this page.</p>}
            {mayWrite && <UploadButton />}
          </Empty>
        ),
      ),
    );
  });
}

const Misread: FC<Pick<Shown, 'given'> & { issues: z.core.$ZodIssue[] }> = ({ issues, given }) => {
  const labels: Record<string, string> = { ...FILTER_LABELS, q: 'Search' };
  const faults = issues.map(({ path, message }) => ({ name: String(path[0]), message }));
  const without = Object.fromEntries(faults.map(({ name }) => [name, undefined]));
  return (
    <Empty title="A filter cannot be read">
      {faults.map(({ name, message }) => (
        <p>{`“${labels[name] ?? name}” ${message}${given[name] ? `, not ${given[name].slice(0, 40)}` : ''}.`}</p>
      ))}
      <a href={href('/documents', { ...given, ...without })}>Go on without it</a>
    </Empty>
  );
};

const NothingMatches: FC = () => (
  <Empty title="Nothing matches">
    <p>Try other words or fewer filters. A file that is still pending is found by its name only.</p>
    <a href="/documents">Show all documents</a>
  </Empty>
);

/** Such as "51–100 of 230 documents". */
function rangeOf(shown: number, earlier: number | undefined, total: number | undefined, noun: string): string {
  if (total === undefined) return `${number(shown)} ${noun}s on this page`;
  const all = `${number(total)} ${noun}${total === 1 ? '' : 's'}`;
  if (earlier === undefined) return `${number(shown)} of about ${all}`;
  return shown === total ? all : `${number(earlier + 1)}–${number(earlier + shown)} of ${all}`;
}

type ResultsProps = { range: string; previous?: string; next?: string; tools?: Child; children: Child };

const Results: FC<ResultsProps> = ({ range, previous, next, tools, children }) => {
  const pager = (label: string) =>
    (previous ?? next) && (
      <nav class="answers" aria-label={label}>
        <a class="button" href={previous} rel="prev" role="link" aria-disabled={previous ? undefined : 'true'}>
          Previous
        </a>
        <a class="button" href={next} rel="next" role="link" aria-disabled={next ? undefined : 'true'}>
          Next
        </a>
      </nav>
    );
  return (
    <section class="card flush results" aria-label="Results">
      <header>
        <h2>{range}</h2>
        {tools}
        {pager('Pages')}
      </header>
      {children}
      {(previous ?? next) && <footer>{pager('Pages, below the results')}</footer>}
    </section>
  );
};

/** It leads to the same search in that folder. */
const Folder: FC<Shown & { of: { bucket: string; file_path: string } }> = ({ of, given, settings }) => {
  const folder = listedPath(locationOf(of), settings).replace(/[^/]*$/, '');
  return folder ? <a href={href('/documents', { ...given, prefix: folder })}>{folder}</a> : null;
};

const List: FC<Shown & { listing: Listing; filter: DocumentFilter }> = ({ listing, filter, ...shown }) => {
  const { documents, previous, next, total, earlier } = listing;
  const asTexts = Object.entries(filter).map(([name, value]): [string, string] => [name, String(value ?? '')]);
  return (
    <Results
      range={rangeOf(documents.length, earlier, total, 'document')}
      previous={previous ? href('/documents', { ...shown.given, before: previous }) : undefined}
      next={next ? href('/documents', { ...shown.given, after: next }) : undefined}
      tools={
        <a class="button" href={href('/api/documents.csv', Object.fromEntries(asTexts))}>
          Download CSV
        </a>
      }
    >
      <table class="listing">
        <thead>
          <tr>
            <th>File</th>
            <th>Status</th>
            <th class="wide">Class</th>
            <th class="wide">Signature</th>
            <th class="wide figure">Pages</th>
            <th class="wide" title="The date that the document gives itself, or else that of its file">
              Date
            </th>
          </tr>
        </thead>
        <tbody>
          {documents.map((document) => (
            <Row document={document} {...shown} />
          ))}
        </tbody>
      </table>
    </Results>
  );
};

const Row: FC<Shown & { document: ListedDocument }> = ({ document, ...shown }) => {
  const { id, file_path: path, title, status, cause, reason, classes, verdict, pages, date } = document;
  return (
    <tr>
      <td>
        <a href={`/documents/${id}`}>{fileNameOf(path)}</a>
        <small class="facts">
          <Folder of={document} {...shown} />
          {title && <span>{title}</span>}
          <span class="narrow">{date}</span>
        </small>
        {cause && status !== 'pending' && (
          <small class={status === 'degraded' ? undefined : 'error'}>{`${words(cause)}: ${reason}`}</small>
        )}
      </td>
      <td>
        <Badge value={status} />
      </td>
      <td class="wide">{words(classes.join(', '))}</td>
      <td class={['unsigned', 'unchecked'].includes(verdict) ? 'wide quiet' : 'wide'}>{words(verdict)}</td>
      <td class="wide figure">{pages}</td>
      <td class="wide">{date}</td>
    </tr>
  );
};

const Hits: FC<Shown & { found: SearchResult; offset: number }> = ({ found, offset, ...shown }) => {
  const { hits, total, next, noWordMatches } = found;
  const { given } = shown;
  const pageAt = (start: number) => href('/documents', { ...given, offset: start });
  return (
    <>
      {noWordMatches && <p class="note">No word matches. These are the nearest in meaning.</p>}
      <Results
        range={rangeOf(hits.length, offset, total, given.level === 'document' ? 'document' : 'passage')}
        previous={offset > 0 ? pageAt(Math.max(0, offset - HITS_PER_PAGE)) : undefined}
        next={next === null ? undefined : pageAt(next)}
      >
        <ol class="hits" start={offset + 1}>
          {hits.map((hit) => (
            <Found hit={hit} {...shown} />
          ))}
        </ol>
      </Results>
    </>
  );
};

const Found: FC<Shown & { hit: Hit }> = ({ hit, ...shown }) => {
  const { id, file_path: path, kind, page, place, headings, status, classes, date } = hit;
  const marked = piecesOf(hit).map(({ text, isMatch }) => (isMatch ? <mark>{text}</mark> : text));
  const isByName = kind === 'name';
  const facts = [words(classes.join(', ')), date, page && `page ${page}`, headings.join(' › ')];
  return (
    <li>
      <a href={href(`/documents/${id}`, isByName ? {} : { page, hit: String(place), q: shown.given.q })}>
        {isByName ? marked : fileNameOf(path)}
      </a>{' '}
      {status !== 'complete' && <Badge value={status} />}
      <small class="facts">
        <Folder of={hit} {...shown} />
        {facts.map((fact) => (fact ? <span>{fact}</span> : null))}
      </small>
      {!isByName && <p>{marked}</p>}
    </li>
  );
};
