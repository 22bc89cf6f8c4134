// Electronic invoices: UBL, CII and ZUGFeRD 1. Factur-X, ZUGFeRD 2, XRechnung and Peppol are profiles of the first two.
import { builtInType, type ExactData, type Field } from '../../core/fields.ts';
import { decodeText } from '../../formats/text/decode.ts';
import { Malformed } from '../../formats/text/document.ts';
import { hasRightCheckDigits } from '../values/codes.ts';
import { elementsAt, treeOf, type Element } from './xml-tree.ts';

/** For each field, the paths to try in turn. */
type Paths = Record<string, string[]>;

interface Syntax {
  roots: string;
  typeCode: string;
  header: Paths;
  lines: string;
  line: Paths;
}

const UBL_SELLER = 'AccountingSupplierParty|SellerSupplierParty/Party';
const UBL_BUYER = 'AccountingCustomerParty|BuyerCustomerParty/Party';
const UBL_SUMS = 'LegalMonetaryTotal|AnticipatedMonetaryTotal';

const UBL: Syntax = {
  roots: 'Invoice|CreditNote|Order',
  typeCode: 'InvoiceTypeCode',
  header: {
    invoice_number: ['ID'],
    date: ['IssueDate'],
    due_date: ['DueDate', 'PaymentMeans|PaymentTerms/PaymentDueDate'],
    order_number: ['OrderReference/ID'],
    supplier: [`${UBL_SELLER}/PartyLegalEntity/RegistrationName`, `${UBL_SELLER}/PartyName/Name`],
    supplier_tax_id: [`${UBL_SELLER}/PartyTaxScheme/CompanyID`],
    customer: [`${UBL_BUYER}/PartyLegalEntity/RegistrationName`, `${UBL_BUYER}/PartyName/Name`],
    currency: ['DocumentCurrencyCode'],
    subtotal: [`${UBL_SUMS}/TaxExclusiveAmount`],
    tax: ['TaxTotal/TaxAmount'],
    total: [`${UBL_SUMS}/TaxInclusiveAmount`, `${UBL_SUMS}/PayableAmount`],
    iban: ['PaymentMeans/PayeeFinancialAccount/ID'],
  },
  lines: 'InvoiceLine|CreditNoteLine|OrderLine',
  line: {
    'line_items.description': ['Item/Name', 'Item/Description'],
    'line_items.quantity': ['InvoicedQuantity|CreditedQuantity|Quantity'],
    'line_items.unit_price': ['Price/PriceAmount'],
    'line_items.tax_rate': ['Item/ClassifiedTaxCategory/Percent'],
    'line_items.amount': ['LineExtensionAmount'],
  },
};

// Where two names are given, the second is that of ZUGFeRD 1.
const HEAD = 'ExchangedDocument|HeaderExchangedDocument';
const TRADE = 'SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction';
const AGREEMENT = `${TRADE}/ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement`;
const SETTLEMENT = `${TRADE}/ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement`;
const SUMS = `${SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation`;
const LINE_SETTLEMENT = 'SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement';

const CII: Syntax = {
  roots: 'CrossIndustryInvoice|CrossIndustryDocument',
  typeCode: `${HEAD}/TypeCode`,
  header: {
    invoice_number: [`${HEAD}/ID`],
    date: [`${HEAD}/IssueDateTime/DateTimeString`, `${HEAD}/IssueDateTime`],
    due_date: [`${SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString`],
    order_number: [`${AGREEMENT}/BuyerOrderReferencedDocument/IssuerAssignedID|ID`],
    supplier: [`${AGREEMENT}/SellerTradeParty/Name`],
    supplier_tax_id: [`${AGREEMENT}/SellerTradeParty/SpecifiedTaxRegistration/ID`],
    customer: [`${AGREEMENT}/BuyerTradeParty/Name`],
    currency: [`${SETTLEMENT}/InvoiceCurrencyCode`],
    subtotal: [`${SUMS}/TaxBasisTotalAmount`],
    tax: [`${SUMS}/TaxTotalAmount`],
    total: [`${SUMS}/GrandTotalAmount`],
    iban: [`${SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID`],
  },
  lines: `${TRADE}/IncludedSupplyChainTradeLineItem`,
  line: {
    'line_items.description': ['SpecifiedTradeProduct/Name'],
    'line_items.quantity': ['SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery/BilledQuantity'],
    'line_items.unit_price': [
      'SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement/NetPriceProductTradePrice/ChargeAmount',
    ],
    'line_items.tax_rate': [`${LINE_SETTLEMENT}/ApplicableTradeTax/RateApplicablePercent|ApplicablePercent`],
    'line_items.amount': [
      `${LINE_SETTLEMENT}/SpecifiedTradeSettlementLineMonetarySummation|SpecifiedTradeSettlementMonetarySummation/LineTotalAmount`,
    ],
  },
};

