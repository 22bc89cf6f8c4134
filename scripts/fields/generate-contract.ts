// Short contracts in seven languages. In a clause, a capital letter in braces stands for a value that is to be found,
// and a small one for a value of the same type that is not.
import { daysAfter, isoOf, printedDate, type Dice } from './dice.ts';
import type { Sample } from './sample.ts';

const ENGLISH = {
  locale: 'en-US',
  units: 'years|months|days',
  form: 'Inc.|LLC|Ltd.|Corporation',
  law: 'the State of Ohio=Ohio|England and Wales=England and Wales|Ireland=Ireland',
  opening:
    'This Services Agreement is made as of {S} between {A} (the “Provider”) and {B} (the “Client”).|This Lease is entered into on {S} by and between {A}, a Texas corporation (“Landlord”), and {B} (“Tenant”).|This Amendment is effective {S} between {A} (“Landlord”) and {B} (“Tenant”). The parties entered into that certain lease dated {d}.|This Lease is signed on {d} between {A} (“Lessor”) and {B} (“Lessee”). The tenancy commences on {S}.|This Lease is made on {d} between {A} and {B}. Commencement Date: {S}',
  end: 'The term begins on {S} and ends on {E}.|This Agreement expires on {E}.|This Agreement remains in force until {E}.|The Term is extended through {E}.|Expiration Date: {E}|The Lease shall commence on {S} and shall terminate on {E}, unless renewed.|It starts on {S} and expires on {E}.|The term runs from {S} to {E}.',
  term: 'The initial term of this Agreement is {T}.|The term of this Lease shall be {T}.|This Agreement continues for a period of {T}.|The Term is extended for {T}.|This Agreement remains in force for {T}. The duty of confidence continues for {t} after it ends.|The term is {T}. It may be renewed for {t}.|This Agreement shall remain in effect for {T}. These obligations survive for {t} after termination.',
  notice:
    'Either party may terminate this Agreement on {N} written notice.|Either party may terminate by giving at least {N} prior notice.|The notice period is {N}.|It renews unless a party gives notice of termination {N} before its end.|Tenant may cancel this Lease upon {N} notice to Landlord.',
  governed: 'This Agreement is governed by the laws of {J}.',
  others:
    'Invoices are payable within {n}.|A party in breach has {n} after notice to cure it.|The first delivery is due on {e}.|The deposit shall be returned within {n}.|Notice is deemed given {n} after mailing.|The warranty lasts {t} from delivery.|Rent is first payable on {e}.|Landlord may enter after {n} notice to inspect.|The report for the year ended {d} is attached.|Recipient shall return all materials within {n} of a request.',
};

