// The fields beside a page. web/browser/fields.ts marks the chosen one, and saves what is typed or picked.
import type { FC } from 'hono/jsx';
import { builtInType } from '../../core/fields.ts';
import type { ShownField } from '../../store/fields.ts';
import { Author } from './facts.tsx';
import { fieldsIn, type FieldSheet, type PartSheet, type Slot } from './field-sheet.ts';
import { nameOfPart } from './pagers.tsx';
import { Action, percent } from './parts.tsx';

const UNITS: Record<string, string> = { Y: 'year', M: 'month', W: 'week', D: 'day' };
const SOURCES = { data: "From the file's own data.", model: 'Found by a language model.' };

function labelOf(name: string): string {
  const plain = (builtInType(name) ? name.replace(/^\w+\./, '') : name).replaceAll('_', ' ');
  return plain.replace(/^iban$|(?<= tax )id$|^\p{Ll}/gu, (letters) => letters.toUpperCase());
}

/** In a form that is read back as the same value. */
function shownValue({ name, value }: ShownField): string {
  const [, count, unit] = (builtInType(name) === 'duration' && /^P(\d{1,3})([YMWD])$/.exec(value)) || [];
  return unit ? `${count} ${UNITS[unit]}${count === '1' ? '' : 's'}` : value;
}

function noteOn({ field, isRemoved }: Slot): string {
  if (!field) return isRemoved ? 'Removed by a person.' : 'Nothing was found.';
  const { source, text, value, confidence, doubt, reviewed_by: by } = field;
  if (source === 'person') return `Set by ${by || 'a person'}.`;
  const origin = source === 'page' ? `${percent(confidence)} sure.` : SOURCES[source];
  return [doubt, text && text !== value && `Printed as “${text}”.`, origin, by && `Accepted by ${by}.`]
    .filter(Boolean)
    .join(' ');
}

interface Mode {
  mayChange: boolean;
  /** The one that the key `f` goes to. */
  first?: ShownField;
}

const Value: FC<{ slot: Slot; mode: Mode }> = ({ slot, mode }) => {
  const { part, name, item, field, isRemoved } = slot;
  const isCorrected = isRemoved || field?.source === 'person';
  return (
    <input
      value={field && shownValue(field)}
      class={[field?.doubt && 'doubtful', isCorrected && 'corrected', builtInType(name) === 'number' && 'number']
        .filter(Boolean)
        .join(' ')}
      placeholder={
        isRemoved ? 'Removed' : item !== undefined && builtInType(name) === 'text' ? labelOf(name) : undefined
      }
      readonly={!mode.mayChange}
      autocomplete="off"
      dir="auto"
      aria-label={item === undefined ? labelOf(name) : `${labelOf(name)} of line ${item + 1}`}
      aria-description={noteOn(slot)}
      aria-keyshortcuts={field && field === mode.first ? 'f' : undefined}
      data-field={JSON.stringify({ field: name, part, item })}
      data-page={field?.page}
      data-box={field?.box.join()}
      data-text={field?.text}
    />
  );
};

const Singles: FC<{ slots: Slot[]; mode: Mode }> = ({ slots, mode }) => (
  <>
    {slots.map((slot) => (
      <label class="slot" tabindex={-1}>
        <span>{labelOf(slot.name)}</span>
        <Value slot={slot} mode={mode} />
      </label>
    ))}
  </>
);

/** A description or a period has a line to itself, above its item's figures. */
const Items: FC<{ items: Slot[][]; mode: Mode }> = ({ items, mode }) => {
  const isFigure = ({ name }: Slot) => builtInType(name) === 'number';
  return (
    <div class="items">
      <div class="item" aria-hidden="true">
        {items[0]!.filter(isFigure).map(({ name }) => (
          <span class="number">{labelOf(name)}</span>
        ))}
      </div>
      {items.map((slots) => (
        <div class="item">
          {slots.map((slot) => (
            <span class={isFigure(slot) ? undefined : 'whole'} tabindex={-1}>
              <Value slot={slot} mode={mode} />
            </span>
          ))}
        </div>
      ))}
    </div>
  );
};

const Doubts: FC<{ part: PartSheet }> = ({ part: { fields, wrongSum } }) => {
  const isCorrected = fields.some(({ source }) => source === 'person');
  const doubtful = fields.filter(({ doubt }) => doubt && doubt !== wrongSum);
  const doubts = [...new Set(doubtful.map(({ doubt }) => doubt))].map((doubt) => {
    const names = new Set(doubtful.flatMap((field) => (field.doubt === doubt ? [labelOf(field.name)] : [])));
    // A doubt quotes the figures that were read, and some of them may have been corrected since.
    return {
      names: [...names].join(', '),
      doubt: isCorrected && /\d/.test(doubt) ? `${doubt} That was before the correction.` : doubt,
    };
  });
  return (
    <ul class="plain note">
      {wrongSum && <li>{wrongSum}</li>}
      {doubts.map(({ names, doubt }) => (
        <li>
          <strong>{`${names}: `}</strong>
          {doubt}
        </li>
      ))}
    </ul>
  );
};

const Part: FC<{ part: PartSheet; mode: Mode }> = ({ part, mode }) => {
  const { singles, items, missing, newItem, lastPage } = part;
  return (
    <>
      {lastPage < Infinity && <h3>{nameOfPart(part)}</h3>}
      <Doubts part={part} />
      {singles.length + items.length === 0 && <p class="quiet">None were found.</p>}
      <Singles slots={singles} mode={mode} />
      {items.length > 0 && <Items items={items} mode={mode} />}
      {mode.mayChange && missing.length + newItem.length > 0 && (
        <details>
          <summary>Add a field</summary>
          <Singles slots={missing} mode={mode} />
          {newItem.length > 0 && <Items items={[newItem]} mode={mode} />}
        </details>
      )}
    </>
  );
};

interface Props {
  id: string;
  sheet: FieldSheet;
  mayChange: boolean;
  isInQueue?: boolean;
}

export const Fields: FC<Props> = ({ id, sheet, mayChange, isInQueue }) => {
  const url = `/api/documents/${id}/corrections`;
  const slots = sheet.parts.flatMap(({ singles, items }) => [...singles, ...items.flat()]);
  const first = (slots.find(({ field }) => field?.doubt) ?? slots[0])?.field;
  const isAsked = isInQueue || fieldsIn(sheet).some(({ doubt }) => doubt);
  return (
    <form id="fields" class="fields" data-corrections={url}>
      {sheet.parts.map((part) => (
        <Part part={part} mode={{ mayChange, first }} />
      ))}
      {sheet.accepted && !isInQueue && (
        <div class="answers">
          <Author did="Accepted" said={sheet.accepted} />
          {mayChange && (
            <Action url={url} body={{ fieldsAccepted: false }}>
              Take back
            </Action>
          )}
        </div>
      )}
      <footer>
        <p class="error" role="alert" />
        <output />
        {mayChange && (
          <>
            <small>Type the value, or pick its words in the document. Empty it if there is none.</small>
            <div class="answers">
              <button class="primary" name="save">
                Save
              </button>
              <button type="reset">Cancel</button>
              <button name="clear">Take back</button>
              {isAsked && (
                <Action url={url} body={{ fieldsAccepted: true }} shortcut={isInQueue ? 'a' : undefined} submits>
                  These values are right
                </Action>
              )}
            </div>
          </>
        )}
      </footer>
    </form>
  );
};
