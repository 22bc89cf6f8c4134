// The wording of generated contracts. A capital letter in braces stands for a value that is to be found, and a small one
// for a value of the same type that is not. {P} is a party with its seat, {x} a person, {r} a street, and {o} a town.

const ENGLISH = {
  locale: 'en-US',
  title: 'SERVICES AGREEMENT|Lease Agreement|Supply Contract',
  role: 'Supplier|Customer|Landlord|Tenant|Consultant|Company',
  company:
    '{A}, a company registered in Ireland whose registered office is at {r}, {o} (the "{q}")|{A} of {r}, {o} (the “{q}”)|{A}, hereinafter the {q}',
  person: '{A} of {r}, {o} (the "{q}")|Mr {A}, residing at {r}, {o} (“{q}”)',
  street: '# @ Street|# @ Road',
  preamble:
    'THIS AGREEMENT is dated {d}\nPARTIES\n(1) {P}; and\n(2) {P}.|This contract is made between:\n{P}\nand\n{P}|Dated {d}\nBETWEEN\n1. {P}\n2. {P}',
  start:
    'This Agreement shall commence on {S} and shall continue for an initial period of {T}.|The tenancy starts on {S}.|The services start on {S} and continue for {T}, after which this Agreement renews for successive periods of {t} unless either party gives the other not less than {N} written notice.|Start date: {S}',
  units: 'years|months|days',
  form: 'Inc.|LLC|Ltd.|Corporation',
  law: 'the State of Ohio=Ohio|England and Wales=England and Wales|Ireland=Ireland',
  opening:
    'This Services Agreement is made as of {S} between {A} (the “Provider”) and {B} (the “Client”).|This Lease is entered into on {S} by and between {A}, a Texas corporation (“Landlord”), and {B} (“Tenant”).|This Amendment is effective {S} between {A} (“Landlord”) and {B} (“Tenant”). The parties entered into that certain lease dated {d}.|This Lease is signed on {d} between {A} (“Lessor”) and {B} (“Lessee”). The tenancy commences on {S}.|This Lease is made on {d} between {A} and {B}. Commencement Date: {S}',
  end: 'The term begins on {S} and ends on {E}.|This Agreement expires on {E}.|This Agreement remains in force until {E}.|The Term is extended through {E}.|Expiration Date: {E}|The Lease shall commence on {S} and shall terminate on {E}, unless renewed.|It starts on {S} and expires on {E}.|The term runs from {S} to {E}.',
  term: 'The initial term of this Agreement is {T}.|The term of this Lease shall be {T}.|This Agreement continues for a period of {T}.|The Term is extended for {T}.|This Agreement remains in force for {T}. The duty of confidence continues for {t} after it ends.|The term is {T}. It may be renewed for {t}.|This Agreement shall remain in effect for {T}. These obligations survive for {t} after termination.',
  notice:
    'It renews for {t} at a time unless either party gives the other at least {N} notice.|Either party may terminate this Agreement on {N} written notice.|Either party may terminate by giving at least {N} prior notice.|The notice period is {N}.|It renews unless a party gives notice of termination {N} before its end.|Tenant may cancel this Lease upon {N} notice to Landlord.',
  governed: 'This Agreement is governed by the laws of {J}.',
  others:
    'Either party may terminate this Agreement at once if the other fails to remedy a breach within {n}.|The fees may be raised on {n} notice.|Invoices are payable within {n}.|A party in breach has {n} after notice to cure it.|The first delivery is due on {e}.|The deposit shall be returned within {n}.|Notice is deemed given {n} after mailing.|The warranty lasts {t} from delivery.|Rent is first payable on {e}.|Landlord may enter after {n} notice to inspect.|The report for the year ended {d} is attached.|Recipient shall return all materials within {n} of a request.',
};

