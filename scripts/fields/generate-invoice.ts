// Invoices and orders in seven languages. Each draws its own layout: where the parties stand and whether they are
// labelled, how the numbers and dates are arranged, and how the sums are shown.
import { sum } from '../../core/collections.ts';
import { means } from '../../fields/page/concepts.ts';
import { daysAfter, isoOf, printedDate, type Dice } from './dice.ts';
import { Canvas, type Sample } from './sample.ts';
import { WORDINGS, type Wording } from './wording.ts';

type Pair = [label: string, value: string];

const TRADES = 'Systems|Consulting|Logistics|Studio|Foods|Technik|Services|Media|Bau|Solutions|Group|Design';

class Invoice {
  readonly truth: Sample['truth'] = {
    due_date: [],
    order_number: [],
    supplier_tax_id: [],
    subtotal: [],
    tax: [],
    total: [],
  };
  readonly canvas = new Canvas(115);
  readonly kind: 'invoice' | 'credit_note' | 'purchase_order';
  readonly isOrder: boolean;
  readonly #isNegative: boolean;
  /** Sentences that stand before the items. */
  readonly #preface: string[] = [];
  readonly #dice: Dice;
  readonly #wording: Wording;
  readonly #locale: string;
  readonly #colon: string;
  readonly #sign: string;
  readonly #month: 'long' | 'short' | '2-digit';
  readonly #day: Date;
  #line = 2;

