import { FONTS, Paper, RULES, type Look, type Sample } from './typeset.ts';

export const PROSE =
  'The tenant shall keep the premises in good repair during the whole term, and shall return them at its end in the ' +
  'state in which they were received. Payments that arrive after the fifth day of a month bear interest at the rate ' +
  'agreed between the parties. Neither party may assign its rights without the written consent of the other, which ' +
  'shall not be withheld without good reason.';

const GOODS = [
  'Consulting services',
  'Steel bracket, zinc plated',
  'Annual licence for the Harbour Desk accounting suite, five seats',
  'Delivery',
  'On-site installation and testing of network equipment',
  'USB-C cable 2 m',
  'Replacement filter cartridge for Model X200 Water Purifier',
  'Training workshop',
];
const PAYMENTS = [
  'Card payment GREEN GROCER 4471',
  'Direct debit City Water',
  'Salary',
  'Transfer to savings account ending 0042 with reference Holiday Fund',
  'ATM withdrawal',
  'Standing order to Northgate Property Management Ltd for rent',
  'Interest',
];
const ACCOUNTS = [
  'Cash and cash equivalents',
  'Accounts receivable, net of allowance for doubtful accounts',
  'Inventories',
  'Prepaid expenses',
  'Goodwill',
  'Property, plant and equipment',
  'Deferred income taxes',
  'Accrued compensation and related benefits of employees',
];
const DUTIES = [
  'Reviews the monthly accounts and reports any difference to the board',
  'Keeps the register of members',
  'Approves purchases above the agreed limit, after asking for three offers',
  'None',
  'Answers questions from the public within ten working days',
  'Signs contracts',
];

/** Seeded choices. */
class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  below(limit: number) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor(((Math.imul(this.state ^ (this.state >>> 15), 2246822519) >>> 0) / 2 ** 32) * limit);
  }

  pick<T>(items: readonly T[]) {
    return items[this.below(items.length)]!;
  }

  amount(decimals = 2) {
    const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
    return (10 + this.below(10 ** (4 + this.below(3))) / 100).toLocaleString('en-US', digits);
  }

  rows(least: number, most: number, rowOf: (index: number) => string[]) {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => rowOf(index));
  }
}

export const KINDS = {
  invoice(dice: Dice): Sample {
    const [before, after] = dice.pick([
      ['$', ''],
      ['', ' €'],
      ['', ''],
      ['EUR ', ''],
    ]);
    const price = () => before + dice.amount() + after;
    const items = dice.rows(1, 7, (index) => [
      `${index + 1}`,
      dice.pick(GOODS),
      `${1 + dice.below(20)}`,
      price(),
      price(),
    ]);
    const totals = ['Subtotal', 'VAT 20%', 'Total'].slice(dice.below(3)).map((label) => ['', '', '', label, price()]);
    const from = dice.below(2);
    const rows = [['No.', 'Description', 'Qty', 'Unit price', 'Amount'], ...items, ...totals];
    return { rows: rows.map((row) => row.slice(from)), headerRows: 1, align: 'llrrr'.slice(from) };
  },
  rent(dice: Dice): Sample {
    const period = dice.pick([
      (year: number) => `January 1, ${year} - December 31, ${year}`,
      (year: number) => `01/01/${year} to 12/31/${year}`,
      (year: number) => `Months ${(year - 2030) * 12 + 1}-${(year - 2029) * 12}`,
    ]);
    const years = dice.rows(2, 8, (index) => [
      `${index + 1}`,
      period(2030 + index),
      `$${dice.amount()}`,
      `$${dice.amount()}`,
    ]);
    const rows = [['Lease Year', 'Period', 'Monthly Base Rent', 'Annual Base Rent'], ...years];
    return { rows, headerRows: 1, align: dice.pick(['llrr', 'cccc', 'llll']), widest: 24 };
  },
  bank(dice: Dice): Sample {
    const date = dice.pick([
      (day: number) => `${day} Mar 2031`,
      (day: number) => `2031-03-${10 + day}`,
      (day: number) => `Mar ${day}`,
    ]);
    const entries = dice.rows(4, 16, (index) => {
      const sums = dice.below(3) ? [dice.amount(), ''] : ['', dice.amount()];
      return [date(index + 2), dice.pick(PAYMENTS), ...sums, dice.amount()];
    });
    const rows = [
      ['Date', 'Details', 'Paid out', 'Paid in', 'Balance'],
      [date(1), 'Opening balance', '', '', dice.amount()],
      ...entries,
    ];
    return { rows, headerRows: 1, align: 'llrrr' };
  },
  statement(dice: Dice): Sample {
    const sum = () => dice.pick([dice.amount(0), dice.amount(0), dice.amount(0), `(${dice.amount(0)})`, '—']);
    const section = (name: string, colon: string) => [
      [name + colon, '', ''],
      ...dice.rows(2, 5, (index) => [
        `  ${dice.pick(ACCOUNTS)}`,
        ...[sum(), sum()].map((text) => (index ? text : `$ ${text}`)),
      ]),
      [`    Total ${name.toLowerCase()}`, `$ ${dice.amount(0)}`, `$ ${dice.amount(0)}`],
    ];
    const header = [
      ['', 'December 31,', '<'],
      ['', '2031', '2030'],
    ].slice(dice.below(2));
    const colon = dice.pick([':', '']);
    const rows = [...header, ...section('Current assets', colon), ...section('Other assets', colon)];
    return { rows, headerRows: header.length, align: 'lrr', widest: 22 };
  },
  results(dice: Dice): Sample {
    const score = () => (dice.below(1000) / 10).toFixed(1);
    const names = ['Baseline', 'Linear model', 'Random forest', 'Ours (small)', 'Ours (large)', 'Human'];
    const body = dice.rows(3, 6, (index) => [names[index]!, score(), score(), score(), score(), score()]);
    const header = [
      ['Method', 'Validation', '<', '<', 'Test', '<'],
      ['^', 'Prec.', 'Recall', 'F1', 'Prec.', 'Recall'],
    ];
    return { rows: [...header, ...body], headerRows: 2, align: dice.pick(['lccccc', 'lrrrrr']) };
  },
  duties(dice: Dice): Sample {
    const offices = [
      'Treasurer',
      'Secretary',
      'Chair of the audit and risk committee',
      'Press officer',
      'Auditor',
      'Clerk',
    ];
    const body = dice.rows(4, 6, (index) => [
      offices[index]!,
      dice.pick(DUTIES),
      dice.pick(['Weekly', 'Monthly', 'On request']),
    ]);
    return {
      rows: [['Office', 'Duty', 'How often'], ...body],
      headerRows: 1,
      align: 'lll',
      widest: dice.pick([12, 16, 20]),
    };
  },
};

