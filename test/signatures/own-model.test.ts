import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { makePdf } from '../formats/pdf/make-pdf.ts';
import { temporaryFolder } from '../support/folders.ts';
import { letter, near } from './pages.ts';
import { recognise, reportOf } from './recognise.ts';

// Protocol buffers by their field numbers in onnx.proto.
const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
const number = (field: number, value: number) => Buffer.from([field << 3, ...varint(value)]);
function nested(field: number, ...parts: (Buffer | string)[]) {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(field << 3) | 2, ...varint(bytes.length)]), bytes]);
}
const tensorType = (shape: number[]) =>
  nested(2, nested(1, number(1, 1), nested(2, ...shape.map((side) => nested(1, number(1, side))))));

/** A model that takes colour images of 200 by 200 pixels, and gives the same outputs for all. */
function modelGiving(outputs: Record<string, number[]>) {
  const graph = Object.entries(outputs).flatMap(([name, values]) => [
    nested(
      5,
      number(1, values.length),
      number(2, 1),
      nested(8, name),
      nested(9, Buffer.from(Float32Array.from(values).buffer)),
    ),
    nested(12, nested(1, name), tensorType([values.length])),
  ]);
  const input = nested(11, nested(1, 'pixels'), tensorType([1, 3, 200, 200]));
  const model = join(temporaryFolder(), 'own.onnx');
  writeFileSync(
    model,
    Buffer.concat([number(1, 8), nested(8, number(2, 17)), nested(7, nested(2, 'own'), input, ...graph)]),
  );
  return { model };
}

const page = await sharp({ create: { width: 1000, height: 2000, channels: 3, background: 'white' } })
  .png()
  .toBuffer();
const BOX = [10, 100, 60, 120];

test('boxes of a model with a fixed size are scaled back, and merged', async () => {
  const model = modelGiving({ boxes: [...BOX, 12, 100, 62, 120, 20, 105, 30, 115], scores: [0.9, 0.9, 0.8] });
  expect((await reportOf(page, model)).handwritten).toEqual([
    { page: 1, box: near([0.11, 0.5, 0.61, 0.6], 0.003), score: 0.9 },
  ]);
});

test.each([
  [0.75, 'signed', 1, 0],
  [0.6, 'review', 1, 0],
  [0.35, 'review', 0, 1],
  [0.1, 'unsigned', 0, 0],
])('a score of %f gives %s', async (score, ...expected) => {
  const { verdict, handwritten, possible = [] } = await reportOf(page, modelGiving({ boxes: BOX, scores: [score] }));
  expect([verdict, handwritten.length, possible.length]).toEqual(expected);
});

test('a model that breaks the contract is a wrong setting, which a page of plain text never meets', async () => {
  const model = modelGiving({ output0: BOX });
  await expect(recognise(page, model)).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringContaining('"boxes" and "scores"'),
  });
  expect((await reportOf(await makePdf((sheet) => letter(sheet).table([['Fee', '100']], 500)), model)).verdict).toBe(
    'unsigned',
  );
});
