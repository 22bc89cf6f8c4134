// Signatures on documents from sources that the detector was not trained on.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import { count, groupBy, shareOf, sum } from '../core/collections.ts';
import { areaOf, fromBox, overlapX, overlapY, turnedBox } from '../core/geometry.ts';
import { packageFile } from '../core/package-files.ts';
import type { Box } from '../core/page-model.ts';
import { readSettings } from '../core/settings.ts';
import type { SignatureReport } from '../core/signature-report.ts';
import { withDocument } from '../formats/pdf/document.ts';
import type { SignatureContext } from '../signatures/findings.ts';
import { textOf } from '../signatures/pdf/page-text.ts';
import { recogniseSignatures } from '../signatures/recognise-signatures.ts';
import type { Measured } from './suites.ts';

const PAGES = packageFile('../shared/corpus/signatures/more/pages');
const CONTRACTS = packageFile('../shared/corpus/fields/contracts');
/** The detector's errors on these shaped the pages that are generated for it. Of the others only totals were seen. */
const STUDIED_SOURCES = ['india-orders', 'dedoc'];
const WHOLE_PAGE = { width: 1, height: 1 };

interface Label {
  file: string;
  source: string;
  width: number;
  height: number;
  boxes: Box[];
  initials?: Box[];
}

interface Judged extends Label {
  verdict: SignatureReport['verdict'];
  right: number;
  wrong: number;
}

const { extraction, signatures } = readSettings(process.env);
const context: SignatureContext = { settings: extraction, signatures, progress() {} };
const isSigned = ({ verdict }: Pick<SignatureReport, 'verdict'>): boolean =>
  ['signed', 'partly-signed'].includes(verdict);

function overlapOf(first: Box, second: Box): number {
  const [a, b] = [fromBox(first, WHOLE_PAGE), fromBox(second, WHOLE_PAGE)];
  const shared = Math.max(0, overlapX(a, b)) * Math.max(0, overlapY(a, b));
  return shared / (areaOf(a) + areaOf(b) - shared);
}

/** OCR is off, since it has no part in finding handwriting. */
async function judge(label: Label, spoil?: (page: Sharp) => Sharp, turn = 0): Promise<Judged> {
  const path = join(PAGES, label.file);
  const bytes = spoil ? await spoil(sharp(path)).jpeg({ quality: 90 }).toBuffer() : readFileSync(path);
  const settings = { ...extraction, ocr: { ...extraction.ocr, enable: false } };
  const { report } = await recogniseSignatures(bytes, label.file, { ...context, settings });
  const { width, height } = label;
  const shown = ([x0, y0, x1, y1]: Box): Box => turnedBox([x0 / width, y0 / height, x1 / width, y1 / height], turn);
  const free = new Set(label.boxes.map(shown));
  let wrong = 0;
  for (const { box } of report.handwritten.toSorted((a, b) => b.score - a.score)) {
    const match = [...free].find((truth) => overlapOf(truth, box) >= 0.5);
    if (match) free.delete(match);
    else if (!label.initials?.some((initials) => overlapOf(shown(initials), box) > 0.1)) wrong++;
  }
  return { ...label, verdict: report.verdict, right: label.boxes.length - free.size, wrong };
}

function f1Of(pages: Judged[]): number {
  return (2 * sum(pages, ({ right }) => right)) / sum(pages, ({ right, wrong, boxes }) => right + wrong + boxes.length);
}

export async function measureOtherSources(): Promise<Measured> {
  const labels = readFileSync(join(PAGES, 'labels.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line): Label => JSON.parse(line));
  const [plain, third, faded, sideways]: [Judged[], Judged[], Judged[], Judged[]] = [[], [], [], []];
  for (const [index, label] of labels.entries()) {
    plain.push(await judge(label));
    if (index % 3 !== 0) continue;
    const turn = index % 2 ? 90 : 270;
    third.push(plain.at(-1)!);
    faded.push(await judge(label, (page) => page.linear(0.25, 140)));
    sideways.push(await judge(label, (page) => page.rotate(turn), turn));
  }
  const signed = plain.filter(({ boxes }) => boxes.length > 0);
  return {
    figures: {
      f1: f1Of(plain),
      held_out_f1: f1Of(plain.filter(({ source }) => !STUDIED_SOURCES.includes(source))),
      called_unsigned: shareOf(signed, ({ verdict }) => verdict === 'unsigned'),
      called_signed: shareOf(signed, isSigned),
      unsigned_to_review: count(plain, ({ boxes, verdict }) => boxes.length === 0 && verdict === 'review'),
      third_f1: f1Of(third),
      third_faded_f1: f1Of(faded),
      third_sideways_f1: f1Of(sideways),
    },
    notes: [
      ...[...groupBy(plain, ({ source }) => source)].map(
        ([source, own]) => `${source}: F1 ${(f1Of(own) || 0).toFixed(2)} on ${own.length} pages`,
      ),
      ...plain
        .filter((page) => page.boxes.length === 0 && isSigned(page))
        .map(({ file }) => `${file} is wrongly signed`),
    ],
  };
}

/** The rules were written on the contracts whose names start with 0 to 7. The others are held out. */
export async function measureTyped(): Promise<Measured> {
  const contracts: { name: string; hasMark: boolean; report: SignatureReport }[] = [];
  for (const name of readdirSync(CONTRACTS).filter((each) => each.endsWith('.pdf'))) {
    const bytes = readFileSync(join(CONTRACTS, name));
    const hasMark = await withDocument(bytes, async (document) =>
      Array.from({ length: document.pageCount }, (_, index) => textOf(document, index + 1)).some((text) =>
        /\/[sS]\/\s*\p{Lu}/u.test(text),
      ),
    );
    contracts.push({ name, hasMark, report: (await recogniseSignatures(bytes, name, context)).report });
  }
  const marked = contracts.filter(({ hasMark }) => hasMark);
  const heldOut = marked.filter(({ name }) => name >= '8');
  const unexpected = contracts.filter(({ hasMark, report }) => !hasMark && report.typed);
  const partly = marked.filter(({ report }) => report.verdict === 'partly-signed');
  return {
    figures: {
      held_out: shareOf(heldOut, ({ report }) => isSigned(report)),
      all: shareOf(marked, ({ report }) => isSigned(report)),
      without_mark: unexpected.length,
    },
    notes: [
      `${marked.length} of ${contracts.length} contracts have a name after "/s/", and ${heldOut.length} of those are held out.`,
      ...unexpected.map(({ name, report }) => `${name} has another form: ${JSON.stringify(report.typed)}`),
      ...partly.map(
        ({ name, report }) =>
          `${name} is signed on page ${report.typed?.[0]?.page} and has ${JSON.stringify(report.blankLines)}`,
      ),
    ],
  };
}
