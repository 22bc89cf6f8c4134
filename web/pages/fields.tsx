import type { FC } from 'hono/jsx';
import type { ShownField } from '../../store/fields.ts';
import { Action, words } from './parts.tsx';

interface Props {
  id: string;
  fields: ShownField[];
  linkTo: (page: number) => string;
  mayChange: boolean;
}

const labelOf = ({ name, item }: ShownField): string =>
  words(name.replace('.', ' ')) + (item === null ? '' : ` ${item + 1}`);

/** One of several parties cannot be set alone, since a correction replaces them all. */
const Answer: FC<{ url: string; field: ShownField }> = ({ url, field }) =>
  field.name === 'party' ? null : (
    <form class="answers" data-url={url}>
      <input type="hidden" name="field" value={field.name} />
      <input type="hidden" name="part" value={field.part} />
      {field.item !== null && <input type="hidden" name="item" value={field.item} />}
      <input name="value" value={field.value} autocomplete="off" aria-label={labelOf(field)} />
      <button>Set</button>
    </form>
  );

export const Fields: FC<Props> = ({ id, fields, linkTo, mayChange }) => {
  const url = `/api/documents/${id}/corrections`;
  return (
    <>
      <ul class="plain">
        {fields.map((field) => (
          <li>
            <span class="quiet">{labelOf(field)}</span>{' '}
            {field.page ? <a href={linkTo(field.page)}>{field.value}</a> : <strong>{field.value}</strong>}
            {field.source === 'person' && <small>Set by a person.</small>}
            {field.doubt && <small>{field.doubt}</small>}
            {field.doubt && mayChange && <Answer url={url} field={field} />}
          </li>
        ))}
      </ul>
      {mayChange && fields.some(({ doubt }) => doubt) && (
        <div class="answers">
          <Action url={url} body={{ fieldsAccepted: true }}>
            These values are right
          </Action>
        </div>
      )}
    </>
  );
};
