import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readFile } from '../read-file.ts';

const FRENCH = 'Le café est fermé pendant l’été, mais la crêperie d’à côté reste ouverte. Le menu coûte 12 €.';
const RUSSIAN = 'Договор вступает в силу со дня его подписания и действует до конца года.';

test.each([
  ['utf-8', true, FRENCH],
  ['utf-16le', true, FRENCH],
  ['utf-16be', true, FRENCH],
  ['utf-16le', false, FRENCH],
  ['windows-1252', false, FRENCH],
  ['windows-1251', false, RUSSIAN],
  ['cp866', false, RUSSIAN],
  ['shift_jis', false, 'この契約は署名した日から有効になります。支払いは毎月の末日までにお願いします。'],
  ['gbk', false, '本合同自双方签字之日起生效。有效期为一年。'],
])('reads %s (byte-order mark: %s)', async (encoding, addBOM, text) => {
  expect(await readFile('a.txt', iconv.encode(text, encoding, { addBOM }))).toMatchObject({
    content: text,
    issues: [],
  });
});

test('says so when there was too little to tell the encoding by', async () => {
  const { codes } = await readFile('a.csv', iconv.encode('item,price\ntea,£3\ncake,£4\n', 'windows-1252'));
  expect(codes).toEqual(['uncertain-encoding']);
});

test('says so when characters were lost', async () => {
  expect((await readFile('a.txt', 'caf\ufffd au lait')).codes).toEqual(['uncertain-encoding']);
});

test('finds the one accent at the end of a long file', async () => {
  const { content, issues } = await readFile('a.log', `${'plain line\n'.repeat(50_000)}café`);
  expect([content.slice(-4), issues]).toEqual(['café', []]);
});

test.each([
  ['Windows', iconv.encode('Nome;Preço\nJoão;4,50 €\nConceição;7,20 €', 'windows-1252'), ['João', '4,50 €']],
  ['a Mac', Buffer.from('Namn;Pris\rSj\x9astr\x9am;4,50 \xdb\rG\x8avle;7,20 \xdb', 'latin1'), ['Sjöström', '4,50 €']],
])('reads a CSV file with euros from %s', async (_, bytes, row) => {
  expect((await readFile('a.csv', bytes)).grid[1]).toEqual(row);
});

test('reads a log without its colours and cursor movements', async () => {
  const { content, issues } = await readFile('a.log', '\x1b[?25l\x1b[1;31mFAIL\x1b[0m db\x1b[2K\n'.repeat(2));
  expect([content, issues]).toEqual(['FAIL db\nFAIL db', []]);
});
