import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { UsageError } from './errors.ts';
import type { ExtractionSettings } from './extraction.ts';
import { EMBEDDING_MODEL_NAMES } from './search-index.ts';
import type { SignatureSettings } from './signature-report.ts';
import { parseSize } from './sizes.ts';

/** Names go into SQL between backticks, so this pattern is what keeps them harmless. */
export const sqlName: z.ZodType<string, string> = z
  .string()
  .regex(
    /^[A-Za-z_]\w{0,99}$/,
    'a table name is 1 to 100 letters, digits and underscores, and does not start with a digit',
  );

const dashedName = z.string().regex(/^[\w-]{1,100}$/, 'must be 1 to 100 letters, digits, underscores and hyphens');
const WHOLE = 'must be a whole number above 0';
const count = z.coerce.number(WHOLE).int(WHOLE).positive(WHOLE);
const RETRIES = 'must be a whole number from 0 to 10';
const SIZE = 'must be a size such as 200MiB';
const size = z.string().transform(parseSize).pipe(z.number(SIZE).positive(SIZE));
const path = z.string().transform((given) => resolve(given));
const flag = z.stringbool('must be true or false');
const PORT = 'must be a port, from 0 to 65535';
const token = z.string().trim().min(16, 'must have at least 16 characters');
const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://' })
  .transform((url) => new URL(url));
const words = z.string().transform((text) =>
  text
    .toLowerCase()
    .split(/[\s,+]+/)
    .filter(Boolean),
);
/** The names are checked later, once the plugins are known. */
const stepList = words.transform((names) => names.filter((name) => name !== 'none'));
const pathList = z.string().transform((text) =>
  text
    .split(',')
    .map((given) => given.trim())
    .filter(Boolean)
    .map((given) => resolve(given)),
);
const json = z.string().transform((text, context): unknown => {
  try {
    return JSON.parse(text);
  } catch {
    context.addIssue('must be JSON');
    return z.NEVER;
  }
});
const declaredPlugins = json.pipe(
  z.array(z.object({ name: z.string(), needs: z.array(z.string()), after: z.array(z.string()), path })),
);

