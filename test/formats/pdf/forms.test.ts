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
