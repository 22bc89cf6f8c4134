import type { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import { z } from 'zod';
import { LOCAL_BUCKET, STATUSES } from '../../core/document.ts';
import { FILE_TYPES } from '../../formats/index.ts';
import type { Settings } from '../../core/settings.ts';
import { searchOptions } from '../../search/options.ts';
import { piecesOf } from '../../search/passage.ts';
import { search } from '../../search/search.ts';
import type { Hit } from '../../core/search-results.ts';
import type { ListedDocument } from '../../store/browse.ts';
import type { Env, Services } from '../context.ts';
import { cursor, pageOfDocuments } from '../documents.ts';
import { overviewOf, type Count, type Overview } from '../overview.ts';
import { shownPath } from '../places.ts';
import { Empty, Layout, UploadButton } from './layout.tsx';
import { Badge, fileNameOf, filled, href, languageName, Time, words } from './parts.tsx';

const PER_PAGE = { documents: 50, hits: 25 };
const query = searchOptions.extend({ q: z.string().optional(), after: cursor.optional() });

export function addDocumentsPage(app: Hono<Env>, services: Services): void {
  const { store, census, settings } = services;
  app.get('/documents', async (c) => {
    const given = filled(c.req.query());
    const { q, mode, level, after, ...filter } = query.parse(given);
    const { mayWrite } = c.var;
    const overview = overviewOf(await census(), filter.bucket);
    const found =
      q && /[\p{L}\p{N}]/u.test(q) && (await search(q, { ...filter, mode, level, limit: PER_PAGE.hits }, services));
    const listed = !q && (await pageOfDocuments(store, { ...filter, after, limit: PER_PAGE.documents }));
    const isLive = listed && listed.documents.some(({ status }) => status === 'pending');
    return c.html(
      <Layout title={q ?? 'Documents'} section="/documents" mayWrite={mayWrite} isLive={isLive}>
        <h1>Documents</h1>
        <Filters given={given} overview={overview} />
        {found && found.warning && <p class="note">{found.warning}</p>}
        {found && found.hits.length > 0 ? (
          <Hits hits={found.hits} />
        ) : listed && listed.documents.length > 0 ? (
          <>
            <Listing documents={listed.documents} settings={settings} />
            <nav class="choices" aria-label="Pages">
              {after && <a href={href('/documents', { ...given, after: undefined })}>First page</a>}
              {listed.next && <a href={href('/documents', { ...given, after: listed.next })}>Next page</a>}
            </nav>
          </>
        ) : Object.keys(given).length > 0 ? (
          <Empty title="Nothing matches">
            <p>Try other words or fewer filters. Files that are still pending are not found yet.</p>
            <a href="/documents">Show all documents</a>
          </Empty>
        ) : (
          <Empty title="No documents yet">
            <p>Drop files anywhere on this page.</p>
            {mayWrite && <UploadButton />}
          </Empty>
        )}
      </Layout>,
    );
  });
}

type Choice = [value: string, name: string];

const Filters: FC<{ given: Record<string, string>; overview: Overview }> = ({ given, overview }) => {
  const named = (values: readonly string[], nameOf = words) => values.map((value): Choice => [value, nameOf(value)]);
  const seen = (counts: Count[]) => counts.flatMap(({ name }) => name || []);
  const selects: [name: string, label: string, choices: Choice[]][] = [
    ['bucket', 'Bucket', overview.buckets.length > 1 ? named(seen(overview.buckets), String) : []],
    ['status', 'Status', named(STATUSES)],
    ['cause', 'Cause', []],
    ['class', 'Class', named(seen(overview.classes))],
    ['type', 'Type', named(FILE_TYPES)],
    ['language', 'Language', named(seen(overview.languages), languageName)],
    [
      'signed',
      'Signature',
      [
        ['true', 'signed, or partly'],
        ['false', 'unsigned'],
      ],
    ],
  ];
  return (
    <form class="card filters" action="/documents" role="search">
      {given.parent && <input type="hidden" name="parent" value={given.parent} />}
      <div class="ask">
        <input
          type="search"
          name="q"
          value={given.q}
          maxlength={1000}
          aria-label="Search"
          aria-keyshortcuts="/"
          placeholder={'Search by meaning, word, code or "exact phrase"'}
        />
        <select name="level" aria-label="What to find">
          <option value="">Passages</option>
          <option value="document" selected={given.level === 'document'}>
            Documents
          </option>
        </select>
        <button class="primary">Search</button>
      </div>
      {selects.map(([name, label, known]) => {
        const chosen = given[name];
        // What the address asks for is shown, even if no document has it.
        const choices = chosen && !known.some(([value]) => value === chosen) ? [...known, ...named([chosen])] : known;
        return (
          choices.length > 0 && (
            <label>
              {label}
              <select name={name}>
                <option value="">any</option>
                {choices.map(([value, text]) => (
                  <option value={value} selected={value === chosen}>
                    {text}
                  </option>
                ))}
              </select>
            </label>
          )
        );
      })}
      <label>
        Dated from <input type="date" name="from" value={given.from} />
      </label>
      <label>
        Dated to <input type="date" name="to" value={given.to} />
      </label>
      <label>
        In folder <input name="prefix" value={given.prefix} />
      </label>
    </form>
  );
};

const Listing: FC<{ documents: ListedDocument[]; settings: Settings }> = ({ documents, settings }) => (
  <div class="card flush">
    <table class="listing">
      <thead>
        <tr>
          <th>File</th>
          <th>Status</th>
          <th class="wide">Class</th>
          <th class="wide">Signature</th>
          <th class="wide">Pages</th>
          <th class="wide">Modified</th>
        </tr>
      </thead>
      <tbody>
        {documents.map(({ id, bucket, file_path: path, title, status, classes, verdict, pages, uploaded_at }) => {
          const folder = shownPath({ bucket, path }, settings).slice(0, -fileNameOf(path).length);
          return (
            <tr>
              <td>
                <a href={`/documents/${id}`}>{fileNameOf(path)}</a>
                <small>
                  {[bucket === LOCAL_BUCKET ? folder : `${bucket}/${folder}`, title].filter(Boolean).join(' · ')}
                </small>
              </td>
              <td>
                <Badge value={status} />
              </td>
              <td class="wide">{words(classes.join(', '))}</td>
              <td class="wide">{words(verdict)}</td>
              <td class="wide">{pages}</td>
              <td class="wide">
                <Time iso={uploaded_at} />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  </div>
);

const Hits: FC<{ hits: Hit[] }> = ({ hits }) => (
  <ol class="card hits">
    {hits.map((hit) => (
      <li>
        <a href={href(`/documents/${hit.id}`, { page: hit.page })}>{fileNameOf(hit.file_path)}</a>
        <small>{[hit.page && `page ${hit.page}`, hit.headings.join(' › ')].filter(Boolean).join(' · ')}</small>
        <p>{piecesOf(hit).map(({ text, isMatch }) => (isMatch ? <mark>{text}</mark> : text))}</p>
      </li>
    ))}
  </ol>
);
