// The fields of a file: exact data first, else what its pages show, and then what the user has defined or taught.
import { sum } from '../core/collections.ts';
import {
  builtInType,
  SURE_ENOUGH,
  type ExactData,
  type Field,
  type Lesson,
  type PartField,
  type PartKind,
  type TradeKind,
} from '../core/fields.ts';
import type { Degradation } from '../core/issues.ts';
import type { Page } from '../core/page-model.ts';
import { readContract, readsLikeContract } from './contract/read-contract.ts';
import { appliesTo, isOnlyDescribed, type Definition } from './definitions.ts';
import { besidePage } from './exact/beside-page.ts';
import { labelledForm, readPrintedForm } from './forms.ts';
import { withLessons } from './lessons.ts';
import { findOwnField, readQuotedField } from './own-fields.ts';
import { Prose } from './page/prose.ts';
import { kindOfClasses, pagesOf, type Part } from './parts.ts';
import { fieldOf, shippedModel } from './ranker.ts';
import { printedOn, type Printed } from './trade/printed.ts';
import { readTrade } from './trade/read-trade.ts';
import { adjustmentsOf, withSumsChecked } from './trade/sums.ts';
import { isTitledAsNoBill, titledKind } from './trade/title.ts';

export interface FieldsRequest {
  pages: readonly Page[];
  parts: readonly Part[];
  exact?: ExactData;
  definitions?: readonly Definition[];
  lessons?: readonly Lesson[];
}

/** About a thousand pages. A larger part is a data export, and no single invoice or contract. */
const MOST_CHARACTERS = 3_000_000;
/** A document that the classifier took for something else is tried as an invoice only up to this size. */
const MOST_CHARACTERS_UNCLASSED = 30_000;
const SURE_CLASS = 0.7;
const MAY_BE_BILL = /invoice|rechnung|fa[ct]t?uu?r|receipt|quittung|gutschrift|credit note|total|summe/i;
/** These quote invoices without being one. */
const NEVER_BILLS = ['bank_statement', 'shipping_order', 'stock_report', 'scientific', 'news', 'resume'];

interface Reading {
  kind: PartKind;
  fields: Field[];
}

/** The kind decides whether a total counts as spending, so the title has a say. `doubt` is that of the total. */
function tradeKindOf(classed: TradeKind, { score = 1 }: Part, printed: Printed): { kind: TradeKind; doubt?: string } {
  const titled = titledKind(printed);
  const mayBeInvoice = titled === 'invoice' && score < SURE_CLASS;
  // An order says where to send its invoice, so that word alone does not overrule its class.
  if (classed === 'purchase_order') return { kind: classed, doubt: mayBeInvoice ? 'It may be an invoice.' : undefined };
  if (titled === 'credit_note') return { kind: titled };
  const kind = classed === 'credit_note' && mayBeInvoice ? 'invoice' : classed;
  const isNoBill = kind === 'invoice' && isTitledAsNoBill(printed);
  return { kind, doubt: isNoBill ? 'Its title is that of an offer or a reminder.' : undefined };
}

function readBuiltIn(part: Part, pages: Page[], printed: () => Printed): Reading {
  const model = shippedModel();
  const classed = kindOfClasses(part.classes);
  if (classed === 'contract') return { kind: classed, fields: readContract(model, pages) };
  if (classed !== 'other') {
    const { kind, doubt } = tradeKindOf(classed, part, printed());
    const fields = readTrade(model, printed(), kind);
    return { kind, fields: fields.map((field) => (doubt && field.name === 'total' ? { ...field, doubt } : field)) };
  }
  const text = pages.map((page) => page.text).join('\n');
  if (
    text.length <= MOST_CHARACTERS_UNCLASSED &&
    MAY_BE_BILL.test(text) &&
    !part.classes.some((name) => NEVER_BILLS.includes(name)) &&
    !isTitledAsNoBill(printed())
  ) {
    const titled = titledKind(printed());
    const kind = titled ?? (printed().isTill && pages[0]!.words.length > 0 ? 'receipt' : undefined);
    const fields = kind ? readTrade(model, printed(), kind) : [];
    const has = (name: string): boolean => fields.some((field) => field.name === name && field.confidence > 0.5);
    const hasMore = part.classes.length === 0 || has('invoice_number') || has('tax') || has('line_items.amount');
    if (kind && (has('total') || (titled && part.classes.length === 0 && has('invoice_number'))) && hasMore)
      return { kind, fields };
  }
  const mayBeContract =
    part.classes.every((name) => ['letter', 'memo', 'form'].includes(name)) && readsLikeContract(text);
  return mayBeContract ? { kind: 'contract', fields: readContract(model, pages) } : { kind: 'other', fields: [] };
}