/** What else is on the page. `draw` sets the table with its top at `y`. */
const SETTINGS: Record<
  string,
  (paper: Paper, draw: (y: number) => { right: number; bottom: number }, space: number) => void
> = {
  prose(paper, draw, space) {
    const { bottom } = draw(paper.paragraph(PROSE, 50, 40, 500) + space);
    paper.paragraph(PROSE, 50, bottom + space, 500);
  },
  report(paper, draw, space) {
    paper.text('Annual report', 50, 20);
    paper.text('Page 7', 520, 20);
    paper.rule(50, 34, 560, 34);
    paper.text('Table 3: Figures for the year', 50, 60, true);
    const { bottom } = draw(60 + 1.8 * paper.em);
    paper.text('Source: our own records.', 50, bottom + 0.4 * paper.em);
    paper.paragraph(PROSE, 50, bottom + 2 * paper.em + space, 500);
    paper.rule(50, 1380, 560, 1380);
  },
  columns(paper, draw, space) {
    const { right, bottom } = draw(paper.paragraph(PROSE, 50, 40, 200, true) + space);
    paper.paragraph(PROSE, 50, bottom + space, 200, true);
    paper.paragraph(`${PROSE} `.repeat(4), Math.max(right, 250) + 18, 40, 230, true);
  },
  letter(paper, draw, space) {
    const lines = [
      ['Harbour Supplies Ltd', 'Number: 2031-0042'],
      ['12 Quay Street', 'Date: 3 March 2031'],
      ['Portsmouth PO1 2AB', 'Terms: 30 days'],
    ];
    lines.forEach((texts, index) =>
      texts.forEach((text, side) => paper.text(text, 50 + 300 * side, 40 + index * 1.2 * paper.em)),
    );
    const { bottom } = draw(40 + 4.6 * paper.em + space);
    paper.text('Thank you.', 50, bottom + space);
  },
  twice(paper, draw, space) {
    const { bottom } = draw(20);
    paper.text('Previous year', 50, bottom + paper.em + space, true);
    draw(bottom + 3 * paper.em + space);
  },
};

/** A table of one kind, in a look and a setting that the seed decides. */
export async function samplePage(kind: keyof typeof KINDS, seed: number) {
  const dice = new Dice(seed);
  const sample = KINDS[kind](dice);
  const look: Look = {
    rules: RULES[seed % RULES.length]!,
    gap: dice.pick([1.1, 1.5, 2.5, 4]),
    padding: dice.pick([0.1, 0.4, 0.7, 1.2]),
    centred: dice.below(4) === 0,
    boldHeader: dice.below(4) > 0,
  };
  const paper = await Paper.blank(dice.pick(Object.keys(FONTS) as (keyof typeof FONTS)[]), dice.pick([8, 9, 10, 11]));
  const setting = dice.pick(Object.keys(SETTINGS));
  let copies = 0;
  const draw = (y: number) => {
    copies++;
    return paper.table(sample, look, 50, y);
  };
  SETTINGS[setting]!(paper, draw, dice.pick([0.8, 1.5, 2.5]) * paper.em);
  return { paper, sample, look, setting, copies };
}
