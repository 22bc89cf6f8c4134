import { readdirSync, readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { seededRandom } from '../../classifier/random.ts';
import { packageFile } from '../../core/package-files.ts';
import { autographPng } from '../../scripts/examples/signing/autograph.ts';
import { docx, filesOf, para, wordDrawing, zip } from '../formats/office/build.ts';
import { signOffice } from '../signatures/office-files.ts';
import { ada } from '../signatures/pdfs.ts';
import { sampleContainers } from '../support/containers.ts';
import { docai, example, sql } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const MUTATIONS = 5000;
/** One in so many. OCR takes a second for each of these. */
const SCANS = { names: /\.(?:png|tif|jpg|webp|gif|avif|heic)$|^scanned/, oneIn: 40 };
/** One in so many is indexed too, which takes longer than the other steps together. */
const INDEXED = 7;
/** One in so many is a mail or an archive, which gives several rows. */
const CONTAINERS = 13;
const OTHER_FORMATS = readdirSync(packageFile('test/golden/fixtures')).filter((name) =>
  /\.(?:html|mht|doc|xls|ppt|rtf|od[tsp]|epub|webp|gif|avif|heic)$/.test(name),
);
const NUMBERS = ['0', '-1', '65536', '4294967295', '99999999999999999999', '1e308'];

const random = seededRandom(5);
const below = (limit: number) => Math.floor(random() * limit);
const pick = <Item>(items: Item[]) => items[below(items.length)]!;

const DAMAGES: ((bytes: Buffer) => Buffer)[] = [
  (bytes) => bytes.subarray(0, below(bytes.length)),
  (bytes) => {
    const copy = Buffer.from(bytes);
    for (let count = 1 + below(8); count > 0; count--) copy[below(copy.length)] = below(256);
    return copy;
  },
  (bytes) => {
    const start = below(bytes.length);
    return Buffer.concat([bytes.subarray(0, start), bytes.subarray(start + 1 + below(300))]);
  },
  (bytes) => {
    const start = below(bytes.length);
    return Buffer.concat([
      bytes.subarray(0, start),
      ...Array(2 + below(40)).fill(bytes.subarray(start, start + below(200))),
      bytes.subarray(start),
    ]);
  },
  (bytes) => {
    const text = bytes.toString('latin1');
    const start = below(text.length);
    return Buffer.from(text.slice(0, start) + text.slice(start).replace(/\d+/, pick(NUMBERS)), 'latin1');
  },
];

/** Damage to an archive's bytes is caught by its checksums, so mostly one of its parts is damaged. */
function mutated(bytes: Buffer) {
  if (bytes.toString('latin1', 0, 2) !== 'PK' || random() < 0.2) return pick(DAMAGES)(bytes);
  const parts = unzipSync(bytes);
  const name = pick(Object.keys(parts).filter((part) => parts[part]!.length > 0));
  return zip({ ...parts, [name]: pick(DAMAGES)(Buffer.from(parts[name]!)) });
}

test(`${MUTATIONS} damaged files each get a row, with no crash and no hang`, async () => {
  const picture = { name: 'word/media/image1.png', type: 'image', content: await autographPng(1) };
  const letter = docx(
    para('Agreed') + para(wordDrawing('<pic:blipFill><a:blip r:embed="picture"/></pic:blipFill>', [2, 0.6])),
    { picture },
  );
  const receipt = sharp(example('receipt.png')).resize(400);
  const fixtures = Object.entries({
    ...Object.fromEntries(readdirSync(packageFile('examples')).map((name) => [name, readFileSync(example(name))])),
    ...Object.fromEntries(
      OTHER_FORMATS.map((name) => [name, readFileSync(packageFile(`test/golden/fixtures/${name}`))]),
    ),
    'signed.docx': zip(await signOffice(filesOf(letter), ada)),
    'receipt.tif': await receipt.clone().tiff({ compression: 'lzw' }).toBuffer(),
    'receipt.jpg': await receipt.clone().jpeg().toBuffer(),
  });
  const containers = Object.entries(await sampleContainers());
  const files = Array.from({ length: MUTATIONS }, (_, index) => {
    const [name, bytes] = pick(
      index % CONTAINERS === 1
        ? containers
        : fixtures.filter(([name]) => SCANS.names.test(name) === (index % SCANS.oneIn === 0)),
    );
    return [`in/${index % INDEXED}/${index}-${name}`, mutated(bytes)];
  });
  const options = { cwd: temporaryFolder(Object.fromEntries(files)), env: { DOCAI_PAGE_TIMEOUT: '60' } };

  expect((await docai(['ingest', 'in/0'], options)).code).toBe(0);
  const steps = 'text-extraction,classification,signature-recognition';
  const { code, stdout } = await docai(['ingest', 'in', '--steps', steps, '--json'], options);
  const { counts, failures, unreadable } = JSON.parse(stdout);
  console.log(counts);
  expect({ code, failures, unreadable }).toEqual({ code: 0, failures: [], unreadable: [] });
  expect(Math.min(counts.complete, counts.degraded, counts.refused)).toBeGreaterThan(MUTATIONS / 50);
  const ended =
    "SELECT countIf(parent_id IS NULL) AS rows, count() > rows AS hasChildren, countIf(status IN ('pending', 'failed') OR NOT isValidJSON(metadata) OR NOT isValidJSON(tables)) AS wrong FROM documents";
  expect(await sql(ended, options)).toEqual([{ rows: MUTATIONS, hasChildren: 1, wrong: 0 }]);
});
