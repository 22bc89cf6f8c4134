import { STATUSES } from '../../core/document.ts';
import { CONTENT_STEPS } from '../../core/step-state.ts';
import { overview, type Overview } from '../../store/reports.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { alignColumns, commandLine, counted, displayName, inStatusColour, printable } from '../terminal.ts';
import { prepareToRead, withStore } from '../with-store.ts';

export const run: Run<{ bucket?: string; json?: boolean }> = async (_words, { bucket, json }, settings) => {
  const found = await withStore(settings, async (store) => {
    await prepareToRead(store, settings);
    return overview(store, bucket);
  });
  const total = found.statuses.reduce((sum, { count }) => sum + count, 0);
  if (json) {
    const counts = STATUSES.map(
      (status) => [status, found.statuses.find((row) => row.status === status)?.count ?? 0] as const,
    );
    console.log(
      JSON.stringify({ total, counts: Object.fromEntries(counts), steps: found.steps, causes: found.causes }),
    );
  } else if (total === 0) {
    const place = bucket ? `the bucket ${bucket}` : (settings.clickhouse.origin ?? settings.dataDir);
    console.log(`There are no documents in ${place}. Add some with: ${commandLine('ingest <folder>')}`);
  } else {
    console.log(describe(total, found));
  }
  return EXIT.done;
};

function describe(total: number, { statuses, steps, causes }: Overview): string {
  const counts = STATUSES.flatMap((status) =>
    statuses.filter((row) => row.status === status).map(({ count }) => inStatusColour(status, `${count} ${status}`)),
  );
  const stepRows = CONTENT_STEPS.map((name) => [
    name,
    steps
      .filter(({ step }) => step === name)
      .map(({ state, count }) => `${count} ${state}`)
      .join(', ') || 'not wanted',
  ]);
  const causeLines = causes.map(
    ({ status, code, count, example }) =>
      `\n${inStatusColour(status, `${count} ${status}`)}: ${code}${count > 1 ? ', such as' : ':'} ${displayName(example)}\n  ${printable(example.message)}`,
  );
  return [`${counted(total, 'document')}: ${counts.join(', ')}.\n`, ...alignColumns(stepRows), ...causeLines].join(
    '\n',
  );
}
