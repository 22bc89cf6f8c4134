import { PDFName, PDFString } from '@cantoo/pdf-lib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Refusal } from '../../../core/errors.ts';
import { readContext } from '../../support/read-context.ts';
import { damaged, makePdf, PROSE, read, withoutOcr, type Sheet } from './make-pdf.ts';

const prose = (sheet: Sheet) => sheet.lines(PROSE, 60, 200);
const edited = (bytes: Buffer, from: RegExp | string, to: string) =>
  Buffer.from(bytes.toString('latin1').replace(from, to), 'latin1');

test('properties come from the file, with dates in ISO 8601', async () => {
  const { properties } = await read(
    makePdf((sheet, document) => {
      prose(sheet);
      document.setTitle('Bail d’habitation');
      document.setAuthor('Zoë Marsh');
      const info = document.context.lookup(document.context.trailerInfo.Info) as typeof document.catalog;
      info.set(PDFName.of('CreationDate'), PDFString.of("D:20240301093000+01'00'"));
      info.set(PDFName.of('ModDate'), PDFString.of('D:20240405'));
    }, prose),
  );
  expect(properties).toMatchObject({
    title: 'Bail d’habitation',
    author: 'Zoë Marsh',
    createdAt: '2024-03-01T09:30:00+01:00',
    modifiedAt: '2024-04-05',
    pages: 2,
  });
});

describe('passwords', () => {
  const locked = (userPassword: string) =>
    makePdf(
      (sheet, document) => (
        prose(sheet),
        document.encrypt({ ownerPassword: 'owner', userPassword, permissions: { copying: false } })
      ),
    );

  test('a file with only an owner password is read', async () => {
    const bytes = await locked('');
    expect(bytes.includes('/Encrypt')).toBe(true);
    expect(await read(bytes)).toMatchObject({ content: PROSE.join(' '), codes: [] });
  });

  test('a file that needs one is refused', async () => {
    await expect(read(locked('secret'))).rejects.toMatchObject({ code: 'needs-password' });
  });
});

test('the page limit refuses before any page is read', async () => {
  const bytes = await makePdf(prose, prose, prose);
  let reports = 0;
  const limitedTo = (maxPages: number) => ({ ...readContext({ maxPages }), progress: () => void reports++ });
  await expect(read(bytes, limitedTo(2))).rejects.toMatchObject({
    code: 'too-many-pages',
    message: expect.stringContaining('3 pages'),
  });
  expect(reports).toBe(0);
  expect((await read(bytes, limitedTo(3))).pages).toHaveLength(3);
  expect(reports).toBeGreaterThanOrEqual(3);
});

describe('damage', () => {
  test('bytes before the header do no harm', async () => {
    const bytes = Buffer.concat([Buffer.from('HTTP/1.1 200 OK\r\n\r\n'), await makePdf(prose)]);
    expect(await read(bytes)).toMatchObject({ content: PROSE.join(' '), codes: [] });
  });

  test('a file that is cut short is refused', async () => {
    await expect(read((await makePdf(prose)).subarray(0, 400))).rejects.toMatchObject({ code: 'corrupt' });
  });

  test('a download that holds only zeros after its header is refused without a search', async () => {
    await expect(read(Buffer.from('%PDF-1.7\n'.padEnd(5000, '\0')))).rejects.toMatchObject({
      code: 'corrupt',
      message: expect.stringContaining('no whole object'),
    });
  });

  test('a missing page is named, and the others are read', async () => {
    const { pages, issues } = await read(
      edited(await makePdf(prose, prose, prose), /(\/Kids \[ \d+ 0 R) \d+/, '$1 99'),
    );
    expect(pages.map(({ method }) => method)).toEqual(['text', 'unread', 'text']);
    expect(issues).toMatchObject([{ code: 'unread-page', page: 2 }]);
  });

  test('a file whose trailer is left open goes to pdf-parse, and is degraded', async () => {
    const { content, codes } = await read(damaged(makePdf(prose)));
    expect([content, codes]).toEqual([PROSE.join('\n'), ['fallback-parser']]);
  });

  test('any damage gives a result or a refusal, and leaves the parser fit for the next file', async () => {
    const whole = await makePdf(prose, prose);
    const changes = fc.array(fc.tuple(fc.integer({ min: 8, max: whole.length - 1 }), fc.nat(255)), {
      minLength: 1,
      maxLength: 30,
    });
    await fc.assert(
      fc.asyncProperty(changes, async (some) => {
        const bytes = Buffer.from(whole);
        for (const [at, value] of some) bytes[at] = value;
        await read(bytes, withoutOcr()).catch((error: Error) => {
          expect(error).toBeInstanceOf(Refusal);
          expect(error.cause).not.toBeInstanceOf(TypeError);
        });
      }),
      { seed: 4, numRuns: 60 },
    );
    expect((await read(whole)).pages.map(({ text }) => text)).toEqual([PROSE.join(' '), PROSE.join(' ')]);
  });
});
