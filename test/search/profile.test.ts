import { expect, test } from 'vitest';
import { dateInText } from '../../search/document-date.ts';
import { passageOf } from '../../search/passage.ts';
import { stopWordsOf } from '../../search/stop-words.ts';
import { Digest } from '../../search/summary.ts';
import { wordsOfFileName } from '../../search/terms.ts';

test.for([
  ['Invoice date: March 2, 2026', '2026-03-02'],
  ['Berlin, den 3. März 2025', '2025-03-03'],
  ['Madrid, 14 de febrero de 2024', '2024-02-14'],
  ['签订日期：2024年5月6日', '2024-05-06'],
  ['Due date: 2026-04-01\nIssued: 2026-03-02', '2026-03-02'],
  ['Date 03/04/2024, paid 25/04/2024', '2024-04-03'],
  ['Date 03/04/2024', undefined],
  ['made this 11th day of January, 2012, by and between', '2012-01-11'],
  ['Factuurdatum 29 maart 2014', '2014-03-29'],
  ['Date: 28-04-18 14:02', '2018-04-28'],
  ['Sort code 20-11-14, version 1.2.10, code 20-11-45', undefined],
  ['Dated ~~1 May 2020~~ 4 June 2020', '2020-06-04'],
  ['Part 2024-11-05-778', undefined],
])('the date of %j is %s', ([text, date]) => expect(dateInText(text!)).toBe(date));

test.for([
  ['microsoft_2024_annual_report.pdf', 'microsoft 2024 annual report'],
  ['BoardMinutes2023-Q4.docx', 'Board Minutes 2023 Q 4'],
  ['.profile', 'profile'],
])('%s is read as "%s"', ([name, words]) => expect(wordsOfFileName(name!)).toBe(words));

test('a summary takes whole sentences about what the text is about, and topics are no stop words', async () => {
  const blocks = [
    'Rapport',
    'La station de pompage alimente toute la vallée en eau potable. Il a plu mardi dans la matinée.',
    'La station de pompage reçoit des filtres neufs pour son eau potable. Merci de votre aimable lecture.',
  ].map((text) => ({ kind: 'paragraph' as const, text }));
  const digest = new Digest(blocks, await stopWordsOf('fr'));
  expect(digest.summary(1)).toBe('La station de pompage alimente toute la vallée en eau potable.');
  expect(digest.topics().slice(0, 3)).toEqual(['eau potable', 'station', 'pompage']);
});

test('a passage is the stretch with most of the question, and its highlights point at the words', () => {
  const filler = 'Nothing of note is said here. '.repeat(20);
  const weights = new Map([
    ['notic', 0.5],
    ['period', 0.5],
  ]);
  const { passage, highlights } = passageOf(
    { text: `A notice. ${filler}The Notice Periods differ. ${filler}`, headings: [] },
    weights,
  );
  expect(passage).toMatch(/^….{250,300}…$/);
  expect(highlights.map((range) => passage.slice(...range))).toEqual(['Notice Periods']);
});

test("a passage leaves out a chunk's markup, and keeps the author's own signs", () => {
  const text =
    '# Lease\n\n## Stock\n\n# of units: 12\n\n- 5 degrees\n\n- Keys\n\n| Item | Price |\n| --- | --- |\n| Lamp | 9 |';
  expect(passageOf({ text, headings: ['Lease', 'Stock'] }, new Map()).passage).toBe(
    'Lease · Stock · # of units: 12 · - 5 degrees · Keys · Item, Price · Lamp, 9',
  );
});
