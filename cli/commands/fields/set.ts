import { UsageError } from '../../../core/errors.ts';
import { correctField } from '../../../pipeline/field-corrections.ts';
import { withSharedStore } from '../../../pipeline/with-store.ts';
import { checkDatabase } from '../../../steps/check-database.ts';
import { EXIT } from '../../exit.ts';
import { findDocument } from '../../find-document.ts';
import { handOffChanges } from '../../hand-offs.ts';
import type { Run } from '../../program.ts';
import { displayName, printable } from '../../terminal.ts';

interface Options {
  part?: string;
  item?: string;
  absent?: boolean;
  clear?: boolean;
  bucket?: string;
}

function indexOf(flag: string, given: string | undefined): number | undefined {
  if (given !== undefined && !/^\d{1,6}$/.test(given)) throw new UsageError(`${flag} must be a whole number.`);
  return given === undefined ? undefined : Number(given);
}

export const run: Run<Options> = async ([path = '', name = '', ...given], options, settings) => {
  const values = given.map((value) => value.trim()).filter(Boolean);
  if ([values.length > 0, options.absent, options.clear].filter(Boolean).length !== 1)
    throw new UsageError('Give either a value, --absent or --clear.');
  const [part, item] = [indexOf('--part', options.part), indexOf('--item', options.item)];
  const document = await withSharedStore(settings, async (store) => {
    await checkDatabase(store, settings);
    const found = await findDocument(store, path, options.bucket);
    await correctField(store, settings, found, { name, part, item, values: options.clear ? null : values });
    return found;
  });
  const outcome = options.clear
    ? `has the ${name} that was found again`
    : options.absent
      ? `now has no ${name}`
      : `now has the ${name} ${values.join(', ')}`;
  console.log(`${displayName(document)} ${printable(outcome)}.`);
  await handOffChanges(settings);
  return EXIT.done;
};
