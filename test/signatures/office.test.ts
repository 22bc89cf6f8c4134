import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createIdentity } from '../../scripts/examples/signing/identity.ts';
import {
  docx,
  filesOf,
  para,
  part,
  pptx,
  shape,
  sheet,
  slide,
  wordPart,
  xlsx,
  zip,
  type Files,
} from '../formats/office/build.ts';
import { linked, signOffice } from './office-files.ts';
import { ada, CLAIMED_TIME, recognise, reportOf } from './pdfs.ts';

const SIGNATURE = '_xmlsignatures/sig1.xml';
const footer = wordPart('footer', 'w:ftr', para('Draft'));
const letter = filesOf(docx(para('The fee is $100.'), { footer }));
const signedLetter = await signOffice(letter, ada);
const edited = (files: Files, name: string, from: string | RegExp, to: string) => ({
  ...files,
  [name]: String(files[name]).replace(from, to),
});

test.each([
  ['DOCX', 'rsa', letter],
  ['XLSX', 'ecdsa', filesOf(xlsx({ Fees: sheet([['Fee', 100]]) }))],
  ['PPTX', 'rsa-pss', filesOf(pptx([slide(shape('Fees'))]))],
] as const)('a %s signed with %s verifies', async (_, kind, files) => {
  expect(await recognise(zip(await signOffice(files, await createIdentity('Jörg Müller', kind))))).toEqual({
    report: {
      verdict: 'signed',
      handwritten: [],
      digital: [
        {
          kind: 'approval',
          signer: 'Jörg Müller',
          issuer: 'Jörg Müller',
          signedAt: CLAIMED_TIME,
          intact: true,
          coversWholeFile: true,
          certificate: 'self-signed',
        },
      ],
      emptyFields: [],
    },
    issues: [],
  });
});

test('a second signature and new properties leave the first whole', async () => {
  const twice = await signOffice(signedLetter, await createIdentity('Ben Ito', 'ecdsa'));
  const files = linked(
    { ...twice, 'docProps/core.xml': '<core/>' },
    '_rels/.rels',
    'metadata/core-properties',
    'docProps/core.xml',
  );
  expect(await reportOf(zip(files))).toMatchObject({
    verdict: 'signed',
    digital: [
      { signer: 'Ada Marsh', coversWholeFile: true },
      { signer: 'Ben Ito', coversWholeFile: true },
    ],
  });
});

test.each([
  ['its text', edited(signedLetter, 'word/document.xml', '$100', '$900'), 'word/document.xml'],
  [
    'where a link leads',
    edited(signedLetter, 'word/_rels/document.xml.rels', 'footer.xml', 'other.xml'),
    'document.xml.rels',
  ],
  [
    'a part to nothing',
    Object.fromEntries(Object.entries(signedLetter).filter(([name]) => name !== footer.name)),
    'footer.xml',
  ],
  [
    'the type of a part',
    {
      ...signedLetter,
      '[Content_Types].xml': '<Types><Override PartName="/word/footer.xml" ContentType="text/html"/></Types>',
    },
    'footer.xml',
  ],
  ['the time of signing', edited(signedLetter, SIGNATURE, '2026-02', '2020-02'), 'changed after signing'],
  ['the list of what is signed', edited(signedLetter, SIGNATURE, '<SignedInfo>', '<SignedInfo> '), 'does not match'],
])('changing %s makes it invalid', async (_, files, problem) => {
  expect(await reportOf(zip(files))).toMatchObject({
    verdict: 'invalid',
    digital: [
      { signer: 'Ada Marsh', intact: false, coversWholeFile: false, problem: expect.stringContaining(problem) },
    ],
  });
});

