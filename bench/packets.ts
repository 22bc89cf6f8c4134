// Where packets are split, and how many files of one document are split by mistake.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { packageFile } from '../core/package-files.ts';
import { Workbench } from './corpus.ts';
import type { Measured } from './suites.ts';

const CORPUS = packageFile('../shared/corpus');
const SCORER = packageFile('../shared/score/score_fields.py');

const scores = z.object({ f1: z.number(), precision: z.number(), recall: z.number() });
const counts = z.object({ files: z.coerce.number(), split: z.coerce.number() });

function ingestPdfs(bench: Workbench, ...folders: string[]): void {
  mkdirSync(bench.inputs);
  for (const folder of folders) {
    for (const name of readdirSync(join(CORPUS, folder)).filter((name) => name.endsWith('.pdf')))
      copyFileSync(join(CORPUS, folder, name), join(bench.inputs, name));
  }
  bench.ingest(['text-extraction', 'classification']);
}

export function measurePackets(): Promise<Measured> {
  return Workbench.use((bench) => {
    ingestPdfs(bench, 'fields/packets');
    const rows = join(bench.folder, 'parts.jsonl');
    const query = "SELECT file_path, 'first_page' AS name, first_page AS value FROM documents_parts";
    writeFileSync(rows, bench.docai(['sql', query, '--json']));
    const report = execFileSync(SCORER, ['packets', rows, '--json'], { encoding: 'utf8' });
    return { figures: scores.parse(JSON.parse(report)), notes: [] };
  });
}

export function measureWholeFiles(): Promise<Measured> {
  return Workbench.use((bench) => {
    ingestPdfs(bench, 'fields/contracts', 'tables');
    const query = 'SELECT countIf(part = 1) AS files, countIf(part = 2) AS split FROM documents_parts';
    const { files, split } = counts.parse(JSON.parse(bench.docai(['sql', query, '--json'])));
    return { figures: { files, split, split_share: split / files }, notes: [] };
  });
}
