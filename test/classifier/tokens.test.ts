import { expect, test } from 'vitest';
import { tokensOf } from '../../classifier/tokens.ts';

test.each([
  ['Markdown', '# Invoice\n\n| Item | Price |\n| :-- | --: |\n| **Lamp** | 4.50 |', 'Invoice\nItem Price\nLamp 4.50'],
  ['links and images', '![logo](logo.png) See [our terms](https://quill.example/terms)', 'See our terms'],
  ['list numbers', '1. Rent\n2) Term', '- Rent\n- Term'],
  ['case and accents', 'ÉCHÉANCE Größe', 'echeance große'],
  ['a word broken at the end of a line', 'agree-\r\nment', 'agreement'],
  ['JSON', '{"dueDate": "2024-06-05", "bill_to": {"name": "Ruth"}}', 'Due date: 05/06/2024 Bill to: Name: Ruth'],
  [
    'XML',
    '<?xml version="1.0"?><a:Order xmlns:a="urn:x"><a:ShipTo id="7">Bath</a:ShipTo></a:Order>',
    'Order Ship to id 7 Bath',
  ],
])('%s makes no difference', (_, marked, plain) => {
  expect(tokensOf(marked)).toEqual(tokensOf(plain));
});

test('numbers count by their shape', () => {
  expect(tokensOf('on 06.05.2024 at 18:02 pay 1.234,50 for 12 in 1999').join(' ')).toBe(
    'on <date> at <time> pay <amount> for <number> in <year>',
  );
});

test('only the opening of a long text is read', () => {
  expect(tokensOf(`${'word '.repeat(1_000_000)}end`)).toEqual(Array(800).fill('word'));
});
