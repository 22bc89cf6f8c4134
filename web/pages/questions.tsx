// What a person is asked about a document, with a button for each answer.
import type { FC } from 'hono/jsx';
import { NO_CLASS } from '../../classifier/labels.ts';
import { PERSONS_VERDICTS } from '../../core/review.ts';
import type { StoredDocument } from '../../store/reports.ts';
import { Author, breakageOf } from './facts.tsx';
import { Action, percent, words } from './parts.tsx';

interface Props {
  document: StoredDocument;
  /** There the answers have keys, and the queue takes them back. */
  isInQueue?: boolean;
}

export const correctionsOf = ({ id }: StoredDocument): string => `/api/documents/${id}/corrections`;

export const ClassAnswers: FC<Props & { labels: string[] }> = ({ document, labels, isInQueue }) => {
  const { candidates = [], correction } = document.metadata.classification ?? {};
  const likely = candidates.filter(({ label }) => labels.includes(label)).slice(0, 3);
  const url = correctionsOf(document);
  return (
    <div class="answers">
      {likely.map(({ label, score }, at) => (
        <Action url={url} body={{ label }} shortcut={isInQueue ? String(at + 1) : undefined}>
          {words(label)} <span class="quiet">{percent(score)}</span>
        </Action>
      ))}
      <Action url={url} body={{ label: NO_CLASS }} shortcut={isInQueue ? 'n' : undefined}>
        No label fits
      </Action>
      <form data-url={url}>
        <input
          name="label"
          list="labels"
          required
          maxlength={80}
          autocomplete="off"
          aria-label="Another label"
          placeholder="Another label"
          aria-keyshortcuts={isInQueue ? 'l' : undefined}
        />
        <datalist id="labels">
          {labels.map((label) => (
            <option value={label} />
          ))}
        </datalist>
        <button>Set</button>
        <div class="note" role="alert" data-on="unknown-label" hidden>
          No label has this name. Check the spelling, or:
          <button data-body={JSON.stringify({ new: true })}>Make it a new label</button>
        </div>
      </form>
      {correction && !isInQueue && (
        <Action url={url} body={{ label: null }}>
          Take back
        </Action>
      )}
    </div>
  );
};

export const SignatureAnswers: FC<Props> = ({ document, isInQueue }) => {
  const breakage = breakageOf(document.signature_metadata);
  return (
    <div class="answers">
      {PERSONS_VERDICTS.map((verdict) => (
        <Action
          url={correctionsOf(document)}
          body={{ verdict }}
          shortcut={isInQueue ? verdict[0] : undefined}
          ask={breakage && verdict !== 'invalid' ? `${breakage}\n\nCall it ${words(verdict)} all the same?` : undefined}
        >
          {words(verdict)}
        </Action>
      ))}
      {document.signature_metadata.correction && !isInQueue && (
        <Action url={correctionsOf(document)} body={{ verdict: null }}>
          Take back
        </Action>
      )}
    </div>
  );
};

export const ExtractionAnswers: FC<Props> = ({ document, isInQueue }) => {
  const said = !isInQueue && document.metadata.accepted;
  return (
    <div class="answers">
      {said && <Author did="The text was accepted" said={said} />}
      <Action url={correctionsOf(document)} body={{ accepted: !said }} shortcut={isInQueue ? 'a' : undefined}>
        {said ? 'Take back' : 'Accept the text'}
      </Action>
    </div>
  );
};
