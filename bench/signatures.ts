// False alarms of the signature detector on pages that it never saw, and what it costs.
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { packageFile } from '../core/package-files.ts';
import { readSettings } from '../core/settings.ts';
import type { SignatureReport } from '../core/signature-report.ts';
import { withDocument, withPage } from '../formats/pdf/document.ts';
import type { SignatureContext } from '../signatures/findings.ts';
import { freehandAreasOf } from '../signatures/pdf/freehand-areas.ts';
import { recogniseSignatures } from '../signatures/recognise-signatures.ts';
import { Workbench } from './corpus.ts';
import type { Measured } from './suites.ts';
import { cpuSecondsEach } from './measure-node.ts';

const PAGED_FILE = /\.(?:pdf|docx|xlsx|pptx|jpe?g|png|tiff?|bmp)$/i;
/** These pages of the invoices are signed. They are model-labelled. */
const SIGNED_PAGES: Partial<Record<string, number[]>> = {
  'invoice-071b39c9.jpg': [1],
  'invoice-3babbb70.pdf': [1],
  'invoice-9cd17b06.pdf': [1],
  'invoice-cc7d2494.pdf': [1, 2],
  'invoice-df6fbd96.pdf': [1],
};

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => PAGED_FILE.test(name))
    .map((name) => join(folder, name));
}

/** The tagged pages of the US government, as scripts/signatures/printed_pages.py chooses them. */
function trainingBackgrounds(): Set<string | undefined> {
  const rows = readFileSync(packageFile('../shared/corpus/tagged/layout/sources.tsv'), 'utf8').split('\n');
  return new Set(rows.map((row) => /^(\S+)\t(?:GSA|usdoj-crt|DOI-ONRR)\//.exec(row)?.[1]));
}

const pageCountOf = (pdf: Buffer): Promise<number> => withDocument(pdf, async ({ pageCount }) => pageCount);

/** A PDF counts with its pages; any other file that can hold a picture counts as one. */
export function measureFalseAlarms(): Promise<Measured> {
  return Workbench.use(async (bench) => {
    for (const suite of ['layout', 'ocr', 'formats']) bench.addInputs(suite, { folder: join(bench.inputs, suite) });
    const trainedOn = trainingBackgrounds();
    for (const folder of ['tagged', 'fields/invoices'])
      cpSync(packageFile(`../shared/corpus/${folder}`), join(bench.inputs, folder), {
        recursive: true,
        filter: (path) => (PAGED_FILE.test(path) && !trainedOn.has(basename(path))) || statSync(path).isDirectory(),
      });
    bench.ingest(['signature-recognition']);
    const figures = { pages: 0, flagged: 0, possible: 0 };
    const notes: string[] = [];
    for (const { file_path: path = '', signature_metadata: json = '' } of bench.rows()) {
      const { verdict, handwritten, possible = [], typed = [], illegible = [] }: SignatureReport = JSON.parse(json);
      if (!PAGED_FILE.test(path) || verdict === 'unchecked') continue;
      const signedPages = SIGNED_PAGES[basename(path)] ?? [];
      const isFalse = ({ page }: { page?: number }): boolean => !signedPages.some((signed) => signed === page);
      const flagged = [...handwritten, ...typed].filter(isFalse);
      const doubtful = [...possible, ...illegible].filter(isFalse);
      figures.pages += (await pageCountOf(readFileSync(path)).catch(() => 1)) - signedPages.length;
      figures.flagged += new Set(flagged.map(({ page }) => page)).size;
      figures.possible += new Set(doubtful.map(({ page }) => page)).size;
      for (const mark of [...flagged, ...doubtful])
        notes.push(`${relative(bench.inputs, path)}: ${JSON.stringify(mark)}`);
    }
    return { figures: { ...figures, flagged_share: figures.flagged / figures.pages }, notes };
  });
}

export function measureSignatureTimes(): Promise<Measured> {
  const { extraction, signatures } = readSettings(process.env);
  const context: SignatureContext = { settings: extraction, signatures, progress() {} };
  // As after text-extraction, when the stored text shows no typed signature.
  const recognise = (file: Buffer) => recogniseSignatures(file, '', { ...context, storedPages: [] });
  return Workbench.use(async (bench) => {
    const [scans = [], pdfs = []] = ['handwritten', 'layout'].map((suite) => {
      bench.addInputs(suite, { folder: join(bench.inputs, suite) });
      return filesIn(join(bench.inputs, suite)).map((file) => readFileSync(file));
    });
    const plain: Buffer[] = [];
    for (const pdf of pdfs)
      if (await withDocument(pdf, async (document) => freehandAreasOf(document, 1)?.areas.length === 0))
        plain.push(pdf);

    const textSeconds = await cpuSecondsEach(plain, recognise);
    const loadSeconds = await cpuSecondsEach(plain, (pdf) =>
      withDocument(pdf, async (document) => withPage(document, 1, () => true)),
    );
    await recognise(scans[0]!);
    return {
      figures: {
        scan_seconds: await cpuSecondsEach(scans, recognise, 0),
        scan_alone_seconds: await cpuSecondsEach(scans, (scan) => recogniseSignatures(scan, '', context), 0),
        text_page_ms: 1000 * textSeconds,
        text_page_ratio: textSeconds / loadSeconds,
      },
      notes: [`${scans.length} scans and ${plain.length} plain pages. The ratio is to PDFium loading the same pages.`],
    };
  });
}
