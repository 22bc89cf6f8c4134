import { Command, Option } from 'commander';
import { packageVersion } from '../core/package-files.ts';
import type { Settings } from '../core/settings.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import type { Variable, VariableLabels } from '../core/variables.ts';

/** What a command's module exports. It gives the exit code. */
export type Run<Options = object, Given = Settings> = (
  words: string[],
  options: Options,
  settings: Given,
) => Promise<number>;

type LoadCommand = (labels: VariableLabels) => Promise<{ run: Run<never> }>;

/** For a command that works with steps. The others do not pay for loading the user's plugins, nor fail for them. */
function withSteps(load: () => Promise<{ run: Run<never, PipelineSettings> }>): LoadCommand {
  return async (labels) => {
    const [{ run }, { loadSteps }] = await Promise.all([load(), import('../pipeline/load-steps.ts')]);
    return { run: async (words, options, settings) => run(words, options, await loadSteps(settings, labels)) };
  };
}

/** A flag that overrides a variable. */
type SettingFlag = [flags: string, variable: Variable, description: string];

export class SettingOption extends Option {
  readonly variable: Variable;

  constructor([flags, variable, description]: SettingFlag) {
    super(flags, description);
    this.variable = variable;
    // A list that is given twice would else lose its first half.
    if (flags.endsWith('<a,b>')) this.argParser((more: string, given?: string) => (given ? `${given},${more}` : more));
  }
}

const STORE_FLAGS: SettingFlag[] = [
  [
    '--data-dir <dir>',
    'DOCAI_DATA_DIR',
    'folder of embedded ClickHouse, used without CLICKHOUSE_URL (default: ./.docai)',
  ],
  ['--table-name <name>', 'DOCAI_TABLE_NAME', 'the main view, and the prefix of all others (default: documents)'],
];
const PARSER_FLAGS: SettingFlag[] = [
  ['--jobs <n>', 'DOCAI_JOBS', 'parser processes (default: one per core)'],
  ['--max-file-size <size>', 'DOCAI_MAX_FILE_SIZE', 'refuse larger files (default: 200MiB)'],
  ['--max-pages <n>', 'DOCAI_MAX_PAGES', 'refuse longer files (default: 2000)'],
  ['--ocr-languages <a,b>', 'DOCAI_OCR_LANGUAGES', 'languages of scans (default: all that are there)'],
  ['--no-ocr', 'DOCAI_OCR_ENABLE', 'leave scans unread, and say so'],
];
const LABELS_FLAG: SettingFlag = ['--labels <file>', 'DOCAI_LABELS', 'your own classes, in YAML or JSON'];
const FIELDS_FLAG: SettingFlag = ['--fields <file>', 'DOCAI_FIELDS', 'your own fields, in YAML or JSON'];
const BUCKET_OPTION = ['--bucket <name>', 'this bucket only; _local holds the files on disk'] as const;
const MODEL_FLAG: SettingFlag = [
  '--embedding-model <name>',
  'DOCAI_EMBEDDING_MODEL',
  'english or multilingual (default: english)',
];
const RUN_FLAGS: SettingFlag[] = [
  ...PARSER_FLAGS,
  MODEL_FLAG,
  LABELS_FLAG,
  FIELDS_FLAG,
  ...STORE_FLAGS,
  [
    '--trust-store <path>',
    'DOCAI_TRUST_STORE',
    'a file or folder of certificates that digital signatures should lead to',
  ],
];
const STEPS_FLAG: SettingFlag = [
  '--steps <a,b>',
  'DOCAI_STEPS',
  'the steps to run, such as text-extraction,classification (default: all)',
];
const EXCLUDE_FLAG: SettingFlag = [
  '--exclude <a,b>',
  'DOCAI_EXCLUDE',
  "patterns of files to leave out, such as '*.tmp,drafts/'",
];

