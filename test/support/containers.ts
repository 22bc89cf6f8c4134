// Archives and mail, made from their members.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { PDFDocument } from '@cantoo/pdf-lib';
import CFB from 'cfb';
import { zipSync } from 'fflate';
import { pack } from 'tar-stream';
import { unpackTree } from '../../formats/members/tree.ts';
import { example } from './docai.ts';

type Files = Record<string, string | Uint8Array>;

/** The same members always give the same bytes. */
export function zipOf(files: Files, level: 0 | 6 = 6) {
  const members = Object.entries(files).map(([name, content]) => [name, Buffer.from(content)]);
  return Buffer.from(zipSync(Object.fromEntries(members), { level, mtime: '2026-01-01' }));
}

export function tarOf(files: Files) {
  const archive = pack();
  for (const [name, content] of Object.entries(files))
    archive.entry({ name, mtime: new Date(0) }, Buffer.from(content));
  archive.finalize();
  return buffer(archive as never);
}

export function oleOf(streams: Files) {
  const file = CFB.utils.cfb_new();
  for (const [name, content] of Object.entries(streams)) CFB.utils.cfb_add(file, `/${name}`, Buffer.from(content));
  return Buffer.from(CFB.write(file, { type: 'buffer' }));
}

/** An Outlook message from MAPI properties by their tags. `fixed` are the entries of those that are numbers. */
export function msgOf(properties: Files, attachments: Files[] = [], fixed = Buffer.alloc(0)) {
  const streams = (folder: string, values: Files) =>
    Object.entries(values).map(([tag, value]) => [
      `${folder}__substg1.0_${tag}`,
      typeof value === 'string' ? Buffer.from(value, 'utf16le') : value,
    ]);
  return oleOf({
    '__properties_version1.0': Buffer.concat([Buffer.alloc(32), fixed]),
    ...Object.fromEntries(streams('', properties)),
    ...Object.fromEntries(attachments.flatMap((each, at) => streams(`__attach_version1.0_#0000000${at}/`, each))),
  });
}

/** `files` has the text of each file inside, or the code of its refusal, by its path. */
export async function treeOf(bytes: string | Buffer, name = 'a', limits = {}) {
  const texts = new Map<string, string>();
  const all = { maxFileSize: 2 ** 28, maxUnpackedBytes: 2 ** 30, ...limits };
  const { nodes, issues } = await unpackTree(Buffer.from(bytes), name, all, {
    keep: async (path, content) => void texts.set(path, String(content)),
    mayOpen: async () => true,
  });
  return {
    issues,
    files: Object.fromEntries(nodes.map(({ path, refusal }) => [path, refusal?.code ?? texts.get(path)])),
  };
}

/** One part of a mail, with its headers. */
export const part = (headers: string, content: string | Uint8Array) =>
  `${headers}\r\nContent-Transfer-Encoding: base64\r\n\r\n${Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\r\n')}`;

export const attached = (name: string, content: string | Uint8Array) =>
  part(`Content-Type: application/octet-stream\r\nContent-Disposition: attachment; filename="${name}"`, content);

export const multipart = (kind: string, ...parts: string[]) =>
  `Content-Type: multipart/${kind}; boundary="${kind}"\r\n\r\n${parts.map((each) => `--${kind}\r\n${each}\r\n`).join('')}--${kind}--\r\n`;

export const mailWith = (body: string) =>
  [
    'From: Ada Marsh <ada@example.com>',
    'To: billing@example.org, =?utf-8?q?J=C3=BCrgen?= <j@example.org>',
    'Subject: The signed contract',
    'Date: Mon, 16 Feb 2026 16:30:00 +0100',
    'MIME-Version: 1.0',
    body,
  ].join('\r\n');

export const mailOf = (text: string, ...attachments: string[]) =>
  mailWith(multipart('mixed', part('Content-Type: text/plain; charset=utf-8', text), ...attachments));

/** A ZIP that holds a mail with a signed PDF, a scan and a damaged file. */
export const fiveFiles = () =>
  zipOf({
    'mail.eml': mailOf(
      'Here are the papers.',
      attached('contract.pdf', readFileSync(example('signed-contract.pdf'))),
      attached('receipt.png', readFileSync(example('receipt.png'))),
      attached('damaged.pdf', '%PDF-1.7\nThis is where the download stopped.'),
    ),
  });

/** The type, status and signature of its rows, when it is named `in.zip`. */
export const FIVE_ROWS = {
  'in.zip': ['ZIP', 'complete', 0],
  'in.zip!/mail.eml': ['EML', 'complete', 0],
  'in.zip!/mail.eml!/contract.pdf': ['PDF', 'complete', 1],
  'in.zip!/mail.eml!/damaged.pdf': ['PDF', 'refused', 0],
  'in.zip!/mail.eml!/receipt.png': ['PNG', 'complete', 0],
};

/** One small file of each format that holds others. */
export async function sampleContainers() {
  const members = { 'memo.docx': readFileSync(example('memo.docx')), 'in/a.txt': 'Some words.' };
  const mail = mailOf(
    'See the list.',
    attached('list.csv', 'a,b\n1,2'),
    attached('in.zip', zipOf({ 'a.txt': 'Deep.' })),
  );
  const pdf = await PDFDocument.load(readFileSync(example('invoice.pdf')), { updateMetadata: false });
  await pdf.attach(Buffer.from('<Invoice><Total>40</Total></Invoice>'), 'invoice.xml');
  const message = msgOf({ '0037001F': 'Rent', '1000001F': 'Please pay. '.repeat(300) }, [
    { '3707001F': 'list.csv', '37010102': Buffer.from('a,b\n1,2') },
  ]);
  return {
    'mail.eml': Buffer.from(mail),
    'mail.msg': message,
    'files.zip': zipOf({ ...members, 'mail.eml': mail, 'mail.msg': message }),
    'files.tar': await tarOf(members),
    'files.tgz': gzipSync(await tarOf(members)),
    'attached.pdf': Buffer.from(await pdf.save()),
  };
}
