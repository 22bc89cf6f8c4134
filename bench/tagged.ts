import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { filesSetAside, TAGGED_CORPUS } from '../scripts/layout/set-aside.ts';
import { Workbench } from './corpus.ts';
import type { Measured } from './suites.ts';

/** The pages have lost their structure trees, which are their truth, so this measures the layout without one. */
export function measureTagged(): Promise<Measured> {
  return Workbench.use((bench) => {
    cpSync(join(TAGGED_CORPUS, 'layout/pdfs'), bench.inputs, { recursive: true });
    bench.ingest(['text-extraction']);
    const all = bench.score('layout', 'test', TAGGED_CORPUS).figures;

    const [setAside, part] = [filesSetAside(), join(bench.folder, 'set-aside')];
    cpSync(TAGGED_CORPUS, part, {
      recursive: true,
      filter: (path) => !path.endsWith('.pdf') || setAside.has(basename(path)),
    });
    const { overall, teds } = bench.score('layout', 'test', part).figures;
    return { figures: { ...all, set_aside_overall: overall, set_aside_teds: teds }, notes: [] };
  });
}
