import type { PDFDocument } from '@cantoo/pdf-lib';
import type { PartField } from '../../core/fields.ts';
import { makePdf, type Sheet } from '../formats/pdf/make-pdf.ts';

export const GERMAN = { number: 'RE-2031', date: '04.03.2025', subtotal: '1.250,00', tax: '237,50', total: '1.487,50' };

export function germanInvoice(
  changes: Partial<typeof GERMAN> & { title?: string; iban?: string; job?: string } = {},
  more: (sheet: Sheet, document: PDFDocument) => unknown = () => {},
) {
  const { number, date, subtotal, tax, total, job = 'K-77' } = { ...GERMAN, ...changes };
  const { title = 'Rechnung', iban = 'DE89 3704 0044 0532 0130 00' } = changes;
  return makePdf(async (sheet, document) => {
    sheet.text('Holzwerk Amsel GmbH', 60, 60, { size: 16 }).lines(['Sägeweg 4', '79098 Freiburg'], 60, 78);
    sheet.lines(['Praxis Dr. Lerche', 'Marktplatz 12', '70173 Stuttgart'], 60, 160);
    sheet.lines(
      ['Kundennummer: 40417', `Rechnungsnummer: ${number}`, `Rechnungsdatum: ${date}`, `Vorgang: ${job}`],
      360,
      160,
    );
    sheet.text(title, 60, 260, { size: 16 });
    const rows = [
      ['Bezeichnung', 'Menge', 'Einzelpreis', 'Gesamt'],
      ['Regal aus Eiche', '2', '500,00', '1.000,00'],
      ['Montage', '5', '50,00', '250,00'],
      ['', 'Nettobetrag', '', subtotal],
      ['', 'MwSt. 19 %', '', tax],
      ['', 'Gesamtbetrag', '', `${total} EUR`],
    ];
    rows.forEach((row, down) => row.forEach((text, at) => sheet.text(text, [60, 280, 380, 470][at]!, 300 + 22 * down)));
    sheet.text('Bitte überweisen Sie den Betrag bis zum 18.03.2025.', 60, 470);
    sheet.lines(['USt-IdNr.: DE811223344', `IBAN ${iban}`], 60, 740, 9);
    await more(sheet, document);
  });
}

export const cii = (total = '1487.50', typeCode = '380') => `<?xml version="1.0" encoding="UTF-8"?>
<x:CrossIndustryInvoice xmlns:x="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100" xmlns="urn:ram">
<x:ExchangedDocument><ID>RE-2031</ID><TypeCode>${typeCode}</TypeCode><IssueDateTime><DateTimeString format="102">20250304</DateTimeString></IssueDateTime></x:ExchangedDocument>
<x:SupplyChainTradeTransaction>
<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Regal</Name></SpecifiedTradeProduct>
<SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation><LineTotalAmount>1250.00</LineTotalAmount></SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement></IncludedSupplyChainTradeLineItem>
<ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Holzwerk Amsel GmbH</Name></SellerTradeParty></ApplicableHeaderTradeAgreement>
<ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode><SpecifiedTradeSettlementHeaderMonetarySummation>
<TaxTotalAmount currencyID="GBP">200.00</TaxTotalAmount><TaxTotalAmount currencyID="EUR">237.50</TaxTotalAmount><GrandTotalAmount>${total}</GrandTotalAmount>
</SpecifiedTradeSettlementHeaderMonetarySummation></ApplicableHeaderTradeSettlement></x:SupplyChainTradeTransaction></x:CrossIndustryInvoice>`;

export const UBL_CREDIT_NOTE = `<?xml version="1.0"?>
<CreditNote xmlns="urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2" xmlns:a="urn:a" xmlns:b="urn:b">
<b:ID>CN-9</b:ID><b:IssueDate>2025-03-20</b:IssueDate><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<a:AccountingSupplierParty><a:Party><a:PartyName><b:Name>Amsel</b:Name></a:PartyName>
<a:PartyLegalEntity><b:RegistrationName>Holzwerk Amsel GmbH</b:RegistrationName></a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
<a:LegalMonetaryTotal><b:TaxInclusiveAmount currencyID="EUR">59.50</b:TaxInclusiveAmount></a:LegalMonetaryTotal>
<a:CreditNoteLine><b:CreditedQuantity>1</b:CreditedQuantity><b:LineExtensionAmount currencyID="EUR">50.00</b:LineExtensionAmount><a:Item><b:Name>Montage</b:Name></a:Item></a:CreditNoteLine>
</CreditNote>`;

/** A page with a line for each line of the text, whose cells "|" sets in five columns. */
export const inColumns = (text: string) =>
  makePdf((sheet) =>
    text
      .split('\n')
      .forEach((line, down) =>
        line
          .split('|')
          .forEach((cell, at) => sheet.text(cell.trim(), [50, 170, 260, 350, 490][at]!, 60 + 15 * down, { size: 9 })),
      ),
  );

export const valuesOf = (fields: PartField[]) =>
  Object.fromEntries(fields.map(({ name, item, value }) => [item === undefined ? name : `${name} ${item}`, value]));
export const doubted = (fields: PartField[]) => fields.filter(({ doubt }) => doubt).map(({ name }) => name);