  constructor(dice: Dice) {
    this.#dice = dice;
    this.#wording = dice.of(WORDINGS);
    this.#locale = this.#say('locale');
    this.#colon = dice.say(':|:|');
    this.#sign = dice.of(['', this.#locale === 'en-US' ? '$' : '€', 'EUR']);
    this.#month = dice.of(['long', 'short', '2-digit', '2-digit']);
    this.#day = dice.day();
    this.kind = dice.chance(0.14) ? 'purchase_order' : dice.chance(0.18) ? 'credit_note' : 'invoice';
    this.isOrder = this.kind === 'purchase_order';
    this.#isNegative = this.kind === 'credit_note' && dice.chance(0.5);
    const footer = this.#parties();
    if (this.#preface.length > 0) this.#line = this.#block(this.#preface, 0.05, this.#line);
    const amounts = this.#items();
    if (!dice.chance(this.isOrder ? 0.3 : 0.03)) this.#sums(amounts);
    this.#notes();
    for (const [column, lines] of footer.entries())
      for (const [at, text] of lines.entries())
        this.canvas.write(text, 0.05 + 0.32 * column, Math.max(62, this.#line + 2) + at, { size: 0.8 });
  }

  #say(key: keyof Wording): string {
    return this.#dice.say(this.#wording[key]);
  }

  #date(days: number): string {
    return printedDate(daysAfter(this.#day, days), this.#locale, this.#month);
  }

  #plain(cents: number): string[] {
    return [String((this.#isNegative ? -cents : cents) / 100)];
  }

  #money(size: number): string {
    const cents = this.#isNegative ? -size : size;
    const isEnglish = this.#locale.startsWith('en');
    const digits = (cents / 100).toFixed(2).replace(/\B(?=(\d{3})+\.)/g, ',');
    if (isEnglish) return `${this.#sign} ${digits}`.trim().replace(/^(\W) /, '$1');
    return `${digits.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : this.#locale === 'fr-FR' ? ' ' : '.'))} ${this.#sign}`.trim();
  }

  #party(mayBePerson: boolean): { name: string; address: string[] } {
    const dice = this.#dice;
    const words = [
      dice.name(),
      ...(dice.chance(0.6) ? [dice.say(TRADES)] : []),
      ...(dice.chance(0.7) ? [this.#say('form')] : []),
    ];
    const name = mayBePerson ? `${dice.name()} ${dice.name()}` : words.join(' ');
    const street = this.#say('street')
      .replace('@', dice.name())
      .replace('#', String(dice.between(1, 240)));
    const contact = !mayBePerson && dice.chance(0.15) ? [`${dice.name()} ${dice.name()}`] : [];
    return {
      name: dice.chance(0.12) ? name.toUpperCase() : name,
      address: [...contact, street, this.#say('town'), ...(dice.chance(0.35) ? [this.#say('country')] : [])],
    };
  }

  #block(lines: string[], x: number, line: number): number {
    for (const [at, text] of lines.entries()) this.canvas.write(text, x, line + at, { alignRight: x > 0.9 });
    return line + lines.length + 2;
  }

  #pairs(pairs: Pair[], x: number, line: number, style: string): number {
    for (const [at, [label, value]] of pairs.entries()) {
      if (style === 'inline') this.canvas.write(`${label}${label && this.#colon} ${value}`, x, line + at);
      else if (style === 'across') this.#block([label + this.#colon, value], 0.05 + (at * 0.92) / pairs.length, line);
      else if (style === 'stacked') this.#block([label + this.#colon, value], x, line + 2.5 * at);
      else {
        this.canvas.write(label + this.#colon, x, line + at);
        this.canvas.write(value, x + 0.38, line + at, { alignRight: true });
      }
    }
    return line + 2 + (style === 'across' ? 2 : pairs.length * (style === 'stacked' ? 2.5 : 1));
  }

  /** Gives the title, which may hold the number and the date, and the other numbers and dates. */
  #facts(): { title: string; pairs: Pair[] } {
    const dice = this.#dice;
    const code = (): string =>
      dice.say(
        `${dice.digits(dice.between(3, 9))}|${dice.say('INV|RE|F|A|PO|K|FA')}${dice.say('-|/|')}${dice.digits(dice.between(3, 6))}|${this.#day.getUTCFullYear()}${dice.say('-|/')}${dice.digits(4)}`,
      );
    const [number, order] = [
      dice.chance(0.05)
        ? dice.digits(2)
        : dice.chance(0.06)
          ? `${dice.say('FT|SI|FR|A')} ${dice.digits(4)}${dice.say('|/17')}`
          : code(),
      code(),
    ];
    const isCredit = this.kind === 'credit_note';
    const quotesInvoice = isCredit && dice.chance(0.7);
    // Some programs label a credit note's own number and date as an invoice's.
    const labels: Record<'number' | 'date', keyof Wording> =
      quotesInvoice || (isCredit && dice.chance(0.6))
        ? { number: 'creditNumber', date: 'creditDate' }
        : { number: this.isOrder ? 'orderNumber' : 'number', date: 'date' };
    let title = this.#say(this.isOrder ? 'order' : isCredit ? 'credit' : 'invoice');
    const pairs: Pair[] = [];
    const hasNumber = dice.chance(0.94);
    const isInTitle = hasNumber && dice.chance(0.3);
    if (isInTitle && dice.chance(0.1)) title += ` (${dice.say('copy|original|380|2/2')})`;
    if (isInTitle) title += ` ${dice.say('|No. |# |Nr. |n° ')}${number}`;
    else if (hasNumber)
      pairs.push([this.isOrder && dice.chance(0.3) ? dice.say('No.|Nr.|#') : this.#say(labels.number), number]);
    if (isInTitle && dice.chance(0.45)) title += ` ${dice.say('vom|du|del|dated|-')} ${this.#date(0)}`;
    else
      pairs.push(
        dice.chance(0.14)
          ? ['', `${dice.name()}, ${this.#wording.afterTown}${this.#date(0)}`]
          : [this.#say(labels.date), this.#date(0)],
      );
    Object.assign(this.truth, {
      [this.isOrder ? 'order_number' : 'invoice_number']: hasNumber ? [number] : [],
      date: [isoOf(this.#day)],
    });
    const others: Pair[] = [];
    const earlier = this.#date(-dice.between(3, 60));
    if (quotesInvoice && dice.chance(0.5))
      this.#preface.push(`${this.#say('original')} ${code()} ${dice.say('vom|du|del|dated|de')} ${earlier}`);
    else if (quotesInvoice)
      others.push(
        [this.#say('original'), code()],
        ...(dice.chance(0.5) ? [[this.#wording.date.split('|')[1]!, earlier] as Pair] : []),
      );
    else if (dice.chance(0.2)) this.#preface.push(this.#say('quoting').replace('@', earlier).replace('#', code()));
    if (dice.chance(0.12))
      others.push([
        `${this.#say('taxId')} ${this.#wording.customer.split('|').find((each) => /^(?:Customer|Kunde|Cliente?|Klant)$/.test(each))}`,
        dice.digits(9),
      ]);
    if (this.kind === 'invoice' && dice.chance(0.45)) others.push([this.#say('due'), this.#due()]);
    if (!this.isOrder && dice.chance(0.4)) {
      others.push([this.#say('orderNumber'), order]);
      this.truth.order_number = [order];
    }
    for (const share of [0.6, 0.25]) if (dice.chance(share)) others.push([this.#say('otherNumber'), code()]);
    for (const share of [0.45, 0.15])
      if (dice.chance(share)) others.push([this.#say('otherDate'), this.#date(dice.between(-20, 8))]);
    return {
      title,
      pairs: dice.chance(0.3) ? dice.shuffled([...pairs, ...others]) : [...pairs, ...dice.shuffled(others)],
    };
  }

  #due(): string {
    const days = this.#dice.of([0, 7, 14, 30, 30, 60]);
    this.truth.due_date = [isoOf(daysAfter(this.#day, days))];
    return this.#date(days);
  }

  /** Gives the columns of the footer. */
  #parties(): string[][] {
    const dice = this.#dice;
    const [issuer, recipient] = [this.#party(dice.chance(0.1)), this.#party(dice.chance(0.35))];
    if (!this.isOrder && dice.chance(0.1))
      recipient.name = `${dice.say('Mr|Mrs|Ms|Frau|Madame')} ${dice.name()} ${dice.name()}`;
    const [supplier, customer] = this.isOrder ? [recipient, issuer] : [issuer, recipient];
    Object.assign(this.truth, { supplier: [supplier.name], customer: [customer.name] });
    const domain = issuer.name.split(' ')[0]!.toLowerCase();
    const reach = [
      `Tel. +${dice.digits(2)} ${dice.digits(3)} ${dice.digits(6)}`,
      dice.say(`info@${domain}.com|www.${domain}.com`),
    ].filter(() => dice.chance(0.6));
    const taxIdOf = (party: typeof issuer, share: number): string[] => {
      if (!dice.chance(share)) return [];
      const id = (dice.chance(0.65) ? this.#wording.vat : '') + dice.digits(9);
      if (party === supplier) this.truth.supplier_tax_id = [id];
      // A number with its country needs no label.
      if (/^\D/.test(id) && dice.chance(0.1)) return [id];
      return [`${this.#say('taxId')}${this.#colon} ${dice.chance(0.25) ? id.replace(/\d{3}(?=\d)/g, '$& ') : id}`];
    };
    const layout = dice.say('letterhead|letterhead|window|window|sides|listed|footer');
    const hasFooter = layout === 'footer' || dice.chance(layout === 'window' ? 0.9 : 0.3);
    const issuerLines = [issuer.name, ...issuer.address, ...(hasFooter ? [] : [...reach, ...taxIdOf(issuer, 0.7)])];
    const recipientLines = [recipient.name, ...recipient.address, ...taxIdOf(recipient, 0.25)];
    const labelled = (lines: string[], key: 'customer' | 'supplier'): string[] =>
      dice.chance(0.2)
        ? [`${this.#say(key)}: ${lines[0]}`, ...lines.slice(1)]
        : [this.#say(lines === recipientLines && dice.chance(0.2) ? 'addressee' : key) + this.#colon, ...lines];
    const [issuerKey, recipientKey] = this.isOrder
      ? (['customer', 'supplier'] as const)
      : (['supplier', 'customer'] as const);
    const { title, pairs } = this.#facts();
    const isTitleFirst = dice.chance(0.45);
    const issuerX = dice.of([0.05, 0.05, 0.65, 0.95]);
    if (isTitleFirst)
      this.canvas.write(title, issuerX > 0.5 ? 0.05 : 0.95, 0, { size: 1.7, alignRight: issuerX < 0.5 });
    else if (dice.chance(0.25))
      this.canvas.write(
        dice.say(`${issuer.name.split(' ')[0]}|Quality since ${dice.between(1950, 2010)}|Original`),
        0.4,
        0,
        { size: 1.5 },
      );

    if (dice.chance(0.15))
      this.canvas.write(
        `${dice.say('Version|Printed|Form|Stand|Rev.')} ${dice.digits(1)}.${dice.digits(1)} ${dice.say('vom|du|-')} ${this.#date(dice.between(-900, 30))}`,
        0.05,
        -2,
        { size: 0.8 },
      );
    let line = 3;
    let isRightFree = false;
    if (layout === 'sides') {
      line = Math.max(
        ...dice
          .shuffled([labelled(issuerLines, issuerKey), labelled(recipientLines, recipientKey)])
          .map((lines, at) => this.#block(lines, 0.05 + at / 2, line)),
      );
    } else if (layout === 'listed') {
      for (const [party, key] of dice.shuffled([
        [issuer, issuerKey],
        [recipient, recipientKey],
      ] as const)) {
        this.canvas.write(this.#say(key), 0.05, line);
        const listed: Pair[] = [
          ...(dice.chance(0.4) ? [['ID', dice.digits(6)] as Pair] : []),
          [this.#say('name'), party.name],
          ['Address', party.address.join(', ')],
        ];
        line = this.#pairs(listed, 0.05, line + 1.5, dice.say('inline|apart'));
      }
    } else {
      if (layout === 'letterhead' || (layout === 'window' && dice.chance(0.5))) {
        this.canvas.write(issuer.name, issuerX, line, { size: dice.of([1, 1.3, 1.7]), alignRight: issuerX > 0.9 });
        const end = this.#block(issuerLines.slice(1), issuerX, line + 1.5);
        line = issuerX > 0.5 && dice.chance(0.4) ? line + 2 : end;
      } else if (dice.chance(0.5)) {
        this.canvas.write(issuer.name, 0.05, line, { size: 1.5 });
        line += dice.of([2.5, 5]);
      } else line += 5;
      const x = line < 6 || dice.chance(0.75) ? 0.05 : 0.55;
      if (layout === 'window')
        this.canvas.write(
          [issuer.name, ...issuer.address.slice(-2)].join(dice.say(' - | · | • |, ')),
          x,
          (line += 2) - 1.5,
          { size: 0.7 },
        );
      const isLabelled = layout !== 'window' && dice.chance(this.#locale.startsWith('en') ? 0.85 : 0.4);
      const end = this.#block(
        isLabelled
          ? labelled(recipientLines, recipientKey)
          : [...(dice.chance(0.25) ? [this.#say('salutation')] : []), ...recipientLines],
        x,
        line,
      );
      const ships = line >= 6 && dice.chance(0.25);
      if (ships)
        this.#block(
          [
            this.#say('shipTo') + this.#colon,
            dice.chance(0.5) ? customer.name : this.#party(true).name,
            ...customer.address,
          ],
          0.6 - x,
          line,
        );
      isRightFree = !ships && x < 0.5 && line >= 6;
      if (isRightFree && dice.chance(0.6))
        line = Math.max(end, this.#pairs(pairs.splice(0), 0.57, line, dice.say('inline|apart|apart|stacked')));
      else line = Math.max(end, 14);
    }
    if (!isTitleFirst) this.canvas.write(title, 0.05, (line += 3) - 2.5, { size: 1.5 });
    this.#line = this.#pairs(
      pairs,
      isRightFree ? 0.05 : dice.of([0.05, 0.57]),
      line,
      dice.say('inline|apart|across|across'),
    );
    if (!hasFooter) return [];
    const bank = [`${dice.name()} Bank`, `IBAN DE${dice.digits(20)}`, `BIC ${dice.name().toUpperCase()}`];
    const legal = [...reach, ...taxIdOf(issuer, 0.9), `${this.#say('register')} ${dice.digits(6)}`];
    return dice.chance(0.6)
      ? [issuerLines, legal, bank]
      : [[issuerLines.join(' - '), legal.join(' - '), bank.join(' - ')]];
  }

  /** Gives the amount of each line, in cents. */
  #items(): number[] {
    const dice = this.#dice;
    const row = (cells: string[]): void => {
      for (const [at, text] of cells.entries())
        this.canvas.write(text, [0.05, 0.58, 0.77, 0.95][at]!, this.#line, { alignRight: at > 0 });
      this.#line += 1.5;
    };
    row((['description', 'quantity', 'price', 'amount'] as const).map((key) => this.#say(key)));
    return Array.from({ length: dice.of([1, 1, 2, 3, 4, 7]) }, () => {
      const [quantity, price] = [dice.of([1, 1, 2, 3, 10, 25]), dice.between(2, 900) * dice.of([7, 10, 100])];
      row([
        `${dice.name()} ${dice.say(`${TRADES}|X${dice.digits(3)}|${this.#date(-9)}`)}`,
        String(quantity),
        this.#money(price),
        this.#money(quantity * price),
      ]);
      return quantity * price;
    });
  }

  #sums(amounts: number[]): void {
    const dice = this.#dice;
    const pairs: Pair[] = [];
    let net = sum(amounts, (amount) => amount);
    if (dice.chance(0.2)) {
      const [label, charge] = [this.#say('charge'), dice.between(1, Math.ceil(net / 10))];
      const change = /^(?:Disc|Rab|Rem|Desc|Scon|Kort)/.test(label) ? -charge : charge;
      pairs.push([this.#say('lines'), this.#money(net)], [label, this.#money(change)]);
      net += change;
    }
    const rate = dice.of([0, 5, 7, 8.25, 10, 19, 20, 21, 22, 23]);
    const hasTax = pairs.length > 0 || dice.chance(0.88);
    const second = rate > 0 && dice.chance(0.22) ? dice.of([0, 0.2, 0.3, 0.6]) : undefined;
    // A second share of 0 stands for two taxes on one base.
    const bases: [rate: number, net: number][] =
      second === undefined
        ? [[rate, net]]
        : second === 0
          ? [
              [rate, net],
              [dice.of([rate, 9]), net],
            ]
          : [
              [rate, net - Math.round(net * second)],
              [dice.of([4, 5.5, 6, 9]), Math.round(net * second)],
            ];
    const shares = bases.map(([rate, net]) => ({ rate, net, tax: hasTax ? Math.round((net * rate) / 100) : 0 }));
    const tax = sum(shares, (share) => share.tax);
    const rated = (label: string, rate: number): string =>
      dice.of([
        ...(second === undefined ? [label] : []),
        `${label} ${rate}%`,
        `${rate} % ${label}`,
        `${label} (${rate}%)`,
      ]);
    const hasTable = hasTax && dice.chance(second === undefined ? 0.25 : 0.5);
    if (hasTax) {
      const label = this.#say('tax');
      pairs.push([this.#say('subtotal'), this.#money(net)]);
      if (hasTable && second !== undefined) pairs.push([label, this.#money(tax)]);
      else for (const share of shares) pairs.push([rated(label, share.rate), this.#money(share.tax)]);
      Object.assign(this.truth, { subtotal: this.#plain(net), tax: this.#plain(tax) });
    } else delete this.truth.subtotal;
    let gross = net + tax;
    if (hasTax && dice.chance(0.12)) {
      const label = this.#say(dice.of(['withheld', 'charge']));
      const size = /^(?:Rou|Run|Arr|Afr)/.test(label) ? dice.between(1, 4) : Math.ceil(net * dice.of([0.05, 0.15]));
      const change = means(label, 'charge') ? size : -size;
      pairs.splice(pairs.length - Number(change > 0), 0, [label, this.#money(change)]);
      gross += change;
    }
    const total: Pair = [this.#say('total'), this.#money(gross)];
    pairs.splice(dice.chance(0.08) ? 0 : pairs.length, 0, total);
    this.truth.total = this.#plain(gross);
    if (dice.chance(0.28) && !/due|pay|zahlen|pag|betal/i.test(total[0])) {
      const isOwing = dice.chance(0.25);
      const paid = isOwing || dice.chance(0.5) ? dice.between(1, Math.ceil(isOwing ? net / 3 : net)) : gross;
      pairs.push(
        [this.#say(isOwing ? 'previous' : 'paid'), this.#money(paid)],
        [this.#say('balance'), this.#money(gross + (isOwing ? paid : -paid))],
      );
    }
    if (hasTable) {
      const cells = shares.map((share) => [`${share.rate}%`, this.#money(share.net), this.#money(share.tax)]);
      for (const row of [['%', this.#say('base'), this.#say('tax')], ...cells]) {
        this.#line++;
        for (const [at, text] of row.entries()) this.canvas.write(text, 0.05 + at * 0.18, this.#line);
      }
      this.#line += 2;
    }
    this.#line = this.#pairs(pairs, 0.57, this.#line + 1, dice.say('apart|apart|apart|apart|inline|across'));
  }

  #notes(): void {
    const dice = this.#dice;
    const hasDue = this.kind === 'invoice' && this.truth.due_date!.length === 0 && dice.chance(0.4);
    const notes = [
      this.#say('note'),
      this.#say('note'),
      ...(hasDue ? [`${this.#say('dueSentence')} ${this.#due()}`] : []),
    ];
    this.#line = this.#block(dice.shuffled(notes), 0.05, this.#line);
  }
}

export function generateInvoice(dice: Dice, group: string): Sample {
  const { canvas, truth, kind } = new Invoice(dice);
  return { group, kind, pages: [canvas.page], truth, origin: 'generated' };
}
