import { Names } from '../../store/names.ts';
import { migrate, SCHEMA_VERSION, schemaScript } from '../../store/schema.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { withStore } from '../../pipeline/with-store.ts';

export const run: Run<{ print?: boolean; replicatedDatabase?: boolean }> = async (
  _words,
  { print, replicatedDatabase },
  settings,
) => {
  const names = new Names(settings);
  if (print) {
    process.stdout.write(schemaScript(replicatedDatabase ? names.inReplicatedDatabase() : names));
  } else {
    const changed = await withStore(settings, ({ connection }) => migrate(connection, names));
    console.log(
      `${names.database}.${names.prefix} is ${changed ? 'now' : 'already'} at schema version ${SCHEMA_VERSION}.`,
    );
  }
  return EXIT.done;
};
