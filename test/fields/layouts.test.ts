import { expect, test } from 'vitest';
import { classify } from '../../classifier/classify.ts';
import { loadShippedModel } from '../../classifier/shipped-model.ts';
import { contentOf } from '../../core/extraction.ts';
import type { Page } from '../../core/page-model.ts';
import { extractFields } from '../../fields/extract-fields.ts';
import { Canvas } from '../../scripts/fields/sample.ts';
import { readFile } from '../formats/read-file.ts';
import { doubted, inColumns, valuesOf } from './documents.ts';

const fieldsOn = (pages: Page[], classes: string[]) =>
  extractFields({ pages, parts: [{ part: 1, classes }] }, () => {}).fields;

async function classedFields(data: string | Buffer) {
  const { pages } = await readFile(typeof data === 'string' ? 'a.txt' : 'a.pdf', data);
  return fieldsOn(pages, classify(await loadShippedModel(), contentOf(pages)).classes);
}

/** A word with a question mark is one that OCR was in doubt of. */
function scannedSlip(text: string) {
  const canvas = new Canvas(40);
  for (const [line, row] of text.split('\n').entries())
    for (const { 0: words, index } of row.matchAll(/\S+(?: \S+)*/g)) canvas.write(words, index / 40, line);
  for (const word of canvas.page.words)
    Object.assign(word, { text: word.text.replace('?', ''), confidence: word.text.endsWith('?') ? 0.4 : 0.99 });
  return fieldsOn([canvas.page], ['receipt']);
}

test("a credit note has its own number and date, and not its invoice's", async () => {
  const fields = await classedFields(
    await inColumns(`Caves Delorme SARL|||AVOIR N° AV-2025-014
      8 quai des Chartrons|||Date : 12/03/2025
      33000 Bordeaux|||Sur facture n° FA-2025-0188 du 21/02/2025

      Désignation||Qté|PU HT|Total HT
      Bouteilles cassées||-6|18,50|-111,00
      |||Total HT|-111,00
      |||TVA 20 %|-22,20
      |||Total TTC|-133,20 €`),
  );
  expect(fields[0]!.kind).toBe('credit_note');
  expect(valuesOf(fields)).toMatchObject({ invoice_number: 'AV-2025-014', date: '2025-03-12', total: '-133.20' });
});

test('an invoice stays one when it names a credit note, and adds up with its shipping', async () => {
  const fields = await classedFields(
    await inColumns(`Orchard Office Supplies Ltd|||INVOICE
      4 Mill Lane|||Invoice No: SI 10482
      Reading RG1 8BN|||Date: 3 July 2025
      VAT No: 884 2210 67

      Description||Qty|Price|Amount
      Copier paper||10|21.00|210.00
      ||Subtotal||210.00
      ||Shipping||9.00
      ||VAT 20%||42.00
      ||Invoice total||£261.00
      ||Credit note CN-221 applied||-50.00
      ||Balance due||£211.00`),
  );
  expect(fields[0]!.kind).toBe('invoice');
  expect(valuesOf(fields)).toMatchObject({
    invoice_number: 'SI 10482',
    supplier_tax_id: '884221067',
    tax: '42.00',
    total: '261.00',
  });
  expect(fields.filter(({ doubt }) => doubt?.includes('add up'))).toEqual([]);
});

test('lines that do not add up go to review', async () => {
  const fields = await classedFields(
    await inColumns(`INVOICE|||Invoice No: 77120

      Description||Qty|Price|Amount
      Copier paper||10|21.00|210.00
      |||Subtotal|260.00
      |||VAT 20%|52.00
      |||Total due|£312.00`),
  );
  expect(doubted(fields)).toContain('line_items.amount');
});

test.each(['QUOTATION', 'STATEMENT OF ACCOUNT', 'Payment reminder'])(
  'a %s is no spending, and waits for review if it is classed as an invoice',
  async (title) => {
    const page = await inColumns(`Peak Roofing Ltd|||${title}
      3 Slate Way|||Date: 2 May 2025

      Invoice No.|Details|||Amount
      10482|Replace tiles|||240.00
      |||Total due|£240.00`);
    const { pages } = await readFile('a.pdf', page);
    expect(fieldsOn(pages, [])).toEqual([]);
    expect(fieldsOn(pages, ['invoice']).find(({ name }) => name === 'total')!.doubt).toContain('offer or a reminder');
  },
);

