import { OctetString } from 'asn1js';
import iconv from 'iconv-lite';
import { ContentInfo, EncapsulatedContentInfo, SignedData } from 'pkijs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { attached, mailOf, mailWith, msgOf, multipart, part, treeOf } from '../support/containers.ts';
import { readFile } from './read-file.ts';

const plain = (text: string) => part('Content-Type: text/plain; charset=utf-8', text);
const html = (markup: string) => part('Content-Type: text/html; charset=utf-8', markup);
const HEADERS = [
  'From: Ada Marsh <ada@example.com>',
  'To: billing@example.org, Jürgen <j@example.org>',
  'Date: 2026-02-16T15:30:00Z',
  'Subject: The signed contract',
].join('\n\n');

function envelope(content: string, contentType = ContentInfo.SIGNED_DATA) {
  const eContent = new OctetString({ valueHex: Buffer.from(content) });
  const signed = new SignedData({
    version: 1,
    encapContentInfo: new EncapsulatedContentInfo({ eContentType: ContentInfo.DATA, eContent }),
  });
  return Buffer.from(new ContentInfo({ contentType, content: signed.toSchema() }).toSchema().toBER());
}

test('a mail has its headers as text and as data, and its body once', async () => {
  const mail = mailWith(
    multipart('alternative', plain('Please pay.'), html('<style>p{}</style><p>Please <b>pay</b>.')),
  );
  const { fileType, content, properties, issues } = await readFile('saved', mail);
  expect({ fileType, content, issues }).toEqual({ fileType: 'EML', content: `${HEADERS}\n\nPlease pay.`, issues: [] });
  expect(properties.mail).toEqual({
    from: { name: 'Ada Marsh', address: 'ada@example.com' },
    to: [{ address: 'billing@example.org' }, { name: 'Jürgen', address: 'j@example.org' }],
    cc: [],
    bcc: [],
    subject: 'The signed contract',
    date: '2026-02-16T15:30:00Z',
  });
});

test.each([
  ['in UTF-16', (mail: string) => iconv.encode(mail, 'utf16le', { addBOM: true })],
  ['from a mailbox', (mail: string) => `From ada@example.com Mon Feb 16 15:30:00 2026\n${mail}`],
])('a mail that was saved %s reads the same', async (_, save) => {
  expect((await readFile('a.eml', save(mailOf('Hello.')))).content).toBe(`${HEADERS}\n\nHello.`);
});

test('a memo with From and To is no mail', async () => {
  expect((await readFile('memo', 'From: Ada\nTo: Staff\nSubject: Parking\n\nPark left.')).fileType).toBe('TXT');
});

test('a forwarded mail is a child with children of its own, and no part of the text', async () => {
  const inner = mailOf('Inner words.', attached('a.txt', 'Deep.'))
    .replaceAll('--mixed', '--in')
    .replace('"mixed"', '"in"');
  const mail = mailOf('See below.', `Content-Type: message/rfc822\r\n\r\n${inner}`);
  expect((await readFile('a.eml', mail)).content).toBe(`${HEADERS}\n\nSee below.`);
  expect((await treeOf(mail)).files).toEqual({
    '!/attachment.eml': expect.any(String),
    '!/attachment.eml!/a.txt': 'Deep.',
  });
});

test('a logo is no document, but a pasted scan and an attached picture are', async () => {
  const picture = async (name: string, width: number, height: number, disposition = 'inline') =>
    part(
      `Content-Type: image/png\r\nContent-ID: <${name}>\r\nContent-Disposition: ${disposition}; filename=${name}.png`,
      await sharp({ create: { width, height, channels: 3, background: 'white' } })
        .png()
        .toBuffer(),
    );
  const body = html('<img src="cid:logo"><img src="cid:sharp" width="120"><img src="cid:scan">');
  const pictures = [
    picture('logo', 200, 60),
    picture('sharp', 900, 900),
    picture('scan', 900, 1200),
    picture('stamp', 90, 90, 'attachment'),
  ];
  const mail = mailWith(multipart('mixed', body, ...(await Promise.all(pictures))));
  expect(Object.keys((await treeOf(mail)).files)).toEqual(['!/scan.png', '!/stamp.png']);
  expect((await readFile('a.eml', mail)).properties.mail?.inlinePictures).toBe(2);
});

