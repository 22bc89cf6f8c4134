// How many accented words survive OCR with no language set, beside tesseract.js alone on the same generated scans.
// Usage: npm run bench:ocr-accents [-- --no-peers]
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import Tesseract from 'tesseract.js';
import { contentOf } from '../core/extraction.ts';
import { extract } from '../formats/extract.ts';
import { findLanguages } from '../ocr/languages/installed.ts';
import { print, scan, type Print, type Wear } from '../test/formats/ocr/scans.ts';
import { readContext } from '../test/support/read-context.ts';

const FRENCH =
  'Nous avons bien reçu votre lettre du 3 février et vous remercions de l’intérêt porté à notre société. Le contrôle ' +
  'des pièces a révélé un léger défaut, déjà corrigé par nos équipes. Dès le mois d’août, la façade de l’hôtel sera ' +
  'repeinte, là où la tempête de Noël l’a abîmée. Le coût prévu reste à la charge du propriétaire.';
const GERMAN =
  'Für die Übergabe der Räume benötigen wir spätestens am fünften März alle Schlüssel zurück. Die Größe der Fläche ' +
  'wurde gemäß Vertrag geprüft, Änderungen müssen schriftlich bestätigt werden. Schäden an Türen und Böden trägt der ' +
  'Käufer. Die Gebühr für die Straße wird jährlich erhöht. Mit freundlichen Grüßen aus Köln.';
const SPANISH =
  'La compañía envió el miércoles la información técnica que pidió el señor Muñoz. Según el artículo décimo, los daños ' +
  'causados después de la instalación serán responsabilidad del dueño. ¿Podría confirmar el número de teléfono y la ' +
  'dirección? La garantía durará un año más, y también cubrirá la reparación de la máquina.';
const ENGLISH =
  'The board met on Tuesday to review the lease. Jürgen Müller and François Lefèvre spoke for the tenants, and María ' +
  'Peña took the minutes. The office in Düsseldorf will move in May, while the one in Málaga stays where it is. The ' +
  'next meeting will be held at the Hôtel de Ville in Besançon.';

const TEXTS = {
  French: FRENCH,
  German: GERMAN,
  Spanish: SPANISH,
  'English, foreign names': ENGLISH,
  'three on one page': [GERMAN, FRENCH, SPANISH].join('\n\n'),
  'German form':
    'Rechnung 4711\n\nEmpfänger: Bäckerei Köhler\n\nHauptstraße 12, München\n\nFällig: 15. März\n\nGebühr 12,50',
};
const SCANNERS: (Print & Wear)[] = [
  { family: 'serif', size: 11, dpi: 300, skew: 0.8 },
  { family: 'sans', size: 10, dpi: 200, skew: -2, shadow: 0.3 },
  { family: 'mono', size: 10, dpi: 150, skew: 0.3 },
];

interface Reader {
  read(image: Buffer): Promise<string>;
  stop?(): Promise<unknown>;
}

const context = readContext();

const docai: Reader = { read: async (image) => contentOf((await extract(image, 'scan.jpg', context)).pages) };

async function tesseractAlone(codes: string[]): Promise<Reader> {
  const langPath = mkdtempSync(join(tmpdir(), 'docai-bench-'));
  for (const { file } of findLanguages(context.settings)) copyFileSync(file, join(langPath, basename(file)));
  const worker = await Tesseract.createWorker(codes, Tesseract.OEM.LSTM_ONLY, { langPath, cacheMethod: 'none' });
  rmSync(langPath, { recursive: true });
  await worker.setParameters({ tessedit_pageseg_mode: Tesseract.PSM.AUTO, debug_file: '/dev/null' });
  return {
    read: async (image) => (await worker.recognize(image, { rotateAuto: true })).data.text,
    stop: () => worker.terminate(),
  };
}

function accentedWords(text: string): string[] {
  return (text.normalize('NFC').match(/\p{L}+/gu) ?? []).filter((word) => /[^a-z]/i.test(word));
}

function countKept(truth: string, text: string): number {
  const found = accentedWords(text);
  return accentedWords(truth).filter((word) => found.includes(word) && found.splice(found.indexOf(word), 1)).length;
}

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const pages: { name: string; truth: string; image: Buffer }[] = [];
for (const [name, truth] of Object.entries(TEXTS)) {
  for (const scanner of SCANNERS) {
    pages.push({ name, truth, image: await scan(await print(truth, { ...scanner, paper: [480, 330] }), scanner) });
  }
}

async function measure(reader: Reader): Promise<Record<string, string>> {
  const tallies = new Map<string, { kept: number; total: number }>();
  const start = cpuSeconds();
  for (const { name, truth, image } of pages) {
    const kept = countKept(truth, await reader.read(image));
    for (const key of [name, 'all']) {
      const tally = tallies.get(key) ?? { kept: 0, total: 0 };
      tallies.set(key, { kept: tally.kept + kept, total: tally.total + accentedWords(truth).length });
    }
  }
  const seconds = (cpuSeconds() - start) / pages.length;
  await reader.stop?.();
  const shares = [...Object.keys(TEXTS), 'all'].map((key) => [
    key,
    `${tallies.get(key)!.kept}/${tallies.get(key)!.total}`,
  ]);
  return { ...Object.fromEntries(shares), 'CPU s/scan': seconds.toFixed(2) };
}

const { values } = parseArgs({ options: { 'no-peers': { type: 'boolean' } } });
const results: Record<string, Record<string, string>> = { docai: await measure(docai) };
for (const codes of values['no-peers'] ? [] : [['eng'], context.settings.ocr.languages]) {
  results[`tesseract.js ${codes.join('+')}`] = await measure(await tesseractAlone(codes));
}
console.table(results);
