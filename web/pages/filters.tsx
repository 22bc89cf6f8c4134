import type { FC } from 'hono/jsx';
import { STATUSES } from '../../core/document.ts';
import { FILE_TYPES } from '../../formats/index.ts';
import type { Group } from '../../store/census.ts';
import { languageName, words } from './parts.tsx';

type Choice = [value: string, name: string];

export const FILTER_LABELS = {
  bucket: 'Bucket',
  status: 'Status',
  cause: 'Cause',
  class: 'Class',
  type: 'Type',
  language: 'Language',
  signed: 'Signature',
  review: 'To review',
  parent: 'Inside',
  mode: 'Search by',
  from: 'Date from',
  to: 'Date to',
  prefix: 'Path starts with',
};

/** Without it, a browser takes years of up to six digits. */
const LAST_DAY = '9999-12-31';

const named = (values: readonly string[], nameOf = words): Choice[] => values.map((value) => [value, nameOf(value)]);
const among = (values: string[], nameOf = words): Choice[] =>
  named([...new Set(values)].filter(Boolean), nameOf).sort(([, a], [, b]) => a.localeCompare(b));

/** A filter without choices is shown only while the address has it. */
function choicesOf(all: Group[], given: Record<string, string>): Partial<Record<keyof typeof FILTER_LABELS, Choice[]>> {
  const groups = all.filter(({ bucket }) => bucket === (given.bucket ?? bucket));
  const buckets = among(
    all.map(({ bucket }) => bucket),
    String,
  );
  return {
    bucket: buckets.length > 1 ? buckets : [],
    status: named(STATUSES),
    cause: given.status === 'failed' ? among(groups.map(({ cause }) => cause)) : [],
    class: among(groups.flatMap(({ classes }) => classes)),
    type: among([...FILE_TYPES]),
    language: among(
      groups.map(({ language }) => language),
      languageName,
    ),
    signed: [
      ['true', 'signed, or partly'],
      ['false', 'unsigned'],
    ],
    review: [],
    parent: given.parent ? [[given.parent, 'one file']] : [],
    mode: [],
  };
}

/** `given` is what the address says. A browser must not fill the form from its own memory. */
export const Filters: FC<{ given: Record<string, string>; groups: Group[] }> = ({ given, groups }) => (
  <form class="card filters" action="/documents" role="search" autocomplete="off">
    <div class="ask">
      <input
        type="search"
        name="q"
        value={given.q}
        maxlength={1000}
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder={'Search by meaning, word, file name or "exact phrase"'}
      />
      <select name="level" aria-label="What to find">
        <option value="">Passages</option>
        <option value="document" selected={given.level === 'document'}>
          Documents
        </option>
      </select>
      <button class="primary">Search</button>
    </div>
    <div class="criteria">
      {Object.entries(choicesOf(groups, given)).map(([name, known]) => (
        <Select name={name as keyof typeof FILTER_LABELS} known={known} chosen={given[name]} />
      ))}
      {(['from', 'to'] as const).map((name) => (
        <label data-chosen={given[name] && ''}>
          {FILTER_LABELS[name]} <input type="date" name={name} value={given[name]} max={LAST_DAY} />
        </label>
      ))}
      <label class="path" data-chosen={given.prefix && ''}>
        {FILTER_LABELS.prefix} <input name="prefix" value={given.prefix} />
      </label>
    </div>
  </form>
);

const Select: FC<{ name: keyof typeof FILTER_LABELS; known: Choice[]; chosen?: string }> = ({
  name,
  known,
  chosen,
}) => {
  // What the address asks for is shown, even if no document has it.
  const choices = chosen && !known.some(([value]) => value === chosen) ? [...known, ...named([chosen])] : known;
  return choices.length === 0 ? null : (
    <label data-chosen={chosen && ''}>
      {FILTER_LABELS[name]}
      <select name={name}>
        <option value="">any</option>
        {choices.map(([value, text]) => (
          <option value={value} selected={value === chosen}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
};
