import { dollars } from './dollars.ts';
import { ACCENT, Typesetter } from './typesetter.ts';

const FIRST_YEAR = 2026;
const YEARS = 15;
const FIRST_MONTHLY_RENT = 6500;
const YEARLY_RISE = 1.03;

export async function lease(): Promise<Buffer> {
  const title = 'Commercial Lease Agreement';
  const date = new Date('2025-12-08T10:00:00Z');
  const pdf = await Typesetter.create({ title, author: 'Quay Road Properties LLC', date, family: 'serif', size: 11.5 });
  pdf.text(title, { size: 22, bold: true, color: ACCENT, align: 'centre' }, 12);
  pdf.text(
    'This Lease is made on December 8, 2025 between Quay Road Properties LLC (the “Landlord”) and Harborlight Instruments, Inc. (the “Tenant”).',
  );
  pdf.heading('1. Premises');
  pdf.text(
    'The Landlord leases to the Tenant Suite 300 of the building at 27 Quay Road, Dayton, Ohio, comprising about 5,200 rentable square feet (the “Premises”), for use as offices and a workshop.',
  );
  pdf.heading('2. Term');
  pdf.text(
    'The term of this Lease is fifteen years. It commences on January 1, 2026 and expires on December 31, 2040. The Tenant may renew it once, for five years, by written notice given six months before it expires.',
  );
  pdf.heading('3. Security deposit');
  pdf.text(
    'On signing, the Tenant shall pay a security deposit of $13,000.00. The Landlord shall return it within thirty days after the Tenant surrenders the Premises, less the cost of repairing any damage beyond ordinary wear and tear.',
  );
  pdf.heading('4. Rent schedule');
  pdf.text(
    'The Tenant shall pay base rent in advance on the first day of each month. It rises by 3% each lease year, rounded to the nearest dollar, as follows.',
  );
  pdf.table(
    [
      { header: 'Lease year', width: 0.16 },
      { header: 'From', width: 0.22 },
      { header: 'To', width: 0.24 },
      { header: 'Monthly rent', width: 0.19, right: true },
      { header: 'Annual rent', width: 0.19, right: true },
    ],
    Array.from({ length: YEARS }, (_, index) => {
      const year = FIRST_YEAR + index;
      const rent = Math.round(FIRST_MONTHLY_RENT * YEARLY_RISE ** index);
      return [`Year ${index + 1}`, `January 1, ${year}`, `December 31, ${year}`, dollars(rent), dollars(rent * 12)];
    }),
  );
  pdf.heading('5. Repairs');
  pdf.text(
    'The Landlord shall maintain the roof, the structure and the common areas. The Tenant shall keep the interior of the Premises in good repair, and shall make no alterations without the Landlord’s written consent.',
  );
  pdf.heading('6. Assignment and subletting');
  pdf.text(
    'The Tenant shall not assign this Lease or sublet the Premises without the Landlord’s consent, which shall not be unreasonably withheld.',
  );
  pdf.heading('7. Default');
  pdf.text(
    'If rent remains unpaid ten days after written notice, the Landlord may terminate this Lease and re-enter the Premises. This Lease is governed by the laws of the State of Ohio.',
  );
  return pdf.save();
}