/** Every variable is described in docs/settings.md. */
const variables = z.object({
  DOCAI_DATA_DIR: z.string().default('.docai'),
  DOCAI_MODELS_DIR: z.string().optional(),
  DOCAI_MODELS_DOWNLOAD: flag.default(true),
  HF_ENDPOINT: httpUrl.prefault('https://huggingface.co'),
  HF_TOKEN: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, 'must be one word of ASCII characters')
    .optional(),
  XDG_CACHE_HOME: z.string().optional(),
  DOCAI_TABLE_NAME: sqlName.default('documents'),
  DOCAI_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),

  CLICKHOUSE_URL: httpUrl.optional(),
  CLICKHOUSE_USER: z.string().optional(),
  CLICKHOUSE_PASSWORD: z.string().optional(),
  CLICKHOUSE_DATABASE: dashedName.optional(),
  DOCAI_CLICKHOUSE_CLUSTER: dashedName.optional(),
  DOCAI_CLICKHOUSE_MIGRATE: flag.default(true),

  S3_ENDPOINT: httpUrl.refine((url) => url.pathname === '/', 'must have no path').optional(),
  AWS_ACCESS_KEY_ID: z.string().optional(),
  AWS_SECRET_ACCESS_KEY: z.string().optional(),
  AWS_SESSION_TOKEN: z.string().optional(),
  AWS_REGION: z.string().optional(),

  DOCAI_ENABLED_STEPS: stepList.optional(),
  DOCAI_STEPS: stepList.optional(),
  DOCAI_PLUGINS: pathList.default([]),
  DOCAI_PLUGIN_TIMEOUT: count.default(300),
  DOCAI_JOBS: count.default(availableParallelism),
  DOCAI_LANE: z.enum(['local', 'batched'], 'must be local or batched').default('local'),
  DOCAI_RETRIES: z.coerce.number(RETRIES).int(RETRIES).min(0, RETRIES).max(10, RETRIES).default(2),
  DOCAI_MAX_FILE_SIZE: size.prefault('200MiB'),
  DOCAI_MAX_PAGES: count.default(2000),
  DOCAI_MAX_UNPACKED_SIZE: size.prefault('1GiB'),
  DOCAI_PARSER_MEMORY: size.prefault('2GiB'),
  DOCAI_PAGE_TIMEOUT: count.default(180),
  DOCAI_OCR_ENABLE: flag.default(true),
  DOCAI_OCR_LANGUAGES: words
    .pipe(z.array(z.string().regex(/^[a-z_]{3,20}$/, "takes Tesseract's codes, such as eng,ita")).min(1))
    .prefault('eng,fra,deu,spa'),
  DOCAI_LABELS: path.optional(),
  DOCAI_SIGNATURE_MODEL: path.optional(),
  DOCAI_SIGNATURE_MAX_PAGES: count.optional(),
  DOCAI_TRUST_STORE: path.optional(),
  DOCAI_EMBEDDING_MODEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(EMBEDDING_MODEL_NAMES, `must be ${EMBEDDING_MODEL_NAMES.join(' or ')}`))
    .default('english'),
  DOCAI_MAX_CHUNKS: count.default(20_000),

  OPENSEARCH_URL: httpUrl.optional(),
  OPENSEARCH_USER: z.string().optional(),
  OPENSEARCH_PASSWORD: z.string().optional(),

  DOCAI_BUCKETS: z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .default([]),
  DOCAI_UPLOAD_PREFIX: z.string().default('uploads/'),
  DOCAI_LISTEN_HOST: z.string().default('127.0.0.1'),
  DOCAI_LISTEN_PORT: z.coerce.number(PORT).int(PORT).min(0, PORT).max(65535, PORT).default(8470),
  DOCAI_API_TOKEN: token.optional(),
  DOCAI_API_READ_TOKEN: token.optional(),
  DOCAI_AUTH_PROXY: flag.default(false),

  DOCAI_NAMESPACE: z.string().optional(),
  DOCAI_WORKFLOW_SELECTOR: z.string().default('docai/release'),
  DOCAI_MONITORED_TASKS: stepList.optional(),
  DOCAI_DECLARED_PLUGINS: declaredPlugins.default([]),
  DOCAI_HEALTH_PORT: count.max(65535).default(8080),
  DOCAI_EVENTS_TOKEN: z.string().trim().optional(),
  DOCAI_BATCH_TEMPLATE: dashedName.optional(),
  DOCAI_BATCH_FILES: count.max(5000, 'must be at most 5000').default(500),
  DOCAI_BATCH_SCANS: count.max(5000, 'must be at most 5000').default(20),
  DOCAI_BATCH_SIZE: size.prefault('512MiB'),
  DOCAI_BATCH_GATHER: count.default(3),
  DOCAI_MAX_BATCHES: count.default(4),
});

export type Variable = keyof typeof variables.shape;
/** For a variable whose value came from a flag: that flag, so that a message names what the user typed. */
export type VariableLabels = Partial<Record<Variable, string>>;
export const VARIABLES = Object.keys(variables.shape) as Variable[];