const LANGUAGES: (typeof ENGLISH)[] = [
  ENGLISH,
  ENGLISH,
  ENGLISH,
  {
    locale: 'de-DE',
    units: 'Jahren|Monaten|Tagen',
    form: 'GmbH|AG',
    law: 'Deutschland=Germany|Österreich=Austria',
    opening:
      'Zwischen {A} (nachfolgend „Vermieter“) und {B} (nachfolgend „Mieter“) wird dieser Vertrag geschlossen. Er beginnt am {S}.|Dieser Vertrag zwischen {A} und {B} tritt am {S} in Kraft.',
    end: 'Der Vertrag endet am {E}.|Er läuft bis zum {E}.',
    term: 'Der Vertrag hat eine Laufzeit von {T}.',
    notice: 'Er kann mit einer Frist von {N} gekündigt werden.|Es gilt eine Kündigungsfrist von {N}.',
    governed: 'Es gilt das Recht von {J}.',
    others: 'Rechnungen sind binnen {n} zu zahlen.|Die Lieferung erfolgt am {e}.|Die Gewährleistung verjährt nach {t}.',
  },
  {
    locale: 'fr-FR',
    units: 'ans|mois|jours',
    form: 'SARL|SAS',
    law: 'français=France|belge=Belgium',
    opening:
      'Entre {A}, ci-après « le Prestataire », et {B}, ci-après « le Client ». Le présent contrat prend effet le {S}.',
    end: "Il prend fin le {E}.|Il est conclu jusqu'au {E}.",
    term: 'Le présent contrat est conclu pour une durée de {T}.',
    notice: 'Chaque partie peut le résilier avec un préavis de {N}.',
    governed: 'Le présent contrat est soumis au droit {J}.',
    others: 'Le paiement intervient sous {n}.|La livraison a lieu le {e}.|La garantie est de {t}.',
  },
  {
    locale: 'es-ES',
    units: 'años|meses|días',
    form: 'S.L.|S.A.',
    law: 'española=Spain',
    opening:
      'Entre {A} (en adelante, “el Arrendador”) y {B} (en adelante, “el Arrendatario”). El presente contrato entra en vigor el {S}.',
    end: 'Finalizará el {E}.|Estará vigente hasta el {E}.',
    term: 'La duración del contrato es de {T}.',
    notice: 'Podrá rescindirse con un preaviso de {N}.|Cada parte podrá resolverlo con {N} de antelación.',
    governed: 'Este contrato se rige por la ley {J}.',
    others: 'El pago se hará en {n}.|La entrega será el {e}.|La garantía es de {t}.',
  },
  {
    locale: 'it-IT',
    units: 'anni|mesi|giorni',
    form: 'S.r.l.|S.p.A.',
    law: 'italiana=Italy',
    opening: 'Tra {A} (di seguito “Fornitore”) e {B} (di seguito “Cliente”). Il presente contratto decorre dal {S}.',
    end: 'Il contratto scade il {E}.',
    term: 'Il contratto ha una durata di {T}.',
    notice: 'Ciascuna parte può recedere con un preavviso di {N}.',
    governed: 'Il contratto è regolato dalla legge {J}.',
    others: 'Il pagamento avviene entro {n}.|La consegna è prevista il {e}.|La garanzia è di {t}.',
  },
  {
    locale: 'nl-NL',
    units: 'jaar|maanden|dagen',
    form: 'B.V.|N.V.',
    law: 'Nederlands=Netherlands',
    opening: 'Tussen {A}, hierna “Verhuurder”, en {B}, hierna “Huurder”. Deze overeenkomst treedt in werking op {S}.',
    end: 'Zij eindigt op {E}.',
    term: 'De looptijd is {T}.',
    notice: 'De opzegtermijn bedraagt {N}.',
    governed: 'Op deze overeenkomst is {J} recht van toepassing.',
    others: 'Betaling geschiedt binnen {n}.|De levering is op {e}.|De garantie is {t}.',
  },
  {
    locale: 'pt-PT',
    units: 'anos|meses|dias',
    form: 'Lda|S.A.',
    law: 'portuguesa=Portugal',
    opening: 'Entre {A}, doravante “Senhorio”, e {B}, doravante “Inquilino”. O presente contrato tem início em {S}.',
    end: 'O contrato termina em {E}.',
    term: 'O contrato tem a duração de {T}.',
    notice: 'Pode ser denunciado com aviso prévio de {N}.',
    governed: 'O contrato rege-se pela lei {J}.',
    others: 'O pagamento é feito em {n}.|A entrega é em {e}.|A garantia é de {t}.',
  },
];

export function generateContract(dice: Dice, group: string): Sample {
  const wording = dice.of(LANGUAGES);
  const truth: Sample['truth'] = {
    party: [],
    effective_date: [],
    end_date: [],
    term: [],
    notice_period: [],
    jurisdiction: [],
  };
  const start = dice.day();
  const dated = (days: number): [string, string] => [
    printedDate(daysAfter(start, days), wording.locale, 'long'),
    isoOf(daysAfter(start, days)),
  ];
  const lasting = (unit: number, counts: number[]): [string, string] => {
    const count = dice.of(counts);
    return [`${count} ${wording.units.split('|')[unit]}`, `P${count}${'YMD'[unit]}`];
  };
  const party = (): [string, string] => {
    const name = `${dice.name()} ${dice.chance(0.75) ? dice.say(wording.form) : dice.name()}`;
    return [name, name];
  };
  const values: Record<string, [field: string, make: () => string[]]> = {
    a: ['party', party],
    b: ['party', party],
    s: ['effective_date', () => dated(0)],
    d: ['', () => dated(-dice.between(100, 2000))],
    e: ['end_date', () => dated(dice.between(30, 2000))],
    t: ['term', () => (dice.chance(0.6) ? lasting(0, [2, 3, 5]) : lasting(1, [12, 24, 36]))],
    n: ['notice_period', () => (dice.chance(0.6) ? lasting(2, [10, 30, 60, 90]) : lasting(1, [2, 3, 6]))],
    j: ['jurisdiction', () => dice.say(wording.law).split('=')],
  };
  const clauses = (['end', 'term', 'notice', 'governed', 'others', 'others', 'others'] as const).filter(() =>
    dice.chance(0.65),
  );
  const blocks = ['opening' as const, ...dice.shuffled(clauses)].map((key) => ({
    kind: 'paragraph' as const,
    text: dice.say(wording[key]).replace(/\{(\w)\}/g, (_, letter: string) => {
      const [field, make] = values[letter.toLowerCase()]!;
      const [printed, value] = make();
      if (letter === letter.toUpperCase()) truth[field]!.push(value!);
      return printed!;
    }),
  }));
  // Real contracts are long, and a clause may stand anywhere in them.
  const filler = () => ({ kind: 'paragraph' as const, text: '… '.repeat(dice.of([1, 1, 200, 1500])) });
  const page = {
    number: 1,
    text: '',
    method: 'text' as const,
    words: [],
    blocks: blocks.flatMap((block) => [block, filler()]),
  };
  return { group, kind: 'contract', pages: [page], truth, origin: 'generated' };
}
