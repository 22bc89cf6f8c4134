// A million documents of ten pages, made by SQL, in the state in which a large run leaves them before any merge:
// each has one row from its registration and one from each step.
import { migrate } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

/** `DOCUMENTS` sets another number, for a quick look. */
export const DOCUMENTS = Number(process.env.DOCUMENTS ?? 1_000_000);
const PAGES = 10;
const PAGE_CHARACTERS = 2400;

export const pathOf = (index: number): string => `archive/${String(index).padStart(7, '0')}/report.pdf`;
export const KEY_COLUMNS = 'id, bucket, file_path, file_hash';
export const KEY_VALUES = `reinterpretAsUUID(sipHash128(number)), 'inbox', concat('archive/', leftPad(toString(number), 7, '0'), '/report.pdf'), toString(number)`;

const STAMP = `(${Date.now() * 1000} - number * 2000000)`;
const HAS_FAILED = 'number % 20000 = 1';
const IS_SIGNED = 'number % 20000 = 5';
const DETAILS = `'{"state":"Succeeded","digest":"0123456789ab","attempts":1,"startedAt":"2026-01-01T00:00:00.000Z","finishedAt":"2026-01-01T00:00:01.000Z","version":"2"}'`;
const PAGE_TEXT = `rightPad('', ${PAGE_CHARACTERS}, ' This is a page of a report on the quarter, with its figures and their causes.')`;

/** One in 20,000 has failed, and as many are signed. One in fifty has no class, and one in nine is French. */
const RESULTS: Record<string, Record<string, string>> = {
  'text-extraction': {
    sha256: 'lower(hex(SHA256(toString(number))))',
    properties: `(${STAMP}, 'PDF', concat('{"title":"Report ', toString(number), '","pages":${PAGES},"language":{"code":"', if(number % 9 = 0, 'fr', 'en'), '"}}'))`,
    page_texts: `(${STAMP}, arrayMap(page -> concat(toString(number), '-', toString(page), ${PAGE_TEXT}), range(${PAGES})))`,
    page_facts: `(${STAMP}, arrayMap(page -> concat('{"number":', toString(page + 1), ',"method":"text"}'), range(${PAGES})))`,
  },
  classification: {
    classification: `(${STAMP}, multiIf(number % 50 = 7, '[]', number % 10 = 0, '["invoice"]', '["report"]'), 0.9,
      concat('{"model":"shipped","review":false,"candidates":[{"label":"report","score":0.', toString(number), '}]}'))`,
  },
  'signature-recognition': {
    signatures: `(${STAMP}, ${IS_SIGNED}, concat('{"verdict":"', if(${IS_SIGNED}, 'signed', 'unsigned'), '","handwritten":[],"digital":[],"emptyFields":[]}'))`,
  },
  'field-extraction': {},
  indexing: { entry_set: `(${STAMP}, toString(number + 1), 30, '')` },
};

export const ofEachStep = (value: string): string =>
  `map(${Object.keys(RESULTS)
    .map((step) => `'${step}', ${value}`)
    .join(', ')})`;

export async function fillWithDocuments({ connection, names }: Store): Promise<void> {
  await migrate(connection, names);
  // A setting of the table, unlike SYSTEM STOP MERGES, also holds in the process that is measured.
  await connection.command(
    `ALTER TABLE ${names.of('store')} MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 0`,
  );
  const insert = (columns: Record<string, string>, which: string): Promise<void> =>
    connection.command(
      `INSERT INTO ${names.of('store')} (${KEY_COLUMNS}, ${Object.keys(columns).join(', ')})
       SELECT ${KEY_VALUES}, ${Object.values(columns).join(', ')} FROM numbers(${DOCUMENTS}) WHERE ${which}
       SETTINGS max_block_size = 8192, min_insert_block_size_bytes = ${2 ** 30}, optimize_on_insert = 0`,
    );
  await insert({ seen: '(1, 1000, 1700000000000)', wanted: ofEachStep('(1, 1)') }, '1');
  for (const [step, columns] of Object.entries(RESULTS)) {
    const outcome = {
      outcomes: `map('${step}', (${STAMP}, 'Succeeded', 0))`,
      outcome_details: `map('${step}', (${STAMP}, ${DETAILS}, []))`,
    };
    await insert({ ...outcome, ...columns }, `NOT (${HAS_FAILED})`);
  }
  const failure = {
    attempts: ofEachStep("(1, 4, 'Failed')"),
    attempt_details: ofEachStep(
      `(1, 4, '{"state":"Failed","attempts":3,"lastError":{"code":"out-of-memory"}}', [(9, '{"code":"out-of-memory"}')])`,
    ),
  };
  await insert(failure, HAS_FAILED);
}
