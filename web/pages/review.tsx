import type { Hono } from 'hono';
import { z } from 'zod';
import type { Doubt } from '../../core/review.ts';
import { labelsToChoose } from '../../pipeline/corrections.ts';
import { fieldsOf, type ShownField } from '../../store/fields.ts';
import { findVersion, type StoredDocument } from '../../store/reports.ts';
import type { Env, Services } from '../context.ts';
import { cursor, cursorOf, pageOfDocuments } from '../documents.ts';
import { overviewOf } from '../overview.ts';
import { pageNumber } from './document.tsx';
import { Issues, Signatures } from './facts.tsx';
import { Fields } from './fields.tsx';
import { Empty, Layout } from './layout.tsx';
import { fileNameOf, filled, href, number } from './parts.tsx';
import { ClassAnswers, ExtractionAnswers, SignatureAnswers } from './questions.tsx';
import { Reader, pageViewOf } from './reader.tsx';

const query = z.object({ bucket: z.string().optional(), after: cursor.optional(), page: pageNumber.optional() });

const QUESTIONS: Record<Doubt, string> = {
  extraction: 'Some of this document was not read well. Will the text do?',
  class: 'What kind of document is this?',
  signature: 'Is this document signed?',
  fields: 'Are these values right?',
};

function pageInDoubt(
  { metadata, signature_metadata: found }: StoredDocument,
  doubt: Doubt,
  fields: ShownField[],
): number {
  const places = {
    extraction: metadata.issues,
    class: [],
    signature: [...(found.possible ?? []), ...found.handwritten, ...found.digital, ...(found.illegible ?? [])],
    fields,
  };
  return places[doubt].find(({ page }) => page)?.page ?? 1;
}

export function addReviewPage(app: Hono<Env>, services: Services): void {
  const { store, census } = services;
  app.get('/review', async (c) => {
    const given = filled(c.req.query());
    const { page, ...scope } = query.parse(given);
    const { mayWrite } = c.var;
    const { toReview } = overviewOf(await census(), scope.bucket);
    const [first] = (await pageOfDocuments(store, { ...scope, review: true, limit: 1 })).documents;
    const doubt = first?.doubts[0];
    if (!first || !doubt) {
      return c.html(
        <Layout title="Review" section="/review" mayWrite={mayWrite}>
          <h1>Review</h1>
          <Empty title={scope.after ? 'That was the last one' : 'Nothing to review'}>
            <p>Degraded texts, unsure classes, marginal signatures and doubtful fields wait here for a person.</p>
            {scope.after && toReview > 0 && (
              <a href={href('/review', { bucket: scope.bucket })}>Go back to those that you skipped</a>
            )}
          </Empty>
        </Layout>,
      );
    }

    const document = (await findVersion(store, first.id, { brief: true }))!;
    const fields =
      doubt === 'fields'
        ? (await fieldsOf(store, { ...first, path: first.file_path })).filter((field) => field.doubt)
        : [];
    const view = await pageViewOf(store, document, page ?? pageInDoubt(document, doubt, fields));
    const linkTo = (place: number) => href('/review', { ...given, page: place });
    const labels = doubt === 'class' ? await labelsToChoose({ ...services, bucket: first.bucket }) : [];
    const Answers = {
      extraction: ExtractionAnswers,
      class: ClassAnswers,
      signature: SignatureAnswers,
      fields: () => null,
    }[doubt];
    return c.html(
      <Layout title="Review" section="/review" mayWrite={mayWrite}>
        <div class="heading">
          <h1>
            Review <span class="quiet">{`${number(Math.max(toReview, 1))} waiting`}</span>
          </h1>
          <a
            class="button"
            href={href('/review', { bucket: scope.bucket, after: cursorOf(first) })}
            aria-keyshortcuts="j"
          >
            <kbd aria-hidden="true">j</kbd>Skip
          </a>
        </div>
        <section class="card question" data-next={href('/review', { ...given, page: undefined })}>
          <a href={`/documents/${first.id}`}>{fileNameOf(first.file_path)}</a>
          <h2>{QUESTIONS[doubt]}</h2>
          {doubt === 'extraction' && <Issues issues={document.metadata.issues} linkTo={linkTo} />}
          {doubt === 'signature' && <Signatures report={document.signature_metadata} linkTo={linkTo} />}
          {doubt === 'fields' && <Fields id={first.id} fields={fields} linkTo={linkTo} mayChange={mayWrite} />}
          {mayWrite ? (
            <Answers document={document} labels={labels} hasKeys />
          ) : (
            <p class="quiet">Your token may only read.</p>
          )}
        </section>
        <Reader view={view} linkTo={linkTo} />
      </Layout>,
    );
  });
}