test("an order's addressee is its supplier", async () => {
  const fields = await classedFields(
    await inColumns(`Calloway Schools Trust|||PURCHASE ORDER
      1 College Road|||No. PO-88213
      Bath BA1 5RL|||Date: 22 Sep 2025

      To:
      Labquip Scientific Ltd
      50 Brunel Way
      Slough SL1 1XW

      Item||Qty|Unit cost|Line total
      Beaker||40|2.15|86.00`),
  );
  expect(valuesOf(fields)).toMatchObject({
    order_number: 'PO-88213',
    supplier: 'Labquip Scientific Ltd',
    customer: 'Calloway Schools Trust',
  });
});

test('a slip with two rates has the sum of their taxes, and the quantities that it prints beside its articles', () => {
  const values = valuesOf(
    scannedSlip(`        Frischmarkt Huber
        Lindenallee 27
        04109 Leipzig
2 x Vollmilch                     3,06
Spuelmittel                       3,23
  17 x 0,19
SUMME                             6,29
Bar                              10,00
Rueckgeld                         3,71
MwSt       Netto     Steuer     Brutto
19%         2,71       0,52       3,23
7%          2,86       0,20       3,06
11.04.2025 17:42`),
  );
  expect(values).toMatchObject({
    total: '6.29',
    tax: '0.72',
    'line_items.description 0': 'Vollmilch',
    'line_items.quantity 0': '2',
    'line_items.quantity 1': '17',
    'line_items.unit_price 1': '0.19',
  });
  expect(values.subtotal).toBeUndefined();
});

test('what OCR has nearly read is mended, and its text stays as it was read', () => {
  const fields = scannedSlip(`     SUNRISE BAKERY SON BHD
     NO. 4, JALAM? MERAH 2,
     50480 KUALA LUMPUR
     TEL: 03-6205 5386
Date: 20/0472018
Bread                            13.35
TOTAL                           13.38?
CASH                             20.00
CHANGE                            6.65`);
  expect(valuesOf(fields)).toMatchObject({
    supplier: 'SUNRISE BAKERY SDN BHD',
    address: 'NO. 4, JALAN MERAH 2, 50480 KUALA LUMPUR',
    date: '2018-04-20',
    total: '13.35',
  });
  expect(fields.find(({ name }) => name === 'total')!.text).toBe('13.38');
});

test.each([
  [
    `Mietvertrag\n\nzwischen\n\nImmobilien Seidel GmbH, Königstraße 12, 70173 Stuttgart – nachfolgend Vermieterin –\n\nund\n\nFrau Katrin Albers, Rosenweg 8, 71032 Böblingen – nachfolgend Mieterin –\n\nDas Mietverhältnis beginnt am 01.07.2025. Es verlängert sich, wenn es nicht sechs Monate vor Ablauf gekündigt wird. Die monatliche Miete beträgt 2.380,00 EUR.`,
    ['Immobilien Seidel GmbH', 'Katrin Albers'],
    { effective_date: '2025-07-01', notice_period: 'P6M', 'rent.monthly 0': '2380.00' },
  ],
  [
    `CONTRATTO DI LOCAZIONE\n\nTra Immobiliare Navigli S.r.l., con sede in Milano (locatore), e il Sig. Marco De Luca, nato a Pavia il 4 marzo 1981 (conduttore), si conviene quanto segue.\n\nLa locazione ha durata di anni sei, dal 1 ottobre 2025 al 30 settembre 2031. Il canone annuo è di euro 18.000,00.`,
    ['Immobiliare Navigli S.r.l.', 'Marco De Luca'],
    { effective_date: '2025-10-01', end_date: '2031-09-30', term: 'P6Y', 'rent.annual 0': '18000.00' },
  ],
  [
    `Overeenkomst van opdracht\n\nDe ondergetekenden:\n\nZonnedak Installaties B.V., gevestigd te Zwolle, hierna te noemen Opdrachtgever;\n\nPieter van den Berg, wonende te Kampen, hierna te noemen Opdrachtnemer;\n\nDe opdracht vangt aan op 1 februari 2025. Op deze overeenkomst is Nederlands recht van toepassing.`,
    ['Zonnedak Installaties B.V.', 'Pieter van den Berg'],
    { effective_date: '2025-02-01', jurisdiction: 'Netherlands' },
  ],
])('contract %# in another language gives its parties and terms', async (text, parties, terms) => {
  const fields = await classedFields(text);
  expect(fields.filter(({ name }) => name === 'party').map(({ value }) => value)).toEqual(parties);
  expect(valuesOf(fields)).toMatchObject(terms);
});
