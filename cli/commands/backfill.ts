import { UsageError } from '../../core/errors.ts';
import { ISSUE_CODES } from '../../core/issues.ts';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { HAND_OFF } from '../../core/step-state.ts';
import { FILE_TYPES } from '../../formats/index.ts';
import { tryUpkeep } from '../../pipeline/upkeep.ts';
import { handsOff } from '../../pipeline/plan.ts';
import { backfillJobs, type BackfillCounts } from '../../pipeline/redo.ts';
import { EXIT } from '../exit.ts';
import { aftermath, failedCount, runInLane, withWork } from '../lane-run.ts';
import type { Run } from '../program.ts';
import { counted, printable } from '../terminal.ts';

interface Options {
  force?: boolean;
  dryRun?: boolean;
  bucket?: string;
  type?: string;
  code?: string;
  wait: boolean;
  json?: boolean;
}

export const run: Run<Options, PipelineSettings> = async (
  [name = ''],
  { wait, json, type, code, ...rest },
  settings,
) => {
  const { names } = settings.graph;
  const step = names.find((known) => known === name.toLowerCase());
  if (!step) throw new UsageError(`There is no step "${printable(name)}". The steps are ${names.join(', ')}.`);
  if (settings.disabledSteps.includes(step))
    throw new UsageError(`${step} is switched off. Add it to DOCAI_ENABLED_STEPS, or enable it in the chart.`);
  if (step === HAND_OFF && !handsOff(settings))
    throw new UsageError(`${step} is switched off. Set DOCAI_HANDOFF_URL, or handOff in the chart.`);

  const options = { ...rest, types: chosen('--type', type, FILE_TYPES), codes: chosen('--code', code, ISSUE_CODES) };
  const counts: BackfillCounts = { due: 0, upToDate: 0, unfit: 0 };
  const work = await withWork(settings, async (runner) => {
    const done = await runInLane('backfill', backfillJobs(step, options, runner, counts), runner, { wait });
    if (!options.dryRun) await tryUpkeep(runner);
    return done;
  });
  const passedOver = `${counts.upToDate} up to date${counts.unfit > 0 ? `, ${counts.unfit} that it cannot run on` : ''}`;
  if (options.dryRun || !work.reports) {
    const summary = options.dryRun
      ? [`${step} would run on ${counted(counts.due, 'document')} (${passedOver}).`]
      : aftermath(work);
    console.log(
      json
        ? JSON.stringify({ run: work.run, step, due: counts.due, skipped: counts.upToDate + counts.unfit })
        : summary.join('\n'),
    );
    return EXIT.done;
  }

  const {
    processed = 0,
    changed = 0,
    skipped = 0,
    failed = 0,
  } = work.reports.find((report) => report.step === step) ?? {};
  const result = { changed, unchanged: processed - changed, skipped: skipped + counts.upToDate + counts.unfit, failed };
  const summary = `${step}: ${changed} changed, ${result.unchanged} unchanged, ${result.skipped} skipped (${passedOver}), ${failed} failed.`;
  console.log(json ? JSON.stringify({ run: work.run, step, ...result }) : [...aftermath(work), summary].join('\n'));
  return failedCount(work) > 0 ? EXIT.failed : EXIT.done;
};

/** A word that is not known is refused, since it would match nothing and look as if all were up to date. */
function chosen(flag: string, given: string | undefined, known: readonly string[]): string[] | undefined {
  return given?.split(',').map((word) => {
    const found = known.find((each) => each.toLowerCase() === word.trim().toLowerCase());
    if (found) return found;
    throw new UsageError(`${flag} does not take "${printable(word)}". It takes ${known.join(', ')}.`);
  });
}
