// Captions are compared in lower case and without accents.

export const CAPTION_LANGUAGES = ['eng', 'fra', 'deu', 'spa'];

export interface Captions {
  /** The label before the line, and the words under it. */
  left?: string;
  below?: string;
}

export const TYPED_LINE = /(_{3,}|[.…]{6,})/;

const anyOf = (words: string): string => `\\b(?:${words.trim().split(/\s+/).join('|')})\\b`;

const SIGN = anyOf(
  `signature signed signatory sign.here signe signataire \\w*unterschrift unterzeichner firmado firmante fdo firma.(?:de|del|y)`,
);
const PARTY = anyOf(`
  tenant landlord lessor lessee buyer seller purchaser vendor witness employee employer client customer contractor
  consultant supplier guarantor borrower lender applicant owner director president secretary notary licensor licensee
  locataire bailleur acheteur vendeur temoin employeur salarie
  \\w*mieter(?:in)? \\w*kaufer(?:in)? zeuge arbeit(?:geber|nehmer)(?:in)? auftrag(?:geber|nehmer)(?:in)?
  firma arrendador arrendatario comprador vendedor testigo`);
const DETAIL = anyOf(`
  date dated name names print printed title position capacity place city address phone telephone fax e-?mail amount total
  company number no initials its nom lieu adresse titre datum ort anschrift nombre fecha lugar cargo direccion`);

const ASKS_FOR_SIGNATURE = new RegExp(`${SIGN}|^(?:by|per|par|por|x)$`);
const NAMES_PARTY = new RegExp(PARTY);
const NAMES_DETAIL = new RegExp(DETAIL);
/** "Date of signature" and "Signed at" ask for something else. "Date, signature" asks for both. */
const ONLY_MENTIONS_SIGNATURE = new RegExp(
  `${DETAIL} (?:(?:of|de|du|des|der|del|la|the|authori[sz]ed) )*${SIGN}|${SIGN} (?:at|on|in|this|le|a|date|block)$|${SIGN} pages?\\b`,
);
/** One word in capitals is no name. */
const PERSON = /^(?=.*[ .])(?:\p{Lu}[\p{L}'.-]*,? ?){2,5}$/u;
const MOST_WORDS = 9;

/**
 * The caption that makes a line one to sign on, if it has one. `hasSignedTwin` says that a signature stands in its row
 * or column, and then a party's or a person's name is enough.
 */
export function signatureCaption(captions: Captions, hasSignedTwin: boolean): string | undefined {
  const [left, below] = [tidied(captions.left), tidied(captions.below)];
  if (asksForSignature(left)) return left;
  if (left) return hasSignedTwin && namesParty(left) ? left : undefined;
  // A colon makes it the label of the next line.
  if (/:\s*$/.test(captions.below ?? '')) return undefined;
  const namesPerson = hasSignedTwin && PERSON.test(below) && !NAMES_DETAIL.test(folded(below));
  return asksForSignature(below) || namesParty(below) || namesPerson ? below : undefined;
}

function tidied(caption = ''): string {
  return caption
    .replace(/\s+/g, ' ')
    .replace(/^[^\p{L}(]+|[^\p{L})]+$/gu, '')
    .replace(/^\((.*)\)$/, '$1');
}

function folded(caption: string): string {
  const plain = caption.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
  return plain.split(' ').length > MOST_WORDS ? '' : plain;
}

export function asksForSignature(caption: string): boolean {
  return ASKS_FOR_SIGNATURE.test(folded(caption)) && !ONLY_MENTIONS_SIGNATURE.test(folded(caption));
}

function namesParty(caption: string): boolean {
  // A line of prose may mention a party too, but starts in the middle of its sentence.
  if (/^\p{Ll}+ (?:of|to|by|for|and) /u.test(caption)) return false;
  return caption.split(' ').length <= 4 && NAMES_PARTY.test(folded(caption)) && !NAMES_DETAIL.test(folded(caption));
}
