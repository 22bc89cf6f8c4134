import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { NO_CLASS } from '../../classifier/labels.ts';
import { seededRandom, type Random } from '../../classifier/random.ts';
import type { Example } from '../../classifier/example.ts';
import { compose, parseGrammar } from './grammar.ts';
import { pick, withScanNoise } from './scan-noise.ts';

const DOCUMENT_SEPARATOR = /^=====$/m;
const COMPOSED_NOISE_RATES = [0, 0, 0, 0.01, 0.03, 0.08];
/** What fits no label is of many kinds, and users bring no examples of it. */
const COMPOSED_PER_BACKGROUND = { usual: 18, noClass: 3 };
const BACKGROUND_CHARACTERS = 2500;
const WRITTEN_NOISE_RATES = [0.03, 0.1];

/** Everything that the shipped model learns from: the same on every run. */
export function trainingSet(): Example[] {
  return [...writtenExamples(seededRandom(1)), ...composedExamples(seededRandom(2))];
}

/** What is shipped beside the model, and shown to it again whenever it learns a user's labels. */
export function backgroundOf(examples: Example[]): Example[] {
  const written = examples.filter(({ origin }, at) => origin && origin !== examples[at - 1]?.origin);
  const composed = examples.filter(
    ({ label, generated }, at) =>
      generated && at % COMPOSED_PER_BACKGROUND[label === NO_CLASS ? 'noClass' : 'usual'] === 0,
  );
  return [...written, ...composed].map(({ label, text }) => ({ label, text: text.slice(0, BACKGROUND_CHARACTERS) }));
}

/** Whole documents, each also as poor scans and without its top, so that calibration meets hard cases. */
function writtenExamples(random: Random): Example[] {
  return readFolder('examples').flatMap(({ name, content }) =>
    content.split(DOCUMENT_SEPARATOR).flatMap((document, index) => {
      const text = document.trim();
      const scans = WRITTEN_NOISE_RATES.map((rate) => withScanNoise(text, rate, random));
      const headless = withScanNoise(text.slice(text.length / 4), 0.05, random);
      const label = name.replace('.', '/');
      return [text, ...scans, headless].map((copy) => ({ label, text: copy, origin: `${name} ${index}` }));
    }),
  );
}

function composedExamples(random: Random): Example[] {
  const grammar = parseGrammar(
    readFolder('cues')
      .map(({ content }) => content)
      .join('\n'),
  );
  return grammar.orders.flatMap(({ label, count, patterns }) =>
    Array.from({ length: count }, () => {
      const text = compose(pick(patterns, random), grammar, random);
      return { label, text: withScanNoise(text, pick(COMPOSED_NOISE_RATES, random), random), generated: true };
    }),
  );
}

function readFolder(folder: string): { name: string; content: string }[] {
  const path = join(import.meta.dirname, folder);
  return readdirSync(path)
    .filter((file) => file.endsWith('.txt'))
    .sort()
    .map((file) => ({
      name: basename(file, '.txt'),
      content: readFileSync(join(path, file), 'utf8').replaceAll('\r\n', '\n'),
    }));
}
