import { PDFName, PDFString } from '@cantoo/pdf-lib';
import { expect, test } from 'vitest';
import { contentOfPage, HEIGHT, makePdf, PROSE, read } from './make-pdf.ts';

const boxAt = (x: number, baseline: number, width = 200) => ({ x, y: HEIGHT - baseline - 4, width, height: 16 });

test.each(['drawn', 'not drawn'])('values stand next to their labels when they are %s', async (state) => {
  const content = await contentOfPage((sheet, document) => {
    const form = document.getForm();
    sheet
      .text('Tenant: ______________________', 60, 200)
      .text('Floor:', 60, 230)
      .text('Pets allowed', 80, 260)
      .text('Smoking allowed', 80, 290);
    const tenant = form.createTextField('tenant');
    tenant.setText('Ada Quill');
    tenant.addToPage(sheet.page, boxAt(102, 200));
    const floor = form.createDropdown('floor');
    floor.addOptions(['Ground', 'Second']);
    floor.select('Second');
    floor.addToPage(sheet.page, boxAt(102, 230));
    const pets = form.createCheckBox('pets');
    pets.addToPage(sheet.page, boxAt(60, 260, 14));
    pets.check();
    form.createCheckBox('smoking').addToPage(sheet.page, boxAt(60, 290, 14));
    if (state === 'not drawn')
      for (const field of [tenant, floor]) field.acroField.getWidgets()[0]!.dict.delete(PDFName.of('AP'));
  });
  expect(content.split('\n\n')).toEqual(['Tenant: Ada Quill', 'Floor: Second', '☒ Pets allowed', '☐ Smoking allowed']);
});

test('only the chosen radio button is ticked', async () => {
  const content = await contentOfPage((sheet, document) => {
    const group = document.getForm().createRadioGroup('payment');
    for (const [name, y] of [
      ['Cash', 200],
      ['Card', 230],
    ] as const)
      group.addOptionToPage(name, sheet.text(name, 80, y).page, boxAt(60, y, 14));
    group.select('Card');
  });
  expect(content).toBe('☐ Cash\n\n☒ Card');
});

test('a password field is left out', async () => {
  const content = await contentOfPage((sheet, document) => {
    const field = document.getForm().createTextField('pin');
    field.enablePassword();
    field.setText('4711');
    field.addToPage(sheet.text('Your PIN:', 60, 200).page, boxAt(120, 200));
  });
  expect(content).toBe('Your PIN:');
});

test('typed-on text and stamps are in place, and comments follow the page', async () => {
  const content = await contentOfPage((sheet, { context }) => {
    const Resources = { Font: { F: sheet.fonts.bold.ref } };
    const stamp = context.stream('BT /F 12 Tf 2 4 Td (Paid in full) Tj ET', {
      Subtype: 'Form',
      BBox: [0, 0, 100, 20],
      Resources,
    });
    sheet
      .lines(PROSE, 60, 300)
      .annotate({
        Subtype: 'Text',
        Rect: [20, 700, 40, 720],
        T: PDFString.of('Ada'),
        Contents: PDFString.of('Too short?'),
      })
      .annotate({ Subtype: 'FreeText', Rect: [60, 600, 260, 620], Contents: PDFString.of('Received on 3 May') })
      .annotate({ Subtype: 'Stamp', Rect: [60, 300, 160, 320], AP: { N: context.register(stamp) } });
  });
  expect(content.split('\n\n')).toEqual([
    'Received on 3 May',
    PROSE.join(' '),
    'Paid in full',
    'Comment by Ada: Too short?',
  ]);
});

test('attached files are counted, and a reader of the text alone is told that they are not in it', async () => {
  const { issues, properties } = await read(
    makePdf((sheet, document) => (sheet.lines(PROSE, 60, 200), document.attach(Buffer.from('a,b'), 'rents.csv'))),
  );
  expect([properties.members, issues]).toMatchObject([1, [{ code: 'unread-member' }]]);
});

test('a dynamic XFA form whose XML holds no form says so', async () => {
  const { issues } = await read(
    makePdf((sheet, { catalog, context }) => {
      sheet.text('Please wait...', 60, 200);
      catalog.set(PDFName.of('AcroForm'), context.obj({ Fields: [], XFA: context.register(context.stream('<xdp/>')) }));
      catalog.set(PDFName.of('NeedsRendering'), context.obj(true));
    }),
  );
  expect(issues).toEqual([{ code: 'unread-part', message: expect.stringContaining('XFA') }]);
});

test('a dynamic XFA form gives its filled values in place of its placeholder page', async () => {
  const text = (words: string) => `<value><text>${words}</text></value>`;
  const xml = `<xdp:xdp><template><subform name="order" layout="tb">
    <draw>${text('Berth request')}</draw>
    <field name="vessel"><caption>${text('Vessel:')}</caption></field>
    <field name="quay"><items><text>North</text></items><items save="1"><text>N</text></items></field>
    <field name="power"><ui><checkButton/></ui><caption>${text('Needs power')}</caption></field>
    <draw presence="hidden">${text('For the office')}</draw>
    <subform layout="table"><subform layout="row"><draw>${text('Day')}</draw><draw>${text('Fee')}</draw></subform>
    <subform name="stay" layout="row"><occur max="-1"/><field name="day"/><field name="fee"/></subform></subform>
    </subform></template><xfa:datasets><xfa:data><order><vessel>Żuraw</vessel><quay>N</quay><power>1</power>
    <stay><day>Mon</day><fee>40</fee></stay><stay><day>Tue</day><fee>45</fee></stay></order></xfa:data></xfa:datasets></xdp:xdp>`;
  const { pages, issues } = await read(
    makePdf((sheet, { catalog, context }) => {
      sheet.text('Please wait...', 60, 200);
      const XFA = context.register(context.flateStream(Buffer.from(xml)));
      catalog.set(PDFName.of('AcroForm'), context.obj({ Fields: [], XFA }));
      catalog.set(PDFName.of('NeedsRendering'), context.obj(true));
    }),
  );
  expect(pages[0]!.blocks.map(({ text }) => text)).toEqual([
    'Berth request',
    'Vessel: Żuraw',
    'quay: North',
    '☒ Needs power',
    'Day\tFee\nMon\t40\nTue\t45',
  ]);
  expect(issues).toEqual([]);
});
