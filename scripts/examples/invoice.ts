import { dollars } from './dollars.ts';
import { ACCENT, MUTED, Typesetter } from './typesetter.ts';

const ITEMS: [description: string, quantity: number, price: number][] = [
  ['Oak workbench, 180 cm', 4, 640],
  ['Steel shelving unit', 10, 129.5],
  ['LED task lamp', 12, 48],
  ['Anti-fatigue floor mat', 8, 36.25],
  ['Delivery and assembly', 1, 279],
];
const TAX_RATE = 0.075;

export async function invoice(): Promise<Buffer> {
  const author = 'Alder & Finch Supply Co.';
  const date = new Date('2026-03-02T09:00:00Z');
  const pdf = await Typesetter.create({ title: 'Invoice INV-2026-0142', author, date, family: 'sans', size: 10.5 });
  pdf.text('Invoice INV-2026-0142', { size: 24, bold: true, color: ACCENT }, 4);
  pdf.text(author, { bold: true }, 0);
  pdf.text('418 Foundry Street, Columbus, OH 43215\nbilling@alderfinch.example', { color: MUTED }, 10);
  pdf.rule();
  pdf.text('Invoice date: March 2, 2026\nDue date: April 1, 2026\nYour order: PO-7731');
  pdf.heading('Bill to');
  pdf.text('Harborlight Instruments, Inc.\n27 Quay Road, Suite 300, Dayton, OH 45402', {}, 18);

  const subtotal = ITEMS.reduce((sum, [, quantity, price]) => sum + quantity * price, 0);
  pdf.table(
    [
      { header: 'Description', width: 0.49 },
      { header: 'Quantity', width: 0.15, right: true },
      { header: 'Unit price', width: 0.18, right: true },
      { header: 'Amount', width: 0.18, right: true },
    ],
    [
      ...ITEMS.map(([item, quantity, price]) => [item, String(quantity), dollars(price), dollars(quantity * price)]),
      ['Subtotal', '', '', dollars(subtotal)],
      ['Sales tax (7.5%)', '', '', dollars(subtotal * TAX_RATE)],
      ['Total due', '', '', dollars(subtotal + subtotal * TAX_RATE)],
    ],
    1,
  );
  pdf.heading('Payment terms');
  pdf.text(
    'Payment is due within 30 days, by bank transfer or by check payable to Alder & Finch Supply Co. Please quote the invoice number with your payment. Overdue balances carry interest of 1% a month.',
  );
  pdf.text('Thank you for your business.', { color: MUTED });
  return pdf.save();
}