export const CLAUSES: (typeof ENGLISH)[] = [
  ENGLISH,
  ENGLISH,
  ENGLISH,
  {
    locale: 'de-DE',
    title: 'Mietvertrag|Dienstleistungsvertrag|Rahmenvertrag über Lieferungen',
    role: 'Vermieterin|Mieter|Auftraggeber|Auftragnehmer',
    company:
      '{A}, {r}, {o}\n– nachfolgend {q} –|der {A} mit Sitz in {o}, vertreten durch den Geschäftsführer {x} (im Folgenden „{q}“)|Firma {A}\n{r}\n{o}\n- nachstehend {q} genannt -|{A}, {r}, {o}, als {q}',
    person: 'Frau {A}, {r}, {o}\n– nachfolgend {q} –|Herrn Dr. {A}, wohnhaft in {o} („{q}“)',
    street: '@straße #|@weg #',
    preamble: 'zwischen\n{P}\nund\n{P}|Zwischen {P} und {P} wird folgender Vertrag geschlossen:',
    start:
      'Das Mietverhältnis beginnt am {S} und endet am {E}.|Der Vertrag gilt ab dem {S}.|Der Vertrag wird mit Wirkung zum {S} für die Dauer von {T} geschlossen.|Vertragsbeginn ist der {S}.|Die Laufzeit beginnt am {S} und beträgt {T}.',
    units: 'Jahren|Monaten|Tagen',
    form: 'GmbH|AG',
    law: 'Deutschland=Germany|Österreich=Austria',
    opening:
      'Zwischen {A} (nachfolgend „Vermieter“) und {B} (nachfolgend „Mieter“) wird dieser Vertrag geschlossen. Er beginnt am {S}.|Dieser Vertrag zwischen {A} und {B} tritt am {S} in Kraft.',
    end: 'Der Vertrag endet am {E}.|Er läuft bis zum {E}.',
    term: 'Der Vertrag hat eine Laufzeit von {T}.',
    notice:
      'Er verlängert sich um jeweils {t}, wenn er nicht spätestens {N} vor Ablauf gekündigt wird.|Die Kündigungsfrist beträgt {N} zum Monatsende.|Er kann mit einer Frist von {N} gekündigt werden.|Es gilt eine Kündigungsfrist von {N}.',
    governed: 'Es gilt das Recht von {J}.',
    others:
      '{o}, den {d}|Mängel sind innerhalb von {n} anzuzeigen.|Rechnungen sind binnen {n} zu zahlen.|Die Lieferung erfolgt am {e}.|Die Gewährleistung verjährt nach {t}.',
  },
  {
    locale: 'fr-FR',
    title: 'CONTRAT DE PRESTATION DE SERVICES|Bail commercial',
    role: 'Prestataire|Client|Bailleur|Preneur',
    company:
      'La société {A}, au capital de 5 000 euros, dont le siège est {r}, {o}, représentée par Monsieur {x}, ci-après « le {q} »|{A}, ayant son siège social à {o}, ci-après dénommée le {q}',
    person: 'Madame {A}, demeurant {r}, {o}, ci-après « le {q} »|M. {A}, né le {d} à {o}, ci-après le {q}',
    street: '# rue @|# avenue @',
    preamble: 'ENTRE LES SOUSSIGNÉS :\n{P},\nET\n{P}.|Entre {P}, d’une part, et {P}, d’autre part.',
    start:
      'Le contrat est conclu pour une durée de {T} à compter du {S}.|Le bail court du {S} au {E}.|Il entre en vigueur le {S}.|Il débute le {S} et se termine le {E}.',
    units: 'ans|mois|jours',
    form: 'SARL|SAS',
    law: 'français=France|belge=Belgium',
    opening:
      'Entre {A}, ci-après « le Prestataire », et {B}, ci-après « le Client ». Le présent contrat prend effet le {S}.',
    end: "Il prend fin le {E}.|Il est conclu jusqu'au {E}.",
    term: 'Le présent contrat est conclu pour une durée de {T}.',
    notice:
      'Il est renouvelable par tacite reconduction, sauf dénonciation {N} avant son terme.|Il se renouvelle par périodes de {t}, sauf résiliation moyennant un préavis de {N}.|Chaque partie peut le résilier avec un préavis de {N}.',
    governed: 'Le présent contrat est soumis au droit {J}.',
    others:
      'Fait à {o}, le {d}|Les factures sont payables à {n}.|Le paiement intervient sous {n}.|La livraison a lieu le {e}.|La garantie est de {t}.',
  },
  {
    locale: 'es-ES',
    title: 'CONTRATO DE ARRENDAMIENTO|Contrato de prestación de servicios',
    role: 'ARRENDADOR|Arrendatario|Cliente|Proveedor',
    company:
      'la mercantil {A}, con domicilio en {r}, {o}, representada por D. {x}, en adelante el {q}|{A}, con CIF B1234567 (en adelante, el {q})',
    person:
      'D. {A}, mayor de edad, con DNI 1234567A, en adelante el {q}|Dña. {A}, con domicilio en {r} de {o}, como {q}',
    street: 'Calle @ #|Avenida @ #',
    preamble: 'En {o}, a {d}\nREUNIDOS\nDe una parte, {P}.\nDe otra parte, {P}.|Celebrado entre {P} y {P}.',
    start:
      'El plazo de duración será de {T}, a contar desde el {S}.|Tendrá vigencia desde el {S} hasta el {E}.|Surtirá efecto a partir del {S}.',
    units: 'años|meses|días',
    form: 'S.L.|S.A.',
    law: 'española=Spain',
    opening:
      'Entre {A} (en adelante, “el Arrendador”) y {B} (en adelante, “el Arrendatario”). El presente contrato entra en vigor el {S}.',
    end: 'Finalizará el {E}.|Estará vigente hasta el {E}.',
    term: 'La duración del contrato es de {T}.',
    notice:
      'Podrá desistir comunicándolo con {N} de antelación.|Se prorrogará por periodos de {t}, salvo preaviso de {N}.|Podrá rescindirse con un preaviso de {N}.|Cada parte podrá resolverlo con {N} de antelación.',
    governed: 'Este contrato se rige por la ley {J}.',
    others: 'Firmado en {o}, a {d}|El pago se hará en {n}.|La entrega será el {e}.|La garantía es de {t}.',
  },
  {
    locale: 'it-IT',
    title: 'CONTRATTO DI LOCAZIONE|Contratto di fornitura',
    role: 'locatore|conduttore|Fornitore|Committente',
    company:
      '{A}, con sede in {o}, {r} ({q})|la società {A}, con sede legale in {o}, rappresentata da {x}, di seguito “{q}”',
    person: 'il Sig. {A}, nato a {o} il {d} ({q})|{A}, residente in {o}, {r}, di seguito {q}',
    street: 'Via @ #|Corso @ #',
    preamble: 'Con la presente scrittura privata tra {P}, e {P}, si conviene quanto segue.|TRA\n{P}\nE\n{P}',
    start:
      'La locazione ha durata di {T}, dal {S} al {E}.|Il contratto ha efficacia dal {S}.|Ha una durata di {T} con decorrenza dal {S}.',
    units: 'anni|mesi|giorni',
    form: 'S.r.l.|S.p.A.',
    law: 'italiana=Italy',
    opening: 'Tra {A} (di seguito “Fornitore”) e {B} (di seguito “Cliente”). Il presente contratto decorre dal {S}.',
    end: 'Il contratto scade il {E}.',
    term: 'Il contratto ha una durata di {T}.',
    notice:
      'Si rinnova per {t} salvo disdetta da inviare almeno {N} prima della scadenza.|Ciascuna parte può recedere con un preavviso di {N}.',
    governed: 'Il contratto è regolato dalla legge {J}.',
    others: '{o}, lì {d}|Il pagamento avviene entro {n}.|La consegna è prevista il {e}.|La garanzia è di {t}.',
  },
  {
    locale: 'nl-NL',
    title: 'Huurovereenkomst|Overeenkomst van opdracht',
    role: 'Verhuurder|Huurder|Opdrachtgever|Opdrachtnemer',
    company:
      '{A}, gevestigd te {o}, hierna te noemen {q}|{A}, gevestigd aan de {r} te {o}, vertegenwoordigd door de heer {x}, hierna: “{q}”',
    person: '{A}, wonende te {o}, hierna te noemen {q}|mevrouw {A}, geboren op {d}, hierna “{q}”',
    street: '@straat #|@laan #',
    preamble: 'De ondergetekenden:\n1. {P};\n2. {P};\nkomen het volgende overeen:|Tussen {P} en {P}.',
    start:
      'De opdracht vangt aan op {S} en wordt aangegaan tot en met {E}.|Zij is aangegaan voor de duur van {T}, met ingang van {S}.|De ingangsdatum is {S}.',
    units: 'jaar|maanden|dagen',
    form: 'B.V.|N.V.',
    law: 'Nederlands=Netherlands',
    opening: 'Tussen {A}, hierna “Verhuurder”, en {B}, hierna “Huurder”. Deze overeenkomst treedt in werking op {S}.',
    end: 'Zij eindigt op {E}.',
    term: 'De looptijd is {T}.',
    notice:
      'Partijen kunnen de overeenkomst opzeggen met een opzegtermijn van {N}.|Zij wordt verlengd met {t}, tenzij zij {N} voor het einde wordt opgezegd.|De opzegtermijn bedraagt {N}.',
    governed: 'Op deze overeenkomst is {J} recht van toepassing.',
    others: 'Getekend te {o} op {d}|Betaling geschiedt binnen {n}.|De levering is op {e}.|De garantie is {t}.',
  },
  {
    locale: 'pt-PT',
    title: 'CONTRATO DE ARRENDAMENTO|Contrato de prestação de serviços',
    role: 'Senhorio|Inquilino|Primeiro Outorgante|Prestador',
    company: '{A}, com sede na {r}, {o}, representada por {x}, doravante designada por {q}',
    person: '{A}, residente na {r}, {o}, doravante {q}|Sr. {A}, portador do cartão 123456, na qualidade de {q}',
    street: 'Rua @, #|Avenida @ #',
    preamble: 'Entre:\n{P};\ne\n{P}.|Celebrado entre {P}, e {P}.',
    start: 'É celebrado pelo prazo de {T}, com início em {S} e termo em {E}.|Produz efeitos a partir de {S}.',
    units: 'anos|meses|dias',
    form: 'Lda|S.A.',
    law: 'portuguesa=Portugal',
    opening: 'Entre {A}, doravante “Senhorio”, e {B}, doravante “Inquilino”. O presente contrato tem início em {S}.',
    end: 'O contrato termina em {E}.',
    term: 'O contrato tem a duração de {T}.',
    notice:
      'Renova-se por períodos de {t}, salvo denúncia com {N} de antecedência.|Pode ser denunciado com aviso prévio de {N}.',
    governed: 'O contrato rege-se pela lei {J}.',
    others: '{o}, {d}|O pagamento é feito em {n}.|A entrega é em {e}.|A garantia é de {t}.',
  },
];
