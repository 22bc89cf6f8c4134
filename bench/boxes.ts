// Judges each block's box by another program's words: liteparse says what stands where, and docai's own words are not used.
// With BOXES_DRAWN set to a folder, it saves the scans and the pages that have a miss there, with the boxes drawn on them.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LiteParse } from '@llamaindex/liteparse';
import sharp from 'sharp';
import { count, sum } from '../core/collections.ts';
import { packageFile } from '../core/package-files.ts';
import type { Block, Box, Page } from '../core/page-model.ts';
import { Workbench } from './corpus.ts';
import type { Measured } from './suites.ts';

/** No rule of the layout was developed on these pages. */
const PDFS = packageFile('../shared/corpus/tagged/layout/pdfs');
const SCANS = { oneIn: 16, dpi: 200, turns: [0, 90, 180, 270], skews: [-2.5, 0.5, 1, 3, -1] };
/** In shares of a block's letters: how many its box must hold, and how many of other words it may hold. */
const LETTERS = { held: 0.9, foreign: 0.1 };
/** A word may stick out of the box by this share of its height, since programs disagree on how tall a word is. */
const OVERHANG = 0.4;
/** A box is tight if it ends within a line's height of its words, or has at most this many times their area. */
const LOOSEST = 1.5;
/** So few letters are found by chance inside other words. */
const SHORT_TEXT = 4;
/** As a check on the judge, every box is also judged after it has been moved by this share of the page. */
const CONTROL_SHIFT = 0.02;

/** Its corners are in points, from the top left. */
interface PeerWord {
  letters: string;
  corners: [x: number, y: number][];
  height: number;
}

interface PeerPage {
  width: number;
  height: number;
  words: PeerWord[];
}

type Judgement = 'right' | 'lacks words' | 'holds others' | 'loose' | 'unknown text';

const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

async function peerPageOf(pdf: Buffer): Promise<PeerPage> {
  const parser = new LiteParse({ quiet: true, ocrEnabled: false, emitWordBoxes: true });
  const { width, height, textItems } = (await parser.parse(pdf)).pages[0]!;
  const words = textItems
    .flatMap((item) => (item.words?.length ? item.words : [item]))
    .map(({ text, x, y, width, height }): PeerWord => ({
      letters: lettersOf(text),
      corners: [x, x + width].flatMap((across) => [y, y + height].map((down): [number, number] => [across, down])),
      height: Math.min(height, 2 * width),
    }));
  return { width, height, words };
}

/** The page after a turn about its middle, on a sheet that has grown to hold it. */
function turned(page: PeerPage, clockwise: number): PeerPage {
  const [sin, cos] = [Math.sin((clockwise * Math.PI) / 180), Math.cos((clockwise * Math.PI) / 180)];
  const width = Math.abs(page.width * cos) + Math.abs(page.height * sin);
  const height = Math.abs(page.width * sin) + Math.abs(page.height * cos);
  const move = ([left, top]: [number, number]): [number, number] => {
    const [x, y] = [left - page.width / 2, top - page.height / 2];
    return [width / 2 + x * cos - y * sin, height / 2 + x * sin + y * cos];
  };
  return { width, height, words: page.words.map((word) => ({ ...word, corners: word.corners.map(move) })) };
}

/** The share of a text's runs of three letters that another has. */
function likeness(letters: string, other: string): number {
  const runs = Array.from({ length: Math.max(1, letters.length - 2) }, (_, at) => letters.slice(at, at + 3));
  return count(runs, (run) => other.includes(run)) / runs.length;
}

/** How many letters must change for a word to be somewhere in a text. A misread letter is no fault of the box. */
function editsToFind(word: string, text: string): number {
  if (text.includes(word)) return 0;
  let row = new Array<number>(text.length + 1).fill(0);
  for (let at = 0; at < word.length; at++) {
    const next = [at + 1];
    for (let end = 0; end < text.length; end++)
      next.push(Math.min(row[end]! + Number(word[at] !== text[end]), row[end + 1]! + 1, next[end]! + 1));
    row = next;
  }
  return Math.min(...row);
}

