import type { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import { z } from 'zod';
import { addressOf } from '../../core/document.ts';
import { formatSize } from '../../core/sizes.ts';
import { labelsToChoose } from '../../pipeline/corrections.ts';
import { membersOf, versionsAt, type ListedVersion } from '../../store/browse.ts';
import { fieldsOf } from '../../store/fields.ts';
import { findVersion, type StoredDocument } from '../../store/reports.ts';
import type { Env, Services } from '../context.ts';
import { documentWithId } from '../documents.ts';
import { mayDelete, shownPath } from '../places.ts';
import { Issues, Signatures, Timeline } from './facts.tsx';
import { Fields } from './fields.tsx';
import { Layout } from './layout.tsx';
import { Members } from './members.tsx';
import { Action, Badge, fileNameOf, href, languageName, Time, words } from './parts.tsx';
import { ClassAnswers, ExtractionAnswers, SignatureAnswers } from './questions.tsx';
import { Reader, pageViewOf, Tables } from './reader.tsx';

export const pageNumber: z.ZodType<number> = z.coerce.number().int().min(1).catch(1);

const MEMBERS_LISTED = 30;

export function addDocumentPage(app: Hono<Env>, services: Services): void {
  const { store, settings } = services;
  app.get('/documents/:id', async (c) => {
    const key = await documentWithId(store, c.req.param('id'));
    const document = (await findVersion(store, key.id, { brief: true }))!;
    const { id, status, metadata, signature_metadata: signatures } = document;
    const mayChange = c.var.mayWrite && key.isCurrent;
    const [view, versions, members, labels] = await Promise.all([
      pageViewOf(store, document, pageNumber.parse(c.req.query('page'))),
      versionsAt(store, key),
      metadata.members ? membersOf(store, key, MEMBERS_LISTED) : [],
      mayChange ? labelsToChoose({ ...services, bucket: key.bucket }) : [],
    ]);
    const fields = (await fieldsOf(store, key)).filter(({ name, doubt }) => doubt || !name.startsWith('line_items.'));
    const linkTo = (page: number) => href(`/documents/${id}`, { page });
    const name = fileNameOf(key.path);
    const about = [
      addressOf({ ...key, path: shownPath(key, settings) }),
      document.file_type,
      formatSize(metadata.size),
      metadata.language && languageName(metadata.language.code),
      metadata.author,
    ];
    return c.html(
      <Layout
        title={name}
        section="/documents"
        mayWrite={c.var.mayWrite}
        isLive={key.isCurrent && status === 'pending'}
      >
        <div class="heading">
          <div>
            <h1>
              {metadata.title ?? name} <Badge value={key.isCurrent ? status : document.version_state} />
            </h1>
            <p class="quiet">{about.filter(Boolean).join(' · ')}</p>
            {key.origin && (
              <p>
                Inside <a href={`/documents/${key.origin.parent.id}`}>{fileNameOf(key.origin.parent.path)}</a>
              </p>
            )}
          </div>
          <div class="answers">
            {key.isCurrent && !key.origin?.refusal && (
              <a class="button" href={`/api/documents/${id}/original`}>
                Download
              </a>
            )}
            {mayChange && status === 'failed' && (
              <Action url={`/api/documents/${id}/process`} kind="primary">
                Retry
              </Action>
            )}
            {mayChange && mayDelete(key, settings) && (
              <Action
                url={`/api/documents/${id}`}
                method="DELETE"
                kind="danger"
                ask={`Delete ${name}? The file itself is deleted.`}
                next="/documents"
              >
                Delete
              </Action>
            )}
          </div>
        </div>
        {metadata.issues.length > 0 && (
          <section class="note" aria-label="Issues">
            <Issues issues={metadata.issues} linkTo={linkTo} />
            {mayChange && status === 'degraded' && <ExtractionAnswers document={document} />}
          </section>
        )}
        <div class="with-side">
          <div class="stack">
            {members.length > 0 && <Members parent={document} members={members} />}
            <Reader view={view} linkTo={linkTo} />
            <Tables view={view} />
          </div>
          <div class="stack">
            <section class="card">
              <h2>Class</h2>
              <ClassFacts document={document} />
              {mayChange && (
                <details>
                  <summary>Correct the class</summary>
                  <ClassAnswers document={document} labels={labels} />
                </details>
              )}
            </section>
            {fields.length > 0 && (
              <section class="card">
                <h2>Fields</h2>
                <Fields id={id} fields={fields} linkTo={linkTo} mayChange={mayChange} />
              </section>
            )}
            <section class="card">
              <h2>Signatures</h2>
              <p>
                <Badge value={signatures.verdict} />{' '}
                {signatures.correction && <span class="quiet">set by a person</span>}
              </p>
              <Signatures report={signatures} linkTo={linkTo} />
              {mayChange && (
                <details>
                  <summary>Correct the verdict</summary>
                  <SignatureAnswers document={document} />
                </details>
              )}
            </section>
            <section class="card">
              <h2>Steps</h2>
              <Timeline steps={metadata.steps} />
            </section>
            {versions.length > 1 && <Versions versions={versions} />}
          </div>
        </div>
      </Layout>,
    );
  });
}

const ClassFacts: FC<{ document: StoredDocument }> = ({ document: { classes, score, metadata } }) => {
  const { correction, words: telling } = metadata.classification ?? {};
  return (
    <p>
      <strong>{words(classes.join(', ')) || 'No class'}</strong>{' '}
      <span class="quiet">
        {correction ? 'set by a person' : classes.length > 0 && `${Math.round(100 * score)}% sure`}
      </span>
      {!correction && telling && <small>{`Because of: ${telling.slice(0, 5).join(', ')}`}</small>}
    </p>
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