const signedPart = multipart('mixed', plain('Signed words.'), attached('a.txt', 'Attached.'));
const clearSigned = multipart(
  'signed',
  signedPart,
  part('Content-Type: application/pkcs7-signature; name=smime.p7s', 'x'),
);
const inOutlook = (messageClass: string, content: string | Buffer) =>
  msgOf({ '001A001F': messageClass, '0037001F': 'Signed' }, [
    { '3707001F': 'smime.p7m', '37010102': Buffer.from(content) },
  ]);

test.each([
  ['beside its content', mailWith(clearSigned)],
  [
    'around its content',
    mailWith(part('Content-Type: application/pkcs7-mime; smime-type=signed-data', envelope(signedPart))),
  ],
  ['beside its content, in Outlook', inOutlook('IPM.Note.SMIME.MultipartSigned', clearSigned)],
  ['around its content, in Outlook', inOutlook('IPM.Note.SMIME', envelope(signedPart))],
])('a mail with a signature %s is read', async (_, mail) => {
  expect((await readFile('a', mail)).content).toMatch(/^(?:\w+: .+\n\n)+Signed words\.$/);
  expect((await treeOf(mail)).files).toEqual({ '!/a.txt': 'Attached.' });
});

test.each([
  mailWith(part('Content-Type: application/pkcs7-mime', envelope('x', ContentInfo.ENVELOPED_DATA))),
  mailWith(multipart('encrypted', part('Content-Type: application/pgp-encrypted', 'Version: 1'))),
])('an encrypted mail is refused (%#)', async (mail) => {
  await expect(readFile('a.eml', mail)).rejects.toMatchObject({ code: 'needs-password', fileType: 'EML' });
});

test('an Outlook message gives its sender, subject, body and attachments', async () => {
  const message = msgOf(
    { '0037001F': 'Rent für März', '0C1A001F': 'Ada Marsh', '0C1F001F': '/O=HARBOR/CN=ADA', '1000001F': 'Please pay.' },
    [{ '3707001F': 'rents.csv', '37010102': Buffer.from('a,b') }, { '3707001F': 'linked.pdf' }],
  );
  expect(await readFile('a.doc', message)).toMatchObject({
    fileType: 'MSG',
    content: 'From: Ada Marsh\n\nSubject: Rent für März\n\nPlease pay.',
  });
  expect((await treeOf(message)).files).toEqual({ '!/rents.csv': 'a,b', '!/linked.pdf': 'corrupt' });
});

test('an older Outlook message is read in the code page of its locale', async () => {
  const russianLocale = Buffer.from('0300f13f060000001904000000000000', 'hex');
  const message = msgOf({ '1000001E': iconv.encode('Счёт во вложении.', 'cp1251') }, [], russianLocale);
  expect((await readFile('a.msg', message)).content).toBe('Счёт во вложении.');
});

test('an Outlook message whose sectors form a circle is refused', async () => {
  const message = msgOf({ '1000001F': 'Please pay.' });
  const [table, directory] = [message.readInt32LE(76), message.readInt32LE(48)];
  message.writeInt32LE(directory, (table + 1) * 512 + 4 * directory);
  await expect(readFile('a.msg', message)).rejects.toMatchObject({ code: 'corrupt', fileType: 'MSG' });
});

test('an Outlook message whose only body is Rich Text is read', async () => {
  const packed = '2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c090020627705b06c647d0a800fa0';
  const message = msgOf({ '10090102': Buffer.from(packed, 'hex') });
  expect(await readFile('a.msg', message)).toMatchObject({ content: 'hello world', issues: [] });
});