function readPart(part: Part, pages: Page[], { exact, definitions = [], lessons = [], parts }: FieldsRequest): Reading {
  let made: Printed | undefined;
  const printed = (): Printed => (made ??= printedOn(pages));
  let written: Prose | undefined;
  const prose = (): Prose => (written ??= new Prose(pages));
  const invoice = part === parts[0] ? exact?.invoice : undefined;
  const hasPage = pages.some(({ words }) => words.length > 0);
  const { kind, fields } = !invoice
    ? readBuiltIn(part, pages, printed)
    : {
        kind: invoice.kind,
        fields: hasPage
          ? besidePage(invoice.fields, readTrade(shippedModel(), printed(), invoice.kind), printed())
          : invoice.fields,
      };

  const own = definitions.filter((definition) => appliesTo(definition, [...part.classes, kind]));
  const quotes = new Map(Object.entries(part.quotes ?? {}));
  const readOwn = (definition: Definition): Field[] =>
    isOnlyDescribed(definition)
      ? readQuotedField(definition, quotes.get(definition.name) ?? '', prose())
      : findOwnField(definition, printed(), prose()).map((found) => fieldOf(shippedModel(), found));
  let all = [...fields, ...own.flatMap(readOwn)];
  const fitting = lessons.filter(({ name, clauses }) =>
    builtInType(name)
      ? kind !== 'other' && !invoice && (kind === 'contract') === Boolean(clauses)
      : own.some((definition) => definition.name === name),
  );
  if (fitting.length > 0) all = withLessons(all, fitting, printed(), prose);

  const filled = exact?.form.filter(({ page }) => pages.some(({ number }) => number === page)) ?? [];
  const isPrintedForm = kind === 'other' && part.classes.includes('form');
  const form = filled.length > 0 ? labelledForm(filled, pages) : isPrintedForm ? readPrintedForm(pages) : [];
  return {
    kind,
    fields: [
      ...withSumsChecked(all, () => adjustmentsOf(printed())),
      ...form.filter(({ name }) => !own.some((definition) => definition.name === name)),
    ],
  };
}

export function asStored(
  field: Field,
  part: number,
  kind: PartKind,
  definitions: readonly Definition[] = [],
): PartField {
  const confidence = Math.round(field.confidence * 1000) / 1000;
  const type = builtInType(field.name) ?? definitions.find(({ name }) => name === field.name)?.type ?? 'text';
  const doubt = field.doubt ?? (confidence < SURE_ENOUGH ? 'It is not certain.' : undefined);
  return { part, kind, type, ...field, confidence, doubt };
}

export function extractFields(
  request: FieldsRequest,
  progress: () => void,
): { fields: PartField[]; issues: Degradation[] } {
  const issues: Degradation[] = [];
  // Attached data describes the whole file, so its further pages are no invoices of their own.
  const parts = request.exact?.invoice ? [{ ...request.parts[0]!, firstPage: null, lastPage: null }] : request.parts;
  const fields = parts.flatMap((part) => {
    progress();
    const pages = pagesOf(part, request.pages);
    if (pages.length === 0) return [];
    if (!request.exact?.invoice && sum(pages, ({ text }) => text.length) > MOST_CHARACTERS) {
      const isSought = request.definitions?.some((definition) => appliesTo(definition, part.classes));
      if (isSought)
        issues.push({
          code: 'no-fields',
          message: `Fields are sought only in documents of up to ${MOST_CHARACTERS} characters. Split the file.`,
        });
      return [];
    }
    const { kind, fields } = readPart(part, pages, { ...request, parts });
    return fields.map((field) => asStored(field, part.part, kind, request.definitions));
  });
  return { fields, issues };
}