const NAMESPACE =
  /urn:oasis:names:specification:ubl:schema:xsd:(?:Invoice|CreditNote|Order)-2|CrossIndustry(?:Invoice|Document)/;
/** The codes of UNTDID 1001 that EN 16931 takes for credit notes. */
const CREDIT_CODES = ['81', '83', '261', '262', '296', '308', '381', '396', '420', '458', '532'];
const OPENING_BYTES = 64 * 1024;

/** Gives undefined for a text that is not of its field's type. */
function valueOf(name: string, text: string): string | undefined {
  if (name === 'iban') return /^[A-Z]{2}\d\d[A-Z\d]{11,30}$/.exec(text.replaceAll(' ', '').toUpperCase())?.[0];
  const type = builtInType(name);
  if (type === 'number')
    return /^[-+]?(?:\d+\.?\d*|\.\d+)$/.test(text)
      ? text.replace(/^\+|\.$/g, '').replace(/^(-?)\./, '$10.')
      : undefined;
  if (type !== 'date') return text || undefined;
  const date = /^(\d{4})-?(\d\d)-?(\d\d)/.exec(text)?.slice(1).join('-');
  return date && !Number.isNaN(Date.parse(date)) ? date : undefined;
}

function fieldsAt(from: Element, paths: Paths, currency: string | undefined): Field[] {
  // The tax may be given a second time in the currency of the seller's books, and a tax number beside the VAT number.
  const isSecondary = ({ attributes: { currencyID = currency, schemeID } }: Element): number =>
    Number(currencyID !== currency || schemeID === 'FC');
  return Object.entries(paths).flatMap(([name, tried]): Field[] => {
    for (const element of tried.flatMap((path) =>
      elementsAt(from, path).sort((a, b) => isSecondary(a) - isSecondary(b)),
    )) {
      const text = element.text.replace(/\s+/g, ' ').trim();
      const value = valueOf(name, text);
      if (value === undefined) continue;
      const doubt = name === 'iban' && !hasRightCheckDigits(value) ? 'Its check digits are wrong.' : undefined;
      return [{ name, value, text, confidence: 1, source: 'data', doubt }];
    }
    return [];
  });
}

/** Gives undefined for any other file. */
export function readEInvoice(bytes: Buffer): ExactData['invoice'] {
  const opening = bytes.toString('latin1', 0, OPENING_BYTES).replaceAll('\0', '');
  if (!NAMESPACE.test(opening) || !/^[^<]{0,100}</.test(opening) || opening.startsWith('%PDF')) return undefined;
  let tree: Element;
  try {
    tree = treeOf(decodeText(bytes).text);
  } catch (error) {
    // Text extraction has reported what is wrong with it.
    if (error instanceof Malformed) return undefined;
    throw error;
  }
  for (const { roots, typeCode, header, lines, line } of [UBL, CII]) {
    const [root] = [...elementsAt(tree, roots), ...elementsAt(tree, `StandardBusinessDocument/${roots}`)];
    if (!root) continue;
    const textAt = (path: string): string | undefined => elementsAt(root, path)[0]?.text.trim();
    const currency = textAt(header.currency![0]!);
    const isCredit = root.name === 'CreditNote' || CREDIT_CODES.includes(textAt(typeCode) ?? '');
    const isOrder = root.name === 'Order';
    const items = elementsAt(root, isOrder ? `${lines}/LineItem` : lines)
      .map((each) => fieldsAt(each, line, currency))
      .filter((fields) => fields.length > 0);
    return {
      kind: isOrder ? 'purchase_order' : isCredit ? 'credit_note' : 'invoice',
      fields: [
        ...fieldsAt(root, isOrder ? { ...header, invoice_number: [], order_number: ['ID'] } : header, currency),
        ...items.flatMap((fields, item) => fields.map((field) => ({ ...field, item }))),
      ],
    };
  }
  return undefined;
}
