// The titles by which business papers name themselves, in the languages that fields are read in.

/** The first that fits wins, so that an amendment to a lease is no lease. A title is matched whole, in folded spelling. */
const TITLES: [kind: string, pattern: string][] = [
  [
    'amendment',
    '(?:\\S+ ){0,4}(?:amendment|addendum|avenant|nachtrag|anderungsvereinbarung|adenda)(?: (?:to|of|no|number|agreement|and|au|a|al|n|nr|zum|zur)(?: .*)?)?|(?:\\S+ ){0,3}(?:modification|extension|amending) agreement|deed of variation.*',
  ],
  [
    'credit_note',
    '(?:tax )?credit (?:note|memo|memorandum|invoice)|creditnote|gutschrift|rechnungskorrektur|korrekturrechnung|stornorechnung|(?:facture d )?avoir|note de credit|nota (?:de|di) credito|factura (?:rectificativa|de abono)|creditnota|creditfactuur',
  ],
  [
    'bank_statement',
    '(?:bank|(?:checking|savings|current) account|checking|savings|credit card) statement|kontoauszug|releve (?:de compte|bancaire)|extracto (?:bancario|de cuenta)|estratto conto|rekeningafschrift',
  ],
  [
    'receipt',
    '(?:(?:payment|sales|cash|official|customer|donation|rent|your) )?receipt(?: (?:of|for) payment)?|quittung|zahlungsbeleg|kassenbon|recu(?: de paiement)?|recibo(?: de pago)?|ricevuta|kwitantie',
  ],
  [
    'quotation',
    '(?:price )?(?:quotation|quote)|estimate|angebot|kostenvoranschlag|devis|presupuesto|preventivo|offerte|orcamento',
  ],
  [
    'reminder',
    '(?:payment|final|first|second) reminder|statement of account|(?:\\d |letzte )?mahnung|zahlungserinnerung|(?:lettre de )?relance|recordatorio de pago|sollecito(?: di pagamento)?|betalingsherinnering|aanmaning',
  ],
  ['purchase_order', 'purchase order|bestellung|bon de commande|orden de compra|ordine d acquisto|inkooporder'],
  // Tills head their slips "tax invoice" too, so that title is a kind of its own.
  ['tax_invoice', '(?:simplified )?tax invoice'],
  ['invoice', '(?:(?:commercial|sales|vat|pro ?forma) )?invoice|rechnung|facture|factura|fattura|factuur|fatura'],
  ['shipping_order', 'delivery note|packing (?:list|slip)|bill of lading|lieferschein|bon de livraison|albaran'],
  [
    'lease',
    '(?:\\S+ ){0,3}(?:(?:sub)?lease(?: agreement)?|(?:tenancy|rental) agreement)|\\S*mietvertrag(?: .*)?|(?:contrat de )?bail(?: \\S+){0,2}|contrat[ot]* (?:de|di) (?:arrendami?ento|alquiler|locazione|locacao|location)(?: .*)?|huurovereenkomst(?: \\S+)?',
  ],
  [
    'contract',
    '(?:\\S+ ){1,5}(?:agreement|contract)|\\S+(?:vertrag|overeenkomst)|contrat[ot]* (?:de|di) .*|overeenkomst van \\S+',
  ],
  [
    'memo',
    '(?:\\S+ ){0,2}(?:memo|memorandum)|(?:inter ?office|internal|inter ?company|intra ?company) (?:correspondence|communication)',
  ],
  ['fax', '(?:fax|facsimile|telefax|telecopier)(?: (?:cover|transmission|transmittal|message|sheet|page))+'],
];

/** A title may go on with the document's number, or say that it is a copy. */
const AFTER_TITLE = '(?: (?:no|nr|n|number|num|numero|original|copy))*(?: (?:[a-z]{1,4} )?\\S*\\d\\S*(?: \\d+)*)?';
const PATTERNS = TITLES.map(([kind, pattern]) => ({ kind, pattern: new RegExp(`^(?:${pattern})${AFTER_TITLE}$`) }));
const LONGEST_TITLE = 90;
/** "Invoice no: 12" and "Purchase order: 7" are fields, which papers of other kinds have too. */
const FIELD_OR_SENTENCE = /:|\p{L}{3}[.,;]\s*$/u;

/** Words between single spaces, without case or accents. */
export const foldedWords = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** What kind of paper a line names, if it is such a title. */
export function kindOfTitle(line: string): string | undefined {
  if (line.length > LONGEST_TITLE || FIELD_OR_SENTENCE.test(line)) return undefined;
  const words = foldedWords(line);
  return PATTERNS.find(({ pattern }) => pattern.test(words))?.kind;
}
