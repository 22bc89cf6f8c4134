import { groupBy } from '../core/collections.ts';
import { addressOf, INSIDE } from '../core/document.ts';
import { standingOf, type DigitalSignature, type HandwrittenSignature } from '../core/signature-report.ts';
import { formatSize } from '../core/sizes.ts';
import { stateToShow } from '../core/step-state.ts';
import type { ListedDocument } from '../store/browse.ts';
import type { ShownField } from '../store/fields.ts';
import type { StoredDocument } from '../store/reports.ts';
import { alignColumns, counted, printable } from './terminal.ts';

const LONGEST_RESULT = 200;

/** The facts of one document, then its text. */
export function describeDocument(document: StoredDocument, members: ListedDocument[], fields: ShownField[]): string {
  const { metadata, signature_metadata: signatures } = document;
  const pages = metadata.pages === undefined ? [] : [counted(metadata.pages, 'page')];
  const facts: [label: string, lines: (string | undefined)[]][] = [
    ['File', [addressOf({ bucket: document.bucket, path: document.file_path })]],
    ['Id', [document.id]],
    ['Inside', [document.parent_id ?? undefined]],
    ['Holds', describeMembers(document, members)],
    [
      'Status',
      [document.version_state === 'current' ? document.status : `${document.status}, ${document.version_state}`],
    ],
    ['Issues', metadata.issues.map(({ code, message, page }) => `${code}${page ? ` (page ${page})` : ''}: ${message}`)],
    [
      'Type',
      [
        [
          document.file_type || 'unknown',
          formatSize(metadata.size),
          ...pages,
          counted(document.tables.length, 'table'),
        ].join(', '),
      ],
    ],
    ['Title', [metadata.title]],
    ['Author', [metadata.author]],
    ['Language', [metadata.language?.code]],
    ['Class', [describeClass(document)]],
    ['Fields', describeFields(fields)],
    [
      'Signature',
      [
        signatures.correction ? `${signatures.verdict} (set by a person)` : signatures.verdict,
        ...signatures.digital.map(describeSignature),
        ...(signatures.typed ?? []).map(({ name, page }) => `typed${name ? ` "${name}"` : ''} on page ${page}`),
        ...(signatures.illegible ?? []).map(({ page, reason }) => `page ${page} cannot be judged. ${reason}`),
        ...signatures.handwritten.map((found) => `handwritten ${describePlace(found)}`),
        ...(signatures.possible ?? []).map((found) => `possibly handwritten ${describePlace(found)}`),
        ...signatures.emptyFields.map(({ name }) => `empty field "${name}"`),
        ...(signatures.blankLines ?? []).map(({ caption, page }) => `blank line "${caption}" on page ${page}`),
      ],
    ],
    ['Results', Object.entries(metadata.results ?? {}).map(describeResult)],
    [
      'Steps',
      Object.entries(metadata.steps).map(
        ([step, { state, workflow }]) => `${step}: ${stateToShow(state, document)}${workflow ? ` in ${workflow}` : ''}`,
      ),
    ],
  ];
  const rows = facts.flatMap(([label, lines]) =>
    lines.filter((line) => line !== undefined).map((line, index) => [index === 0 ? label : '', printable(line)]),
  );
  return [...alignColumns(rows), '', document.content].join('\n').trimEnd();
}

function describeMembers({ file_path: path, metadata }: StoredDocument, members: ListedDocument[]): string[] {
  const lines = members.map(
    ({ id, file_path, status }) => `${id}  ${file_path.slice(path.length + INSIDE.length)} (${status})`,
  );
  const more = (metadata.members ?? 0) - members.length;
  return more > 0 ? [...lines, `${counted(more, 'file')} not listed here`] : lines;
}

/** A line for each field, and one for all the fields of a line item. */
function describeFields(fields: ShownField[]): string[] {
  const hasParts = new Set(fields.map(({ part }) => part)).size > 1;
  const headOf = ({ part, name, item }: ShownField): string =>
    `${hasParts ? `part ${part}, ` : ''}${item === null ? name : `${name.replace(/^(line_items|rent)\..*/, '$1')} ${item}`}`;
  return Array.from(groupBy(fields, headOf), ([head, some]) => {
    const values = some.map(({ name, value, source, doubt }) => {
      const column = /^(?:line_items|rent)\.(.+)/.exec(name)?.[1];
      const note = source === 'person' ? ' (set by a person)' : doubt && ` (to be reviewed: ${doubt})`;
      return `${column ? `${column} ` : ''}${value}${note}`;
    });
    return `${head}: ${values.join('; ')}`;
  });
}

function describeClass({ classes, score, metadata: { classification } }: StoredDocument): string {
  const name = classes.join(', ') || 'none';
  if (classification?.correction) return `${name} (set by a person)`;
  if (classes.length > 0) return `${name} (${score.toFixed(2)})`;
  const [nearest] = classification?.candidates ?? [];
  return nearest ? `none, to be reviewed. The nearest is ${nearest.label} (${nearest.score.toFixed(2)})` : name;
}

function describeResult([step, result]: [string, unknown]): string {
  const json = JSON.stringify(result);
  return `${step}: ${json.length > LONGEST_RESULT ? `${json.slice(0, LONGEST_RESULT)}... (--json has all of it)` : json}`;
}

function describePlace({ page, picture, score }: HandwrittenSignature): string {
  return `on page ${page}${picture ? `, in ${picture}` : ''} (${score.toFixed(2)})`;
}

function describeSignature(signature: DigitalSignature): string {
  const { kind, signer, signedAt, intact, coversWholeFile, problem } = signature;
  const who = signer === null ? 'an unknown signer' : `${signer} (${standingOf(signature)})`;
  const integrity = intact === null ? 'cannot be verified' : intact ? 'intact' : 'broken';
  const coverage = coversWholeFile ? '' : ', does not cover the whole file';
  return `${kind} by ${who}${signedAt ? ` at ${signedAt}` : ''}: ${integrity}${coverage}${problem ? `. ${problem}` : ''}`;
}
