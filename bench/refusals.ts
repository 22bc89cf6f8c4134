// Time and memory of `docai convert` on one file for each refusal, beside the same command on one line of text.
// Usage: npm run bench:refusals. The exit code is 1 when a refusal is wrong, slow or large.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { docx, filesOf, para, zip } from '../test/formats/office/build.ts';
import { makePdf } from '../test/formats/pdf/make-pdf.ts';
import { COMMAND, measureNode } from './measure-node.ts';

const MOST = { seconds: 2, mebibytes: 300 };
const MEBIBYTE = 1024 ** 2;

const noise = (start: Buffer | string): Buffer => Buffer.concat([Buffer.from(start), randomBytes(50 * MEBIBYTE)]);
const laughs = Array.from({ length: 12 }, (_, at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`).join('');
const hugeImage = { width: 20_000, height: 20_000, channels: 3, background: 'white' } as const;

const CASES: [code: string, name: string, make: () => Promise<Buffer> | Buffer | string][] = [
  ['empty', 'empty.pdf', () => ''],
  ['unknown-type', 'noise.bin', () => noise('')],
  ['corrupt', 'renamed.docx', () => noise(Buffer.from('d0cf11e0a1b11ae1', 'hex'))],
  ['needs-password', 'locked.pdf', () => makePdf((_, document) => document.encrypt({ userPassword: 'secret' }))],
  ['corrupt', 'noise.pdf', () => noise('%PDF-1.7\n')],
  ['corrupt', 'cut.pdf', () => noise('%PDF-1.7\n1 0 obj 0 endobj\n2 0 obj <<>> stream\n').subarray(0, 20 * MEBIBYTE)],
  ['corrupt', 'noise.docx', () => noise('PK\x03\x04')],
  ['too-large', 'large.txt', () => Buffer.alloc(201 * MEBIBYTE, 'text ')],
  ['too-many-pages', 'long.pdf', () => makePdf(...Array.from({ length: 5000 }, () => () => undefined))],
  ['unpacks-too-large', 'bomb.docx', () => zip(filesOf(docx(para(' '.repeat(200 * MEBIBYTE)))), 6)],
  ['unpacks-too-large', 'bomb.png', () => sharp({ create: hugeImage, limitInputPixels: false }).png().toBuffer()],
  ['unpacks-too-large', 'laughs.xml', () => `<!DOCTYPE a [<!ENTITY e0 "ha">${laughs}]><a>&e12;</a>`],
  ['nested-too-deep', 'deep.json', () => '['.repeat(10 * MEBIBYTE)],
  ['nested-too-deep', 'deep.xml', () => '<a>'.repeat(3 * MEBIBYTE)],
];

const folder = mkdtempSync(join(tmpdir(), 'docai-bench-'));

function convert(name: string, data: Buffer | string): ReturnType<typeof measureNode> {
  writeFileSync(join(folder, name), data);
  return measureNode([COMMAND, 'convert', join(folder, name)]);
}

try {
  const idle = await convert('line.txt', 'One line.');
  console.log(`one line of text: ${idle.seconds.toFixed(2)} s, ${idle.mebibytes} MiB`);
  for (const [code, name, make] of CASES) {
    const { seconds, mebibytes, stderr } = await convert(name, await make());
    const above = Math.max(0, mebibytes - idle.mebibytes);
    const isMet = stderr.includes(`: ${code}: `) && seconds < MOST.seconds && above < MOST.mebibytes;
    if (!isMet) process.exitCode = 1;
    const cost = `${seconds.toFixed(2)} s (${(seconds / idle.seconds).toFixed(1)} times), ${above} MiB more`;
    console.log(`${code.padEnd(19)}${name.padEnd(14)}${cost}${isMet ? '' : `  MISSED: ${stderr.trim()}`}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