describe('a signature does not cover', () => {
  const header = wordPart('header', 'w:hdr', para('Void'));
  const withHeader = linked(
    { ...signedLetter, [header.name]: header.content! },
    'word/_rels/document.xml.rels',
    'header',
    'header.xml',
  );
  const uncovered = {
    verdict: 'review',
    digital: [{ intact: true, coversWholeFile: false, problem: expect.stringContaining('word/header.xml') }],
  };

  test('a part that was added later', async () => {
    expect(await reportOf(zip(withHeader))).toMatchObject(uncovered);
  });

  test('what only an unsigned manifest lists', async () => {
    const [manifest] = /<Manifest>.*<\/Manifest>/.exec(
      String((await signOffice(withHeader, ada))['_xmlsignatures/sig2.xml']),
    )!;
    expect(
      await reportOf(zip(edited(withHeader, SIGNATURE, '</Signature>', `<Object>${manifest}</Object>$&`))),
    ).toMatchObject(uncovered);
  });
});

test.each([
  ['malformed', edited(signedLetter, SIGNATURE, /<\/SignedInfo>.*/, '<'), 'malformed'],
  ['of an unknown algorithm', edited(signedLetter, SIGNATURE, 'rsa-sha256', 'hmac-sha256'), 'not supported'],
  ['without a certificate', edited(signedLetter, SIGNATURE, /<KeyInfo>.*<\/KeyInfo>/, ''), 'certificate is missing'],
  [
    'with two objects of one id',
    edited(signedLetter, SIGNATURE, '</Signature>', '<Object Id="idPackageObject"/>$&'),
    'two of its elements',
  ],
])('a signature that is %s is reported as such', async (_, files, problem) => {
  expect(await recognise(zip(files))).toMatchObject({
    report: { verdict: 'review', digital: [{ intact: null, problem: expect.stringContaining(problem) }] },
    issues: [{ code: 'unread-signature' }],
  });
});

test('no change to a signed part throws or leaves the file signed', async () => {
  const names = ['word/document.xml', footer.name];
  const property = fc.asyncProperty(
    fc.constantFrom(...names),
    fc.nat(),
    fc.integer({ min: 1, max: 255 }),
    async (name, at, flip) => {
      const bytes = Buffer.from(signedLetter[name]!);
      bytes[at % bytes.length]! ^= flip;
      expect((await reportOf(zip({ ...signedLetter, [name]: bytes }))).verdict).toBe('invalid');
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

describe('signature lines', () => {
  const line = (id: string, signer: string) =>
    `<v:shape><v:imagedata r:id="cross"/><o:signatureline id="{${id}}" o:suggestedsigner="${signer}" issignatureline="t"/></v:shape>`;
  const cross = { name: 'word/media/image1.emf', type: 'image', content: 'EMF' };
  const form = filesOf(
    docx(
      [line('A1', 'Landlord'), line('B2', 'Tenant')]
        .map((each) => para(`<w:r><w:pict>${each}</w:pict></w:r>`))
        .join(''),
      { cross },
    ),
  );

  test('are empty fields, and no signature', async () => {
    expect(await recognise(zip(form))).toMatchObject({
      report: { verdict: 'unsigned', emptyFields: [{ name: 'Landlord' }, { name: 'Tenant' }] },
      issues: [],
    });
  });

  test('make a file partly signed until all are filled', async () => {
    const once = await signOffice(form, ada, '{a1}');
    expect(await reportOf(zip(once))).toMatchObject({
      verdict: 'partly-signed',
      digital: [{ field: 'Landlord' }],
      emptyFields: [{ name: 'Tenant', page: null }],
    });
    expect((await reportOf(zip(await signOffice(once, ada, '{B2}')))).verdict).toBe('signed');
  });

  test('are found on a sheet', async () => {
    const drawing = part('xl/drawings/vmlDrawing1.vml', 'vmlDrawing', 'xml', line('C3', 'Auditor'));
    const workbook = xlsx({ Fees: sheet([['Fee']]), Approval: sheet([], '', { drawing }, 2) });
    expect((await reportOf(zip(filesOf(workbook)))).emptyFields).toEqual([{ name: 'Auditor', page: 2 }]);
  });
});
