// A lease's rent by period, from a schedule with a row for each period, or else from the sentence that sets it.
import type { Field } from '../../core/fields.ts';
import type { Page } from '../../core/page-model.ts';
import type { Prose } from '../page/prose.ts';
import { placeOf, rowsOf, textOf, whole, type Phrase, type Stretch } from '../page/sheet.ts';
import { surroundingsOf } from '../page/surroundings.ts';
import { decimalMarkOf, findNumbers } from '../values/numbers.ts';

const RENT = /\brent(?:al)?\b|miete|loyer|\brenta\b|alquiler|canone|\bhuur|\brenda\b/i;
const MONTHLY = /month|monat|mensu[ea]l|\bmois\b|\bmes\b|mensil|maand|mensal|\bmês/i;
const ANNUAL = /annu[aem]|year|jahr|jähr|anual|\bannuo|jaar/i;
const BY_AREA = /square|sq\.? ?f|\b[rp]sf\b|m²|\bm2\b/i;
const HEADER_ROWS = 3;

const nameOf = (wording: string): string | undefined =>
  BY_AREA.test(wording)
    ? undefined
    : MONTHLY.test(wording)
      ? 'rent.monthly'
      : ANNUAL.test(wording)
        ? 'rent.annual'
        : undefined;

function scheduled(pages: readonly Page[], mark: '.' | ','): Field[] {
  const rows = rowsOf(
    pages.filter(({ text, blocks }) => RENT.test(text) && blocks.some(({ kind }) => kind === 'table')),
  );
  const fields: Field[] = [];
  let item = 0;
  for (const row of rows) {
    const cells = row.phrases.flatMap((run) => {
      const [amount, ...others] = findNumbers(run.text, mark);
      const isMoney =
        amount && others.length === 0 && run.tokens.length <= 3 && (amount.decimals === 2 || /\p{Sc}/u.test(run.text));
      if (!isMoney) return [];
      const stretch: Stretch<Phrase> = { run, ...amount };
      const { above, depth } = surroundingsOf(rows, stretch);
      const heads = rows.slice(Math.max(0, row.index - depth - HEADER_ROWS), row.index - depth);
      const header = heads
        .flatMap(({ phrases }) => phrases)
        .filter((head) => head.x0 < run.x1 && head.x1 > run.x0 && head.tokens.length <= 6);
      const name = nameOf([above, ...header.map(({ text }) => text)].join(' '));
      return [{ stretch, amount, name: heads.some(({ text }) => RENT.test(text)) ? name : undefined }];
    });
    const period = row.phrases.slice(0, row.phrases.indexOf(cells[0]?.stretch.run as Phrase)).map(whole);
    const named = cells.filter(({ name }, at) => name && cells.findIndex((cell) => cell.name === name) === at);
    if (named.length === 0 || !period.some((stretch) => /\d/.test(textOf(stretch)))) continue;
    const [monthly, annual] = ['rent.monthly', 'rent.annual'].map(
      (name) => named.find((cell) => cell.name === name)?.amount.number,
    );
    const agree = monthly !== undefined && annual !== undefined ? Math.abs(12 * monthly - annual) < 1 : undefined;
    const shared = { item: item++, confidence: agree ? 0.98 : agree === false ? 0.6 : 0.88, source: 'page' } as const;
    const place = placeOf(period);
    fields.push(
      { name: 'rent.period', value: place.text, ...place, ...shared },
      ...named.map(({ name, amount, stretch }) => ({
        name: name!,
        value: amount.value,
        ...placeOf([stretch]),
        ...shared,
      })),
    );
  }
  return fields;
}

function stated(prose: Prose, mark: '.' | ','): Field[] {
  for (const { index } of prose.text.matchAll(new RegExp(RENT, 'gi'))) {
    const from = Math.max(0, index - 20);
    const [sentence = ''] = prose.text.slice(from, index + 200).split(/(?<=.{21})(?:\. \p{Lu}|\n)/su);
    const amount = findNumbers(sentence, mark).find(
      ({ start, end }) =>
        start > index - from && /\p{Sc}|EUR|USD|CHF|[Ee]uro/u.test(sentence.slice(Math.max(0, start - 5), end + 5)),
    );
    const name =
      amount && (nameOf(sentence.slice(amount.end, amount.end + 25)) ?? nameOf(sentence.slice(0, amount.start)));
    if (!name || BY_AREA.test(sentence.slice(amount.end, amount.end + 40))) continue;
    return [
      {
        name,
        item: 0,
        value: amount.value,
        ...placeOf(prose.stretches(from + amount.start, from + amount.end)),
        confidence: 0.75,
        source: 'page',
      },
    ];
  }
  return [];
}

export function rentOf(pages: readonly Page[], prose: Prose): Field[] {
  const mark = decimalMarkOf(prose.text);
  const schedule = scheduled(pages, mark);
  return schedule.length > 0 ? schedule : stated(prose, mark);
}