export function createProgram(): Command {
  const program = new Command('docai')
    .description('Turns documents into ClickHouse rows: text, tables, classes, fields and signatures.')
    .version(packageVersion())
    .showHelpAfterError('(add --help for usage)')
    .addHelpText('after', '\nA path in place of a command is ingested: docai ./invoices')
    .exitOverride();

  /** A command's code is loaded only when it runs. */
  function command(usage: string, flags: SettingFlag[], load: LoadCommand, parent = program): Command {
    const defined = parent.command(usage);
    const overrides = flags.map((flag) => new SettingOption(flag));
    for (const option of overrides) defined.addOption(option);
    return defined.action(async () => {
      const given = overrides.filter((option) => defined.getOptionValueSource(option.attributeName()) === 'cli');
      const values = given.map(
        (option) => [option.variable, String(defined.getOptionValue(option.attributeName()))] as const,
      );
      const labels = Object.fromEntries(given.map(({ variable, long }) => [variable, long] as const));
      const { readSettings } = await import('../core/settings.ts');
      const settings = readSettings({ ...process.env, ...Object.fromEntries(values) }, labels);
      if (flags.includes(MODEL_FLAG)) (await import('./download-progress.ts')).showDownloads();
      process.exitCode = await (await load(labels)).run(defined.args, defined.opts<never>(), settings);
    });
  }

  command(
    'ingest <path-or-s3-prefix...>',
    [STEPS_FLAG, EXCLUDE_FLAG, ...RUN_FLAGS],
    withSteps(() => import('./commands/ingest.ts')),
  )
    .description('process files, folders and s3://bucket/prefix into ClickHouse')
    .option('--force', 'run the steps again where they have a result')
    .option('--json', 'print the summary as JSON');

  command(
    'sync <folder-or-s3-prefix>',
    [STEPS_FLAG, EXCLUDE_FLAG, ...RUN_FLAGS],
    withSteps(() => import('./commands/sync.ts')),
  )
    .description('make the database match a folder or bucket, deletions included')
    .option('--dry-run', 'report the drift, and change nothing')
    .addOption(new Option('--watch', 'keep it matching until stopped').conflicts('dryRun'))
    .option('--interval <seconds>', 'with --watch, the least pause between two sweeps', '3')
    .option('--allow-mass-delete', 'go on when most of the files seem to be gone')
    .option('--remove-left-out', 'remove the rows of files that are left out now, as if they were deleted')
    .option('--json', 'print the summary as JSON');

  command(
    'retry [id-or-path...]',
    RUN_FLAGS,
    withSteps(() => import('./commands/retry.ts')),
  )
    .description('run failed documents again, from the step that failed; all of them unless some are named')
    .option(...BUCKET_OPTION)
    .option('--no-wait', 'on a cluster, end once the work is queued')
    .option('--json', 'print the counts as JSON');

  command(
    'backfill <step>',
    RUN_FLAGS,
    withSteps(() => import('./commands/backfill.ts')),
  )
    .description('run a step where its result is missing or outdated, and then the steps that depend on it')
    .option('--force', 'also run it where its result is up to date')
    .option('--type <a,b>', 'only files of these types, such as pdf,docx')
    .option('--code <a,b>', 'only documents with one of these issues, such as unknown-type')
    .option('--dry-run', 'count, and change nothing')
    .option(...BUCKET_OPTION)
    .option('--no-wait', 'on a cluster, end once the work is queued')
    .option('--json', 'print the counts as JSON');

  command('purge [path-or-s3-prefix]', STORE_FLAGS, () => import('./commands/purge.ts'))
    .description('erase all that was stored of deleted files')
    .option('--index-only', 'erase only the chunks and page models that later ones have replaced')
    .option('--overwritten', 'also erase the earlier versions of files that still exist')
    .option('--unannounced', 'erase them even if the receiver of hand-offs has not been told that they are gone')
    .option('--dry-run', 'count, and change nothing')
    .option(...BUCKET_OPTION)
    .option('--json', 'print the counts as JSON');

  const classes = program.command('classes').description('list, teach and correct the classes of documents');
  const MODEL_BUCKET = ['--bucket <name>', "this bucket's own model, not the one for all"] as const;
  command('list', [LABELS_FLAG, ...STORE_FLAGS], () => import('./commands/classes/list.ts'), classes)
    .description('print the labels in use, and the stored models')
    .option(...MODEL_BUCKET)
    .option('--json', 'print them as JSON');
  command(
    'train [folder]',
    [...PARSER_FLAGS, LABELS_FLAG, ...STORE_FLAGS],
    () => import('./commands/classes/train.ts'),
    classes,
  )
    .description('learn from a folder that has a subfolder for each label, and from corrections')
    .option(...MODEL_BUCKET)
    .option('--replace', 'answer with your labels only, not with the shipped ones too')
    .option('--force', 'use the new model even if it is worse')
    .option('--json', 'print the assessment as JSON');
  command('set <id-or-path> [label]', [LABELS_FLAG, ...STORE_FLAGS], () => import('./commands/classes/set.ts'), classes)
    .description('correct the class of a document; "none" says that no label fits')
    .option('--new', 'the label is a new one')
    .option('--clear', 'take the correction back')
    .option(...BUCKET_OPTION);
  command('rollback [version]', STORE_FLAGS, () => import('./commands/classes/rollback.ts'), classes)
    .description('go back to the model before, or to any stored version, or to "shipped"')
    .option(...MODEL_BUCKET);

  const fields = program.command('fields').description('correct the fields of documents');
  command(
    'set <id-or-path> <name> [value...]',
    [FIELDS_FLAG, ...STORE_FLAGS],
    () => import('./commands/fields/set.ts'),
    fields,
  )
    .description('correct a field, and teach where it stands in this layout')
    .option('--item <index>', 'which line item, from 0')
    .option('--part <number>', 'which document of a packet')
    .option('--absent', 'the document has no such field')
    .option('--clear', 'take the correction back')
    .option(...BUCKET_OPTION);

  command('convert <path...>', [...PARSER_FLAGS, MODEL_FLAG, FIELDS_FLAG], () => import('./commands/convert.ts'))
    .description('print or save text, blocks, tables or chunks, with no database')
    .option('--to <formats>', 'md, json or chunks, or several such as md,json', 'md')
    .option('--pages <ranges>', 'only these pages, slides or sheets, such as 1-3,7,10-')
    .option('--out <dir>', 'write one file per input and format, and not to standard output');

  command('sql <query>', STORE_FLAGS, () => import('./commands/sql.ts'))
    .description('run a ClickHouse query; "-" reads it from standard input')
    .option('--format <format>', 'any ClickHouse format (default: PrettyCompact on a terminal, else TabSeparated)')
    .addOption(new Option('--json', 'short for --format JSONEachRow').conflicts('format'));

  command('search <words...>', [MODEL_FLAG, ...STORE_FLAGS], () => import('./commands/search.ts'))
    .description('find passages by their words and their meaning; a phrase in double quotes must be there as it is')
    .option('--mode <mode>', 'hybrid, keyword or semantic (default: hybrid)')
    .option('--level <level>', 'passage, or document for the documents that are about it (default: passage)')
    .option('--limit <n>', 'how many results (default: 10)')
    .option('--offset <n>', 'pass over so many results, for the next page')
    .option(...BUCKET_OPTION)
    .option('--under <folder-or-s3-prefix>', 'only files there')
    .option('--class <label>', 'only documents of this class')
    .option('--type <type>', 'only files of this type, such as pdf')
    .option('--language <code>', 'only documents in this language, such as fr')
    .option('--signed', 'only documents whose verdict is signed or partly-signed')
    .addOption(new Option('--unsigned', 'only those that are unsigned or unchecked').conflicts('signed'))
    .option('--from <date>', 'only documents dated this day or later, such as 2024-01-31')
    .option('--to <date>', 'only documents dated this day or earlier')
    .option('--json', 'print the results as JSON');

  const models = program.command('models').description('manage the embedding models and OCR languages');
  command('pull [name...]', [MODEL_FLAG], () => import('./commands/models/pull.ts'), models).description(
    'fetch english, multilingual or an OCR language such as ocr-tur (default: the embedding model in use)',
  );

  const rebuild = program.command('rebuild').description('make a projection match ClickHouse');
  command('opensearch', STORE_FLAGS, () => import('./commands/rebuild/opensearch.ts'), rebuild)
    .description('write all entries to OpenSearch, and then remove the stale ones')
    .option(...BUCKET_OPTION)
    .option('--dry-run', 'count, and change nothing')
    .addOption(new Option('--validate-only', 'compare, and exit with 1 on a difference').conflicts('recreate'))
    .addOption(new Option('--only-missing', 'write only what is missing or differs').conflicts('recreate'))
    .option('--recreate', 'fill new indices, and then swap them in')
    .option('--json', 'print the counts as JSON');

  command('show <id-or-path>', STORE_FLAGS, () => import('./commands/show.ts'))
    .description('print one document')
    .option(...BUCKET_OPTION)
    .option('--json', 'print the row as JSON');

  command(
    'status',
    STORE_FLAGS,
    withSteps(() => import('./commands/status.ts')),
  )
    .description('count documents by status, step and cause, and list dead letters and runs')
    .option('--run <id>', 'report on one run; "last" is the latest')
    .option(...BUCKET_OPTION)
    .option('--json', 'print the counts as JSON');

  const BUCKETS_FLAG: SettingFlag = ['--bucket <a,b>', 'DOCAI_BUCKETS', 'your buckets; uploads go to the first'];
  const serveFlags: SettingFlag[] = [
    ['--port <n>', 'DOCAI_LISTEN_PORT', 'default: 8470'],
    ['--host <address>', 'DOCAI_LISTEN_HOST', 'any but loopback needs DOCAI_API_TOKEN (default: 127.0.0.1)'],
  ];
  command(
    'serve',
    [...serveFlags, BUCKETS_FLAG, ...RUN_FLAGS],
    withSteps(() => import('./commands/serve.ts')),
  ).description('serve the web pages and the HTTP API');

  command('mcp', [MODEL_FLAG, ...STORE_FLAGS], () => import('./commands/mcp.ts')).description(
    'serve search, documents, pages and fields to an agent, read-only, on standard input and output',
  );

  command(
    'doctor',
    [BUCKETS_FLAG, ...STORE_FLAGS],
    withSteps(() => import('./commands/doctor.ts')),
  )
    .description('check the settings, ClickHouse, the buckets, the models and, on a cluster, Argo')
    .option('--probe', 'send the receiver of hand-offs a ping; on a cluster, also cause an event and wait for it')
    .option('--json', 'print the findings as JSON');

  command('migrate', STORE_FLAGS, () => import('./commands/migrate.ts'))
    .description('create or upgrade the tables')
    .option('--print', 'print the DDL and the least grants, and change nothing')
    .option('--replicated-database', 'print them for a database with the engine Replicated');

  command(
    'step <name>',
    STORE_FLAGS,
    withSteps(() => import('./commands/step.ts')),
  )
    .description('run one task of the Argo workflow')
    .option('--minio-data <base64>', 'extract-minio-data: the notification')
    .option('--bucket-name <name>', 'create-or-find-row: the bucket')
    .option('--file-path <base64url>', 'create-or-find-row: the key')
    .option('--row-id <id>', 'any other step: the document')
    .option('--batch <id>', 'any other step: a batch, in place of a document')
    .option('--outputs <dir>', 'also write each output to a file in this folder')
    .option('--workflow <name>', 'the Workflow that this runs in')
    .option('--retries <n>', 'how many tries came before this one', '0')
    .option('--termination-log <file>', 'where to leave the reason of a failure');

  command(
    'controller',
    STORE_FLAGS,
    withSteps(() => import('./commands/controller.ts')),
  )
    .description("record the states of Workflows' tasks, and dispatch batches")
    .option('--clean-up', "only delete the release's Workflows, after an uninstall");

  return program;
}