const settings = variables.transform((env) => ({
  dataDir: resolve(env.DOCAI_DATA_DIR),
  tableName: env.DOCAI_TABLE_NAME,
  logLevel: env.DOCAI_LOG_LEVEL,
  clickhouse: {
    /** Without credentials, so it is safe to show. Undefined means embedded. */
    origin: env.CLICKHOUSE_URL?.origin,
    user: env.CLICKHOUSE_USER ?? (decodeURIComponent(env.CLICKHOUSE_URL?.username ?? '') || 'default'),
    password: env.CLICKHOUSE_PASSWORD ?? decodeURIComponent(env.CLICKHOUSE_URL?.password ?? ''),
    database: env.CLICKHOUSE_DATABASE ?? databaseIn(env.CLICKHOUSE_URL),
    cluster: env.DOCAI_CLICKHOUSE_CLUSTER,
    migrate: env.DOCAI_CLICKHOUSE_MIGRATE,
  },
  s3: {
    endpoint: env.S3_ENDPOINT,
    accessKey: env.AWS_ACCESS_KEY_ID,
    secretKey: env.AWS_SECRET_ACCESS_KEY,
    sessionToken: env.AWS_SESSION_TOKEN,
    region: env.AWS_REGION,
  },
  /** As they were given. pipeline/load-steps.ts makes `PipelineSettings` of them. */
  stepLists: {
    DOCAI_ENABLED_STEPS: env.DOCAI_ENABLED_STEPS,
    DOCAI_STEPS: env.DOCAI_STEPS,
    DOCAI_MONITORED_TASKS: env.DOCAI_MONITORED_TASKS,
  },
  plugins: { paths: env.DOCAI_PLUGINS, declared: env.DOCAI_DECLARED_PLUGINS },
  jobs: env.DOCAI_JOBS,
  lane: env.DOCAI_LANE,
  retries: env.DOCAI_RETRIES,
  labelsFile: env.DOCAI_LABELS,
  maxFileSize: env.DOCAI_MAX_FILE_SIZE,
  parser: {
    memoryBytes: env.DOCAI_PARSER_MEMORY,
    pageTimeoutSeconds: env.DOCAI_PAGE_TIMEOUT,
    pluginTimeoutSeconds: env.DOCAI_PLUGIN_TIMEOUT,
  },
  extraction: {
    maxPages: env.DOCAI_MAX_PAGES,
    maxUnpackedBytes: env.DOCAI_MAX_UNPACKED_SIZE,
    ocr: { enable: env.DOCAI_OCR_ENABLE, languages: env.DOCAI_OCR_LANGUAGES },
    modelsDir: modelsDirOf(env),
  } satisfies ExtractionSettings,
  models: {
    dir: modelsDirOf(env),
    download: env.DOCAI_MODELS_DOWNLOAD,
    hub: withoutCredentials(env.HF_ENDPOINT),
    hubToken: env.HF_TOKEN,
  },
  indexing: { model: env.DOCAI_EMBEDDING_MODEL, maxChunks: env.DOCAI_MAX_CHUNKS },
  opensearch: env.OPENSEARCH_URL && {
    url: withoutCredentials(env.OPENSEARCH_URL),
    user: env.OPENSEARCH_USER ?? decodeURIComponent(env.OPENSEARCH_URL.username),
    password: env.OPENSEARCH_PASSWORD ?? decodeURIComponent(env.OPENSEARCH_URL.password),
  },
  signatures: {
    model: env.DOCAI_SIGNATURE_MODEL,
    trustStore: env.DOCAI_TRUST_STORE,
    maxPages: env.DOCAI_SIGNATURE_MAX_PAGES,
  } satisfies SignatureSettings,
  buckets: env.DOCAI_BUCKETS,
  web: {
    host: env.DOCAI_LISTEN_HOST,
    port: env.DOCAI_LISTEN_PORT,
    uploadPrefix: env.DOCAI_UPLOAD_PREFIX.replace(/\/*$/, '/').replace(/^\/+/, ''),
    tokens: { write: env.DOCAI_API_TOKEN, read: env.DOCAI_API_READ_TOKEN },
    isBehindProxy: env.DOCAI_AUTH_PROXY,
  },
  controller: {
    namespace: env.DOCAI_NAMESPACE,
    workflowSelector: env.DOCAI_WORKFLOW_SELECTOR,
    healthPort: env.DOCAI_HEALTH_PORT,
    eventsToken: env.DOCAI_EVENTS_TOKEN,
  },
  batches: {
    /** The WorkflowTemplate that runs one. Without it the controller cuts none. */
    template: env.DOCAI_BATCH_TEMPLATE,
    files: env.DOCAI_BATCH_FILES,
    scans: env.DOCAI_BATCH_SCANS,
    bytes: env.DOCAI_BATCH_SIZE,
    gatherSeconds: env.DOCAI_BATCH_GATHER,
    atOnce: env.DOCAI_MAX_BATCHES,
  },
}));

export type Settings = z.output<typeof settings>;

function modelsDirOf(env: z.output<typeof variables>): string {
  return resolve(env.DOCAI_MODELS_DIR ?? join(env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'docai'));
}

function withoutCredentials({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}

function databaseIn(url: URL | undefined): string {
  const name = dashedName.safeParse(url?.searchParams.get('database') ?? (url?.pathname.slice(1) || 'default'));
  if (!name.success) throw new UsageError('The path of CLICKHOUSE_URL must be the name of a database, or empty.');
  return name.data;
}

/** Messages never repeat a value, which may be a secret. */
export function readSettings(env: Record<string, string | undefined>, labels: VariableLabels = {}): Settings {
  const given = Object.entries(env).filter(([name, value]) => value !== '' || name in labels);
  const parsed = settings.safeParse(Object.fromEntries(given));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path: [name], message }) => {
    return `${labels[name as Variable] ?? String(name)}: ${message}.`;
  });
  throw new UsageError([...new Set(problems)].join('\n'));
}
