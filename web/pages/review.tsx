import type { Hono } from 'hono';
import type { FC } from 'hono/jsx';
import type { Doubt } from '../../core/review.ts';
import { labelsToChoose } from '../../pipeline/corrections.ts';
import type { ShownField } from '../../store/fields.ts';
import type { StoredDocument } from '../../store/reports.ts';
import type { Env, Services } from '../context.ts';
import { cursorOf } from '../documents.ts';
import { overviewOf } from '../overview.ts';
import { breakageOf, Issues, Signatures } from './facts.tsx';
import { fieldSheetOf, fieldsIn, shownOn } from './field-sheet.ts';
import { Fields } from './fields.tsx';
import { Empty, Layout } from './layout.tsx';
import { pageViewOf, viewQuery } from './page-view.ts';
import { Action, fileNameOf, filled, href, number } from './parts.tsx';
import { ClassAnswers, correctionsOf, ExtractionAnswers, SignatureAnswers } from './questions.tsx';
import { Reader } from './reader.tsx';
import { lastAnswer, nextQuestion, queueQuery, spelled, type Answer } from './review-queue.ts';

const QUESTIONS: Record<Doubt, string> = {
  extraction: 'Some of this document was not read well. Will the text do?',
  class: 'What kind of document is this?',
  signature: 'Is this document signed?',
  fields: 'Are these values right?',
};

const UNDOING: Record<Doubt, object> = {
  extraction: { accepted: false },
  class: { label: null },
  signature: { verdict: null },
  fields: { fieldsAccepted: false },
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
    fields: fields.filter((field) => field.doubt),
  };
  return places[doubt].find(({ page }) => page)?.page ?? 1;
}

export function addReviewPage(app: Hono<Env>, services: Services): void {
  const { store, census } = services;
  app.get('/review', async (c) => {
    const given = filled(c.req.query());
    const queue = queueQuery.parse(given);
    const { mayWrite } = c.var;
    const [asked, answer, groups] = await Promise.all([nextQuestion(store, queue), lastAnswer(store, queue), census()]);
    const { toReview } = overviewOf(groups, queue.bucket);
    const kept = { bucket: given.bucket, after: given.after, answered: given.answered };
    const undo = answer && mayWrite && (
      <Undo
        answer={answer}
        next={href('/review', { ...kept, at: spelled([answer]), answered: spelled(queue.answered.slice(1)) })}
      />
    );
    if (!asked) {
      return c.html(
        <Layout title="Review" section="/review" mayWrite={mayWrite}>
          <div class="heading">
            <h1>Review</h1>
            {undo}
          </div>
          <Empty title={queue.after ? 'That was the last one' : 'Nothing to review'}>
            <p>Degraded texts, unsure classes, marginal signatures and doubtful fields wait here for a person.</p>
            {queue.after && toReview > 0 && (
              <a href={href('/review', { ...kept, after: undefined })}>Go back to those that you skipped</a>
            )}
          </Empty>
        </Layout>,
      );
    }

    const { doubt, document } = asked;
    const question = { doubt, id: document.id };
    const allFields = doubt === 'fields' ? await fieldSheetOf(services, document) : { parts: [] };
    const query = { page: pageInDoubt(document, doubt, fieldsIn(allFields)), ...viewQuery.parse(given) };
    const view = await pageViewOf(store, document, query, {
      path: '/review',
      kept: { ...kept, at: spelled([question]) },
    });
    const sheet = shownOn(allFields, view.place);
    const labels = doubt === 'class' ? await labelsToChoose({ ...services, bucket: document.bucket }) : [];
    const breakage = doubt === 'signature' && breakageOf(document.signature_metadata);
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
          {undo}
        </div>
        <div class="with-side queue">
          <section
            class="card question"
            data-next={href('/review', { ...kept, answered: spelled([question, ...queue.answered]) })}
          >
            <div class="heading">
              <a href={`/documents/${document.id}`}>{fileNameOf(document.file_path)}</a>
              <a class="button" href={href('/review', { ...kept, after: cursorOf(document) })} aria-keyshortcuts="j">
                <kbd aria-hidden="true">j</kbd>Skip
              </a>
            </div>
            <h2>{QUESTIONS[doubt]}</h2>
            {breakage && <p class="note grave">{breakage}</p>}
            {doubt === 'extraction' && <Issues metadata={document.metadata} linkTo={view.linkTo} />}
            {doubt === 'signature' && <Signatures report={document.signature_metadata} linkTo={view.linkTo} />}
            {doubt === 'fields' && <Fields id={document.id} sheet={sheet} mayChange={mayWrite} isInQueue />}
            {mayWrite ? (
              <Answers document={document} labels={labels} isInQueue />
            ) : (
              <p class="quiet">Your token may only read.</p>
            )}
          </section>
          <Reader view={view} fields={fieldsIn(sheet)} />
        </div>
      </Layout>,
    );
  });
}

const Undo: FC<{ answer: Answer; next: string }> = ({ answer: { document, doubt, wording }, next }) => (
  <p class="answered" role="status">
    <span>
      <a href={`/documents/${document.id}`}>{fileNameOf(document.file_path)}</a>
      {`: ${wording}`}
    </span>
    <Action url={correctionsOf(document)} body={UNDOING[doubt]} shortcut="z" next={next}>
      Undo
    </Action>
  </p>
);
