import type { FC } from 'hono/jsx';
import type { Said } from '../../core/review.ts';
import { standingOf, type DigitalSignature, type SignatureReport } from '../../core/signature-report.ts';
import { stateToShow } from '../../core/step-state.ts';
import type { StoredDocument, StoredMetadata } from '../../store/reports.ts';
import { Badge, percent, Time, words } from './parts.tsx';

type Linking = { linkTo: (place: number) => string };

export const Author: FC<{ did: string; said: Said }> = ({ did, said: { at, by } }) => (
  <small>
    {`${did} by ${by ?? 'a person'}, `}
    <Time iso={at} />
  </small>
);

/** The one that decides the status comes first. */
export const Issues: FC<Linking & { metadata: StoredMetadata }> = ({ metadata: { issues, reason }, linkTo }) => (
  <ul class="plain">
    {issues
      .toSorted((a, b) => Number(b.code === reason?.code) - Number(a.code === reason?.code))
      .map(({ code, message, page }) => (
        <li>
          <strong>{words(code)}</strong> {page && <a href={linkTo(page)}>{`page ${page}`}</a>} {message}
        </li>
      ))}
  </ul>
);

function integrityOf({ intact, coversWholeFile, laterChanges }: DigitalSignature): string {
  if (intact === null) return 'It cannot be verified.';
  if (!intact) return 'What it signed has been altered.';
  if (coversWholeFile) return 'The file has not changed since.';
  if (laterChanges === 'signatures') return 'Only further signatures were added afterwards.';
  if (laterChanges === 'fields') return 'Fields that it left open were filled in afterwards.';
  return laterChanges ? `The file's ${laterChanges} changed afterwards.` : 'It does not cover the whole file.';
}

/** Why a digital signature does not vouch for the file as it is now, if that is what the step has found. */
export function breakageOf({ verdict, correction, digital }: SignatureReport): string | undefined {
  if (!['review', 'invalid'].includes(correction?.found ?? verdict)) return undefined;
  const broken =
    digital.find(({ intact }) => intact === false) ??
    digital.find(
      ({ intact, coversWholeFile, laterChanges }) => intact && !coversWholeFile && laterChanges !== 'signatures',
    );
  if (!broken) return undefined;
  const { signer, intact, laterChanges, problem } = broken;
  const who = signer ?? 'an unknown signer';
  const what = !intact
    ? `The signature of ${who} is broken.`
    : laterChanges
      ? `The file was changed after ${who} signed it.`
      : `The signature of ${who} does not cover the whole file.`;
  return `${what} ${problem ?? integrityOf(broken)}`;
}

export const Signatures: FC<Linking & { report: SignatureReport }> = ({ report, linkTo }) => {
  const { digital, handwritten, possible = [], typed = [], illegible = [], emptyFields, blankLines = [] } = report;
  const marks = [
    ...typed.map(({ page, name }) => ({ page, text: name ? `Typed “${name}”` : 'Typed' })),
    ...illegible.map(({ page, reason }) => ({ page, text: `A page cannot be judged. ${reason}` })),
    ...handwritten.map(({ page, score }) => ({ page, text: `Handwritten, ${percent(score)} sure` })),
    ...possible.map(({ page, score }) => ({ page, text: `Possibly handwritten, ${percent(score)}` })),
    ...emptyFields.map(({ page, name }) => ({ page, text: `Empty field “${name}”` })),
    ...blankLines.map(({ page, caption }) => ({ page, text: `Blank line “${caption}”` })),
  ];
  return (
    <ul class="plain">
      {digital.map((signature) => (
        <li>
          <strong>{signature.signer ?? 'An unknown signer'}</strong>
          {signature.signer !== null && ` (${standingOf(signature)})`}
          {signature.kind !== 'approval' && ` (${signature.kind})`}{' '}
          {signature.signedAt && <Time iso={signature.signedAt} />}
          <small>
            {(signature.laterChanges && signature.problem) ||
              [integrityOf(signature), signature.problem].filter(Boolean).join(' ')}
          </small>
        </li>
      ))}
      {marks.map(({ page, text }) => (
        <li>
          {text} {page && <a href={linkTo(page)}>{`page ${page}`}</a>}
        </li>
      ))}
    </ul>
  );
};

/** In the order in which they started. Those that have not started come last. */
function stepsByStart(steps: StoredMetadata['steps']): string[] {
  const startOf = (name: string): number => Date.parse(steps[name]?.startedAt ?? '') || Number.MAX_SAFE_INTEGER;
  return Object.keys(steps).sort((a, b) => startOf(a) - startOf(b));
}

export const Timeline: FC<{ document: StoredDocument }> = ({
  document: {
    metadata: { steps },
    status,
    version_state,
  },
}) => (
  <ol class="rows">
    {stepsByStart(steps).flatMap((name) => {
      if (!steps[name]) return [];
      const { state, startedAt, finishedAt, attempts, workflow, lastError } = steps[name];
      const took =
        startedAt && finishedAt && `${((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000).toFixed(1)} s`;
      return (
        <li>
          <span>
            {words(name)}
            <small>
              {startedAt && <Time iso={startedAt} />}
              {[took, attempts > 1 && `${attempts} attempts`, workflow, lastError?.code].flatMap((fact) =>
                fact ? ` · ${fact}` : [],
              )}
            </small>
          </span>
          <Badge value={stateToShow(state, { status, version_state })} />
        </li>
      );
    })}
  </ol>
);
