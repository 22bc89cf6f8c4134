import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { zip } from './office/build.ts';
import { readFile } from './read-file.ts';

const page = (html: string | Buffer) => readFile('a.html', html);

test.each([
  ['<p hidden>secret</p>', 'hidden-run'],
  ['<style>div > .x { display: none }</style><div><b class="a x">secret</b></div>', 'hidden-run'],
  ['<style>.x { display: none !important }</style><p class="x" style="display: block">secret</p>', 'hidden-run'],
  ['<p style="font-size: 0">secret</p>', 'hidden-run'],
  ['<p style="color: #FFF">secret</p>', 'background-colour'],
  ['<p style="max-height: 0; overflow: hidden">secret</p>', 'clipped'],
  ['<p style="position: absolute; left: -9999px">secret</p>', 'off-page'],
])('leaves out and counts %s', async (html, kind) => {
  const { content, properties } = await page(`<p>Shown</p>${html}`);
  expect([content, properties.hidden]).toEqual(['Shown', [{ kind, page: null, count: 6 }]]);
});

test.each([
  '<div style="font-size: 0"><p style="font-size: 14px">Shown</p></div>',
  '<table bgcolor="#003366"><tr><td style="color: white">Shown</table>',
  '<link rel="stylesheet" href="dark.css"><p style="color: white">Shown</p>',
  '<style>.x { display: none } @media (min-width: 768px) { .x { display: block } }</style><p class="x">Shown</p>',
  '<style>@media print { p { display: none } } p::after { display: none }</style><p>Shown</p>',
  '<style>#y { display: block } .x { display: none }</style><p id="y" class="x">Shown</p>',
  '<body style="display: none"><p>Shown</p>',
])('keeps %s', async (html) => {
  expect((await page(html)).content).toBe('Shown');
});

test('a cell keeps its bullets only if it has several', async () => {
  const { grid } = await page('<table><tr><td><ul><li>40</ul><td><ul><li>a<li>b</ul></table>');
  expect(grid).toEqual([['40', '• a\n• b']]);
});

test('a form shows its values, and no password', async () => {
  const form = '<input value="Ada"><input type="password" value="x"><select><option>S<option selected>M</select>';
  expect((await page(`<p>Name:${form}`)).content).toBe('Name: Ada M');
});

test.each([
  ['windows-1250', 'windows-1250'],
  ['utf-8', 'windows-1250'],
  ['utf-16', 'utf-8'],
])('reads a page in %s that declares %s', async (encoding, declared) => {
  expect((await page(iconv.encode(`<meta charset="${declared}"><p>Żuraw`, encoding))).content).toBe('Żuraw');
});

test('tags that are never closed cost no text, up to a limit', async () => {
  expect((await page('<div><font>a'.repeat(2000))).content.replace(/\s/g, '')).toBe('a'.repeat(2000));
  await expect(page('<b>'.repeat(10_001))).rejects.toMatchObject({ code: 'nested-too-deep' });
});

test('a saved page that is cut short says so', async () => {
  const mht =
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n\n<p>Star';
  expect(await readFile('a', mht)).toMatchObject({ fileType: 'MHT', content: 'Star', codes: ['malformed-content'] });
});

const book = (more = {}) =>
  zip({
    'META-INF/container.xml': '<container><rootfile full-path="o/book.opf"/></container>',
    'o/book.opf':
      '<package><item id="a" href="a.xhtml"/><item id="b" href="b%20b.xhtml"/><itemref idref="b"/><itemref idref="a"/></package>',
    'o/a.xhtml': '<html><head><title/></head><p>Second</p></html>',
    'o/b b.xhtml': '<p>First</p>',
    ...more,
  });

test('a book is read in the order of its spine, unless it is protected', async () => {
  expect(await readFile('a.zip', book())).toMatchObject({ fileType: 'EPUB', content: 'First\n\nSecond' });
  const locked = book({ 'META-INF/encryption.xml': '<e><enc:CipherReference URI="o/a.xhtml"/></e>' });
  await expect(readFile('a.epub', locked)).rejects.toMatchObject({ code: 'needs-password' });
});
