// A PDF with an attached invoice shows the same values twice. The attachment's count, and the page gives their boxes.
import { groupBy } from '../../core/collections.ts';
import { builtInType, SURE_ENOUGH, type Field } from '../../core/fields.ts';
import { mentionsOf } from '../page/mentions.ts';
import { placeOf } from '../page/sheet.ts';
import { sameValueKey } from '../ranker.ts';
import type { Printed } from '../trade/printed.ts';

/** A difference in one of these changes what is paid, or to whom. */
const COMPARED = ['invoice_number', 'date', 'due_date', 'currency', 'subtotal', 'tax', 'total', 'iban'];

/** A credit note's page may show with a minus what its data gives without one. */
const keyOf = (value: string): string => sameValueKey(value.replace(/^-/, ''));

export function besidePage(exact: readonly Field[], onPage: readonly Field[], printed: Printed): Field[] {
  const shown = new Map(onPage.map((field) => [`${field.item}/${field.name}`, field]));
  const mentions = groupBy(
    (['date', 'number', 'identifier'] as const).flatMap((type) => mentionsOf(printed, type)),
    ({ value }) => keyOf(value),
  );
  return exact.map((field) => {
    const read = shown.get(`${field.item}/${field.name}`);
    if (read && keyOf(read.value) === keyOf(field.value))
      return { ...field, text: read.text, page: read.page, box: read.box };
    const elsewhere = mentions.get(keyOf(field.value)) ?? [];
    // A total is believed even where the data's amount is printed too, since that may be as a line or a subtotal.
    const isContradicted = read && read.confidence >= SURE_ENOUGH && (elsewhere.length === 0 || field.name === 'total');
    if (isContradicted && COMPARED.includes(field.name))
      return { ...field, doubt: `The page shows ${read.value}, and the attached data says ${field.value}.` };
    const isOnly = elsewhere.length === 1 && field.item === undefined && builtInType(field.name) !== 'text';
    return isOnly ? { ...field, ...placeOf(elsewhere) } : field;
  });
}
