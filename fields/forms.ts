// Each filled field or ticked box of a form, under its own label.
import { countOf } from '../core/collections.ts';
import { builtInType, type Field } from '../core/fields.ts';
import type { Box, Page, Word } from '../core/page-model.ts';
import { TICKED, UNLABELLED } from './exact/pdf-form.ts';
import { legibilityOf, placeOf, rowsOf, textOf, whole, type Stretch } from './page/sheet.ts';
import { isWording } from './page/surroundings.ts';

const LONGEST_LABEL = 10;
const BLANK = /^[\s_.…-]*$/;
const BOXES = /[☒☑☐]/;

const tidy = (label: string): string =>
  label
    .replace(/[\s:_.…]+$/, '')
    .replace(/\s+/g, ' ')
    .trim();

/** Labels that come several times are told apart by `item`, and none takes the name of a built-in field. */
function named(fields: readonly Field[]): Field[] {
  const uses = countOf(fields.map(({ name }) => name));
  const seen = new Map<string, number>();
  return fields.map((field) => {
    const item = seen.get(field.name) ?? 0;
    seen.set(field.name, item + 1);
    const name = builtInType(field.name) ? field.name[0]!.toUpperCase() + field.name.slice(1) : field.name;
    return { ...field, name, item: uses.get(field.name)! > 1 ? item : undefined };
  });
}

/** The words that run on from a box's side, up to a gap or the next box. */
function wordsBeside(words: readonly Word[], [x0, y0, x1, y1]: Box, side: 1 | -1): string {
  const level = words.filter(({ box }) => (box[1] + box[3]) / 2 > y0 && (box[1] + box[3]) / 2 < y1);
  const outwards = level
    .filter(({ box }) => (side > 0 ? box[0] >= x1 - 0.003 : box[2] <= x0 + 0.003))
    .sort((a, b) => side * (a.box[0] - b.box[0]));
  const run: Word[] = [];
  for (const word of outwards.slice(0, LONGEST_LABEL)) {
    const last = run.at(-1)?.box ?? [x0, y0, x1, y1];
    const gap = side > 0 ? word.box[0] - last[2] : last[0] - word.box[2];
    if (BOXES.test(word.text) || gap > (run.length > 0 ? 0.015 : side > 0 ? 0.04 : 0.25)) break;
    run.push(word);
  }
  return tidy((side > 0 ? run : run.reverse()).map(({ text }) => text).join(' '));
}

function printedLabel(
  { page, box, text }: Field,
  pages: readonly Page[],
  fields: readonly Field[],
): string | undefined {
  const isIn = ({ box: [x0, y0, x1, y1] }: Word, area: Box): boolean =>
    (x0 + x1) / 2 > area[0] && (x0 + x1) / 2 < area[2] && (y0 + y1) / 2 > area[1] && (y0 + y1) / 2 < area[3];
  const filled = fields.filter((field) => field.page === page && field.text !== TICKED);
  const near =
    pages.find(({ number }) => number === page)?.words.filter((word) => Math.abs(word.box[1] - box![1]) < 0.06) ?? [];
  const words = near.filter((word) => !filled.some((field) => isIn(word, field.box!)));
  const above: Box = [box![0] - 0.01, box![1] - 0.018, box![0] - 0.01, box![1]];
  const labels = [
    wordsBeside(words, box!, text === TICKED ? 1 : -1),
    text === TICKED ? wordsBeside(words, box!, -1) : wordsBeside(words, above, 1),
  ];
  return labels.find(isWording);
}

export function labelledForm(fields: readonly Field[], pages: readonly Page[]): Field[] {
  return named(
    fields.map((field) => ({
      ...field,
      name: field.name.startsWith(UNLABELLED)
        ? (printedLabel(field, pages, fields) ?? (field.name.slice(1) || 'Field'))
        : tidy(field.name),
    })),
  );
}

/** For a form that is only printed: what follows a label with a colon, and the words beside a ticked box. */
export function readPrintedForm(pages: readonly Page[]): Field[] {
  const fields: Field[] = [];
  const add = (label: string, value: string, stretch: Stretch, confidence: number): void => {
    const name = tidy(label);
    if (isWording(name) && name.split(' ').length <= LONGEST_LABEL && !BLANK.test(value))
      fields.push({
        name,
        value,
        ...placeOf([stretch]),
        confidence: confidence * (legibilityOf([stretch]) ?? 1),
        source: 'page',
      });
  };
  for (const { phrases } of rowsOf(pages))
    for (const [at, run] of phrases.entries()) {
      const next = phrases[at + 1];
      for (const { 1: label = '', index } of run.text.matchAll(/[☒☑] ?([^☒☑☐]*)/g))
        add(label || (next?.text.split(BOXES)[0] ?? ''), 'true', { run, start: index, end: index + 1 }, 0.9);
      const label = /^[^:]*\p{L}[^:]?:(?: |$)/u.exec(run.text)?.[0];
      if (!label || BOXES.test(run.text)) continue;
      const value =
        label.length < run.text.length ? { run, start: label.length, end: run.text.length } : next && whole(next);
      if (value && !/:(?: |$)|[☒☑☐]/.test(textOf(value)))
        add(label, textOf(value).replace(/_{2,}/g, ' ').trim(), value, 0.9);
    }
  return named(fields);
}
