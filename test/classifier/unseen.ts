// Model-labelled texts that are not in the training set.
export const UNSEEN: [classes: string, text: string][] = [
  [
    'bank_statement',
    'Weir Savings. Statement for May 2024. Opening balance 310.20\n05/02 Transfer from R. Amari 200.00 510.20\n05/09 ATM withdrawal 60.00 450.20\nClosing balance 450.20',
  ],
  [
    'contract amendment',
    '# SIXTH AMENDMENT TO LEASE\n\nThis is made between Birch Estates LLC ("Landlord") and Tern Labs Inc. ("Tenant"). Landlord leases to Tenant the premises of 4,200 square feet in the Building. Tenant shall pay base rent of $9,100.00 on the first day of each month, and its share of operating expenses. The security deposit stays with Landlord.',
  ],
  [
    'receipt',
    '# PAYMENT RECEIPT\n\nName: Ida Brandt\n\nAddress: 7 Elm Court\n\nDate: 04/02/2024\n\nReference number: 88213\n\nDescription: Evening course\n\nAmount: $120.00\n\nSignature:',
  ],
  [
    'credit_note',
    'Tern Labs Inc.\n\n# Credit Note\n\nInvoice No. 5521\n\nBill to: Birch Estates\n\n| Item | Qty | Price | Amount |\n| --- | --- | --- | --- |\n| Filter | 2 | 15.00 | 30.00 |\n\nSubtotal 30.00 Tax 2.40 Total 32.40',
  ],
  [
    'invoice',
    'Tern Labs Inc.\n\n# Invoice\n\nInvoice No. 5522\n\nBill to: Birch Estates\n\nFilter 2 15.00 30.00\n\nLess credit note 17: 10.00\n\nAmount due 20.00',
  ],
  [
    'advertisement',
    'Grand opening this Saturday! The freshest pizza in town, straight from our wood oven. Buy one, get one free with this coupon. Order online today. Offer ends June 30.',
  ],
  [
    'contract',
    'Catering Agreement. This Agreement is entered into by and between Olive Tree Kitchens (the "Caterer") and Rowan College (the "Client"). The Caterer shall serve lunch on each school day. The Client shall pay monthly. Either party may terminate upon written notice.',
  ],
  [
    'contract lease',
    'Apartment Lease. The Landlord lets flat 6, Weir House, to the Tenant for one year. The Tenant shall pay a monthly rent of $980 and a security deposit, and shall keep the premises clean.',
  ],
  [
    'contract amendment',
    'Second Amendment to the License Agreement dated July 9, 2019. The parties agree that Section 4 is hereby amended to add Canada to the Territory. Except as amended, the Agreement remains in full force and effect.',
  ],
  [
    'email',
    'From: Ruth Amari <ruth@quill.example>\nSent: Monday, May 6, 2024 8:31 AM\nTo: Leo Brandt\nSubject: FW: proofs\n\nLeo, the printer sent these last night. Can you check page 4? Thanks, Ruth',
  ],
  [
    'form',
    'Volunteer Registration Form\nPlease print clearly.\nFull name: ______ Address: ______ Phone: ______\nDo you have a driving licence? Yes No\nSignature: ______ Date: ______\nFor office use only',
  ],
  [
    'invoice',
    'Quill Press\nInvoice 7718\nInvoice date: 05/06/2024\nBill to: Rowan College\nProspectus, 48 pages 2,000 1.10 2,200.00\nTax 176.00\nBalance due $2,376.00\nTerms: net 30',
  ],
  [
    'letter',
    '14 Weir Lane, Bath\n3 June 2021\n\nDear Mrs. Amari,\n\nI am writing to thank you for the care that your staff took of my father. We were very grateful.\n\nYours sincerely,\nLeo Brandt',
  ],
  [
    'memo',
    'MEMO\nTO: Branch librarians\nFROM: R. Amari\nDATE: May 6, 2024\nSUBJECT: Summer hours\nFrom June, all branches close at six. Please update your signs.',
  ],
  [
    'news',
    'Ferry strike enters second week\nBy Leo Brandt\nDOVER (AP) - Talks between the union and the port broke down Thursday, officials said, leaving thousands stranded. "We are not going back," a union spokesman told reporters.',
  ],
  ['note', "Ruth - pls call Leo re the proofs, he's out after 3. Thanks, Jo"],
  [
    'purchase_order',
    'Rowan College\nPurchase Order 3310\nVendor: Quill Press\nRequired by: 06/01/2024\nProspectus 2,000 1.10 2,200.00\nPlease confirm this order. Authorized by: R. Amari',
  ],
  [
    'receipt',
    'WEIR LANE GROCERY\n06/05/24 18:02 Till 2\nOat milk 1.95\nApples 2.40\nTOTAL 4.35\nCash 5.00\nChange 0.65\nThank you for shopping with us',
  ],
  [
    'report',
    'Library Service Progress Report, second quarter\nSummary. Loans rose 6% compared with the previous year.\nFindings. Two branches remained below target.\nRecommendations. Opening hours should be reviewed.',
  ],
  [
    'resume',
    'Leo Brandt, leo@quill.example\nProfile: typesetter with ten years of experience.\nWork experience: Quill Press, 2016 - present. Managed a team of four.\nEducation: BA in Design, Rowan College\nSkills: InDesign, proofreading',
  ],
  [
    'scientific',
    'Salt tolerance in barley seedlings\nR. Amari and L. Brandt, Department of Botany\nAbstract. Root growth was measured at five concentrations of sodium chloride. It decreased significantly (p < 0.05). These results suggest that ion transport is involved (Cole et al., 2011).',
  ],
  [
    'shipping_order',
    'Delivery note 552\nShip to: Rowan College\nCarrier: Weir Couriers. Tracking number 88120\n20 cartons of prospectuses, gross weight 310 kg\nReceived in good condition:',
  ],
  [
    'stock_report',
    'Paper store inventory, May 2024\nItem, On hand, Reorder level\nMatt 130 g, 42, 20\nGloss 170 g, 8, 15\nKraft board, 63, 10',
  ],
  [
    'invoice',
    'Imprimerie Plume. Facture n° 771. Client : Lycée Colbert. Brochures 500 1,10 550,00. Total HT 550,00 TVA 110,00 Total TTC 660,00 €. Échéance : 30/06/2024',
  ],
  [
    'invoice',
    'Druckerei Feder. Rechnung Nr. 771. Rechnungsdatum 06.05.2024. Broschüren 500 1,10 550,00. MwSt. 104,50. Gesamtbetrag 654,50 €. Bitte überweisen Sie innerhalb von 14 Tagen.',
  ],
  [
    'invoice',
    'Imprenta Pluma. Factura n.º 771. Cliente: Colegio Goya. Catálogos 500 1,10 550,00. IVA 115,50. Total a pagar 665,50 €. Fecha de vencimiento: 30/06/2024',
  ],
  [
    'contract lease',
    'Wohnungsmietvertrag. Der Vermieter vermietet dem Mieter die Wohnung im zweiten Stock. Die Miete beträgt monatlich 740 Euro. Die Kaution ist bei Einzug fällig.',
  ],
  [
    'purchase_order',
    'Lycée Colbert. Bon de commande n° 3310. Fournisseur : Imprimerie Plume. Brochures 500 1,10. Merci de nous livrer avant le 1er juin.',
  ],
  [
    'letter',
    'Madrid, 6 de mayo de 2024. Estimado señor Gil: Le escribo para comunicarle que su solicitud ha sido aceptada. Reciba un cordial saludo. Atentamente, Rosa Vidal',
  ],
  [
    'invoice',
    '{"invoiceNumber":"7718","dueDate":"2024-06-05","billTo":{"name":"Rowan College"},"lineItems":[{"description":"Prospectus","quantity":2000,"unitPrice":1.10}],"amountDue":2376.00}',
  ],
  [
    'stock_report',
    '<?xml version="1.0"?><Inventory><Item><Sku>P-130</Sku><QuantityOnHand>42</QuantityOnHand><ReorderLevel>20</ReorderLevel></Item></Inventory>',
  ],
];

export const WITHOUT_LABEL: [what: string, text: string][] = [
  [
    'a novel',
    'The miller had three daughters, and the youngest would not sleep. Every night she went down to the weir and stood there until the moon had set. "What do you see?" her father asked her once, but she only smiled.',
  ],
  [
    'source code',
    'export function total(invoice) {\n  let sum = 0;\n  for (const line of invoice.lines) { sum += line.amount; }\n  return sum;\n}',
  ],
  [
    'a table of numbers',
    '| x | y | z |\n| --- | --- | --- |\n| 1 | 0.52 | 310 |\n| 2 | 0.57 | 296 |\n| 3 | 0.61 | 288 |\n| 4 | 0.70 | 251 |',
  ],
  ['settings', '{"retries": 3, "timeout": 500, "logging": {"level": "debug", "colour": false}, "plugins": ["search"]}'],
  [
    'an Italian story',
    'Quella sera il nonno non volle cenare. Era rimasto alla finestra per ore, con gli occhi fissi sul mare che non si vedeva più.',
  ],
];