function judge({ text, box }: Block, { width, height, words }: PeerPage): Judgement {
  const letters = lettersOf(text);
  // The peer has no words for a picture, a form's value or a row of signs, and it drops some page numbers.
  const isKnown =
    letters.length > SHORT_TEXT
      ? likeness(letters, words.map((word) => word.letters).join('')) >= 0.6
      : letters !== '' && words.some((word) => word.letters === letters);
  if (!isKnown) return 'unknown text';
  if (!box) return 'lacks words';
  const [x0, y0, x1, y1] = [box[0] * width, box[1] * height, box[2] * width, box[3] * height];
  const holds = ([x, y]: number[], slack = 0) =>
    x! >= x0 - slack && x! <= x1 + slack && y! >= y0 - slack && y! <= y1 + slack;
  const inside = words.filter(({ corners }) => holds([0, 1].map((axis) => sum(corners, (at) => at[axis]!) / 4)));
  const isOwn = (word: PeerWord) => editsToFind(word.letters, letters) <= word.letters.length / 3;
  const own = inside.filter(isOwn);
  const share = (some: PeerWord[]) => sum(some, (word) => word.letters.length) / letters.length;
  if (share(own.filter((word) => word.corners.every((at) => holds(at, OVERHANG * word.height)))) < LETTERS.held)
    return 'lacks words';
  if (share(inside) > 1 + LETTERS.foreign) return 'holds others';

  const [xs, ys] = [0, 1].map((axis) => own.flatMap(({ corners }) => corners.map((at) => at[axis]!))) as [
    number[],
    number[],
  ];
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  const isClose = Math.max(left - x0, top - y0, x1 - right, y1 - bottom) <= Math.max(...own.map((word) => word.height));
  return isClose || (x1 - x0) * (y1 - y0) <= LOOSEST * (right - left) * (bottom - top) ? 'right' : 'loose';
}

async function pictureOf(pdf: Buffer, dpi: number): Promise<Buffer> {
  return (await new LiteParse({ quiet: true, dpi }).screenshot(pdf))[0]!.imageBuffer;
}

async function draw(picture: Buffer, blocks: Block[], judgements: Judgement[], path: string): Promise<void> {
  const { width, height } = await sharp(picture).metadata();
  const rects = blocks.map(({ box: [x0, y0, x1, y1] = [0, 0, 0, 0] }, at) => {
    const colour = { right: 'green', 'unknown text': 'blue' }[judgements[at] as string] ?? 'red';
    return `<rect x="${x0 * width}" y="${y0 * height}" width="${(x1 - x0) * width}" height="${(y1 - y0) * height}" stroke="${colour}"/>`;
  });
  const svg = `<svg width="${width}" height="${height}" fill="none" stroke-width="${width / 500}">${rects.join('')}</svg>`;
  await sharp(picture)
    .composite([{ input: Buffer.from(svg) }])
    .jpeg()
    .toFile(path);
}

/** `turned` are pictures of some of the same pages, each turned by a number of quarters. `skewed` adds a few degrees. */
export function measureBoxes(kind: 'born-digital' | 'turned' | 'skewed'): Promise<Measured> {
  return Workbench.use(async (bench) => {
    const isScan = kind !== 'born-digital';
    const names = readdirSync(PDFS).filter((_, at) => !isScan || at % SCANS.oneIn === 0);
    const files = [];
    mkdirSync(bench.inputs);
    for (const [at, name] of names.entries()) {
      const pdf = readFileSync(join(PDFS, name));
      const skew = kind === 'skewed' ? SCANS.skews[at % SCANS.skews.length]! : 0;
      const turn = isScan ? SCANS.turns[at % SCANS.turns.length]! + skew : 0;
      const scan =
        isScan &&
        (await sharp(await pictureOf(pdf, SCANS.dpi))
          .rotate(turn, { background: 'white' })
          .jpeg({ quality: 75 })
          .toBuffer());
      const stem = name.replace(/\.pdf$/, '');
      writeFileSync(join(bench.inputs, scan ? `${stem}.jpg` : name), scan || pdf);
      files.push({ stem, pdf, scan, peer: turned(await peerPageOf(pdf), turn) });
    }
    const converted = join(bench.folder, 'converted');
    bench.convert(converted, 'json', ...(isScan ? [] : ['--no-ocr']));

    const all: Judgement[] = [];
    let rightWhenMoved = 0;
    for (const { stem, pdf, scan, peer } of files) {
      const { pages } = JSON.parse(readFileSync(join(converted, `${stem}.json`), 'utf8')) as { pages: Page[] };
      const { blocks } = pages[0]!;
      const judgements = blocks.map((block) => judge(block, peer));
      all.push(...judgements);
      const moved = blocks.map((block) => ({ ...block, box: block.box?.map((side) => side + CONTROL_SHIFT) as Box }));
      rightWhenMoved += count(moved, (block) => judge(block, peer) === 'right');
      const folder = process.env.BOXES_DRAWN;
      if (folder && (scan || judgements.some((judgement) => !['right', 'unknown text'].includes(judgement))))
        await draw(scan || (await pictureOf(pdf, 72)), blocks, judgements, join(folder, `${kind}-${stem}.jpg`));
    }
    const countOf = (wanted: Judgement) => count(all, (judgement) => judgement === wanted);
    const judged = all.length - countOf('unknown text');
    const others = (['lacks words', 'holds others', 'loose', 'unknown text'] as const).map(
      (name) => `${name}: ${countOf(name)}`,
    );
    const figures = {
      right: countOf('right') / judged,
      holds_words: 1 - countOf('lacks words') / judged,
      right_when_moved: rightWhenMoved / judged,
      blocks: judged,
    };
    return { figures, notes: [`${files.length} pages; ${others.join(', ')}`] };
  });
}
