import type { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import { addressOf } from '../../core/document.ts';
import type { Settings } from '../../core/settings.ts';
import { formatSize } from '../../core/sizes.ts';
import { labelsToChoose } from '../../pipeline/corrections.ts';
import { membersOf, versionsAt, type ListedVersion } from '../../store/browse.ts';
import { siblingsOf } from '../../store/reading.ts';
import { findVersion, type StoredDocument } from '../../store/reports.ts';
import type { DocumentState } from '../../store/states.ts';
import type { Env, Services } from '../context.ts';
import { documentWithId } from '../documents.ts';
import { mayDelete, shownPath } from '../places.ts';
import { Author, breakageOf, Issues, Signatures, Timeline } from './facts.tsx';
import { fieldSheetOf, fieldsIn, shownOn } from './field-sheet.ts';
import { Fields } from './fields.tsx';
import { Layout } from './layout.tsx';
import { Inside, Members } from './members.tsx';
import { pageViewOf, viewQuery, type PageView } from './page-view.ts';
import { Action, Badge, fileNameOf, filled, languageName, percent, Time, words } from './parts.tsx';
import { ClassAnswers, ExtractionAnswers, SignatureAnswers } from './questions.tsx';
import { Reader } from './reader.tsx';

const MEMBERS_LISTED = 30;

export function addDocumentPage(app: Hono<Env>, services: Services): void {
  const { store, settings } = services;
  app.get('/documents/:id', async (c) => {
    const key = await documentWithId(store, c.req.param('id'));
    const { isCurrent, origin } = key;
    const document = (await findVersion(store, key.id, { brief: true }))!;
    const { id, status, metadata } = document;
    const mayChange = c.var.mayWrite && isCurrent;
    const [view, allFields, versions, members, siblings, labels] = await Promise.all([
      pageViewOf(store, document, viewQuery.parse(filled(c.req.query())), { path: `/documents/${id}` }),
      fieldSheetOf(services, document),
      versionsAt(store, key),
      metadata.members ? membersOf(store, key, MEMBERS_LISTED) : [],
      origin && isCurrent ? siblingsOf(store, key, origin.parent) : undefined,
      mayChange ? labelsToChoose({ ...services, bucket: key.bucket }) : [],
    ]);
    const sheet = shownOn(allFields, view.place);
    const hasPages = view.pages.length > 0;
    const isOnlyHolder = members.length > 0 && view.blocks.length === 0 && view.pages.length < 2;
    const inside = members.length > 0 && <Members parent={document} members={members} />;
    const isLive = isCurrent && [document, ...members].some((each) => each.status === 'pending');
    return c.html(
      <Layout title={fileNameOf(key.path)} section="/documents" mayWrite={c.var.mayWrite} isLive={isLive}>
        {origin && <Inside parent={origin.parent} siblings={siblings} />}
        <Heading document={document} state={key} settings={settings} mayChange={mayChange} />
        {c.req.query('original') === 'missing' && (
          <p class="note" role="status">
            The original cannot be fetched. It may have been moved, changed or deleted. What was read of it is still
            here.
          </p>
        )}
        <Breakage document={document} />
        {metadata.issues.length > 0 && (
          <section class="note" aria-label="Issues">
            <Issues metadata={metadata} linkTo={view.linkTo} />
            {mayChange && status === 'degraded' && <ExtractionAnswers document={document} />}
          </section>
        )}
        <div class="with-side">
          {isOnlyHolder ? inside : <Reader view={view} fields={fieldsIn(sheet)} />}
          <div class="stack">
            {!isOnlyHolder && inside}
            {hasPages && sheet.parts.length > 0 && (
              <section class="card">
                <h2>Fields</h2>
                <Fields id={id} sheet={sheet} mayChange={mayChange} />
              </section>
            )}
            {hasPages && !isOnlyHolder && <ClassCard document={document} labels={labels} mayChange={mayChange} />}
            <SignatureCard view={view} mayChange={mayChange} />
            <section class="card">
              <h2>Steps</h2>
              <Timeline document={document} />
            </section>
            {versions.length > 1 && <Versions versions={versions} />}
          </div>
        </div>
      </Layout>,
    );
  });
}

interface HeadingProps {
  document: StoredDocument;
  state: DocumentState;
  settings: Settings;
  mayChange: boolean;
}

const Heading: FC<HeadingProps> = ({ document, state, settings, mayChange }) => {
  const { id, status, classes, metadata, signature_metadata: signatures } = document;
  const name = fileNameOf(state.path);
  const about = [
    addressOf({ ...state, path: shownPath(state, settings) }),
    document.file_type,
    formatSize(metadata.size),
    metadata.language && languageName(metadata.language.code),
    metadata.author,
  ];
  return (
    <div class="heading">
      <div>
        <h1>{metadata.title ?? name}</h1>
        <p class="summary">
          <Badge value={state.isCurrent ? status : document.version_state} />
          {classes.length > 0 && <span class="badge">{words(classes.join(', '))}</span>}
          {signatures.verdict !== 'unchecked' && <Verdict document={document} />}
          <span class="quiet">{about.filter(Boolean).join(' · ')}</span>
        </p>
      </div>
      <div class="answers">
        {state.isCurrent && !state.origin?.refusal && (
          <a class="button" href={`/api/documents/${id}/original`}>
            Download
          </a>
        )}
        {mayChange && status === 'failed' && (
          <Action url={`/api/documents/${id}/process`} kind="primary">
            Retry
          </Action>
        )}
        {mayChange && mayDelete(state, settings) && (
          <Action
            url={`/api/documents/${id}`}
            method="DELETE"
            kind="danger"
            ask={`Delete ${name}? The file itself is deleted. Its text stays in the database until a purge.`}
            next="/documents"
          >
            Delete
          </Action>
        )}
      </div>
    </div>
  );
};

/** A broken signature does not turn green on a person's word. */
const Verdict: FC<{ document: StoredDocument }> = ({ document: { signature_metadata: report } }) =>
  report.correction && report.verdict !== 'invalid' && breakageOf(report) ? (
    <span class="badge review">{`${words(report.verdict)}, by overruling`}</span>
  ) : (
    <Badge value={report.verdict} />
  );

const Breakage: FC<{ document: StoredDocument }> = ({ document }) => {
  const breakage = breakageOf(document.signature_metadata);
  return breakage ? <p class="note grave">{breakage}</p> : null;
};

const ClassCard: FC<{ document: StoredDocument; labels: string[]; mayChange: boolean }> = ({
  document,
  labels,
  mayChange,
}) => {
  const { classes, score, metadata } = document;
  const { correction, words: telling } = metadata.classification ?? {};
  return (
    <section class="card">
      <h2>Class</h2>
      <p>
        <strong>{words(classes.join(', ')) || 'No class'}</strong>{' '}
        {!correction && classes.length > 0 && <span class="quiet">{`${percent(score)} sure`}</span>}
        {correction ? (
          <Author did="Set" said={correction} />
        ) : (
          telling && <small>{`Because of: ${telling.slice(0, 5).join(', ')}`}</small>
        )}
      </p>
      {mayChange && (
        <details>
          <summary>Correct the class</summary>
          <ClassAnswers document={document} labels={labels} />
        </details>
      )}
    </section>
  );
};

const SignatureCard: FC<{ view: PageView; mayChange: boolean }> = ({ view: { document, linkTo }, mayChange }) => {
  const report = document.signature_metadata;
  return (
    <section class="card">
      <div class="heading">
        <h2>Signatures</h2>
        <Verdict document={document} />
      </div>
      {report.correction && <Author did="Set" said={report.correction} />}
      <Signatures report={report} linkTo={linkTo} />
      {mayChange && (
        <details>
          <summary>Correct the verdict</summary>
          <SignatureAnswers document={document} />
        </details>
      )}
    </section>
  );
};

const Versions: FC<{ versions: ListedVersion[] }> = ({ versions }) => (
  <section class="card">
    <h2>Versions</h2>
    <ul class="rows">
      {versions.map(({ id, uploaded_at, version_state }) => (
        <li>
          <a href={`/documents/${id}`}>
            <Time iso={uploaded_at} />
          </a>
          <Badge value={version_state} />
        </li>
      ))}
    </ul>
  </section>
);
