import { NO_CLASS } from '../../../classifier/labels.ts';
import { learn, type Learned } from '../../../classifier/learn.ts';
import { loadDefinitions } from '../../../classifier/model-choice.ts';
import type { Example } from '../../../classifier/example.ts';
import type { Settings } from '../../../core/settings.ts';
import { ParserPool } from '../../../pipeline/parser-pool.ts';
import { readTrainingFolder } from '../../../pipeline/training-folder.ts';
import { checkDatabase } from '../../../steps/check-database.ts';
import { EXIT } from '../../exit.ts';
import type { Run } from '../../program.ts';
import { showProgress, type Progress } from '../../progress.ts';
import { alignColumns, commandLine, counted, displayName, percent, printable } from '../../terminal.ts';
import { withSharedStore } from '../../../pipeline/with-store.ts';

interface Options {
  bucket?: string;
  replace?: boolean;
  force?: boolean;
  json?: boolean;
}

export const run: Run<Options> = async ([folder], { bucket = '', json, ...options }, settings) => {
  // Before the files are read, which can take long.
  await loadDefinitions(settings);
  const { examples, warnings } = folder === undefined ? { examples: [], warnings: [] } : await read(folder, settings);
  const learned = await withSharedStore(settings, async (store) => {
    await checkDatabase(store, settings);
    return learn(examples, { store, settings, bucket }, options);
  });
  learned.warnings.unshift(...warnings);
  for (const warning of learned.warnings) console.error(`warning: ${printable(warning)}`);
  console.log(json ? JSON.stringify(learned) : describe(learned, bucket));
  return learned.isInUse ? EXIT.done : EXIT.failed;
};

async function read(folder: string, settings: Settings): Promise<{ examples: Example[]; warnings: string[] }> {
  const pool = new ParserPool(settings);
  let progress: Progress | undefined;
  try {
    const { examples, leftOut } = await readTrainingFolder(folder, { settings, pool }, (total) => {
      progress = showProgress(total);
      return { advance: (location) => progress?.advance(displayName(location)) };
    });
    return { examples, warnings: leftOut.map(({ address, message }) => `${address} is left out. ${message}`) };
  } finally {
    progress?.stop();
    await pool.close();
  }
}

function describe(
  { version, labels, confusions, accuracy, examples, corrections, worse, isInUse }: Learned,
  bucket: string,
): string {
  const answered = (answer: string) => (answer === NO_CLASS ? 'got no class' : `taken for ${answer}`);
  const backfill = commandLine(`backfill classification${bucket && ` --bucket ${bucket}`}`);
  return [
    ...alignColumns([
      ['LABEL', 'EXAMPLES', 'ACCURACY'],
      ...labels.map((row) => [printable(row.label), String(row.examples), percent(row.accuracy)]),
    ]),
    ...(confusions.length > 0 ? ['\nThe commonest confusions:'] : []),
    ...confusions.map(({ label, answer, count }) => printable(`  ${count} of ${label} ${answered(answer)}`)),
    `\nCross-validated accuracy: ${percent(accuracy)} of ${counted(examples, 'example')}${corrections > 0 ? `, with ${counted(corrections, 'correction')}` : ''}.`,
    ...(worse ? [printable(`The new model is worse: ${worse}${worse.endsWith('?') ? '' : '.'}`)] : []),
    isInUse
      ? `Model ${version} is in use for ${bucket || 'all buckets'}. To classify the stored documents with it: ${backfill}`
      : 'The model in use stays. --force replaces it.',
  ].join('\n');
}
