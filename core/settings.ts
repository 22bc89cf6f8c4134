import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import type { z } from 'zod';
import { UsageError } from './errors.ts';
import type { ExtractionSettings } from './extraction.ts';
import type { FileFilter } from './file-filter.ts';
import type { SignatureSettings } from './signature-report.ts';
import { dashedName, variables, type Variable, type VariableLabels } from './variables.ts';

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
    isAnonymous: env.S3_ANONYMOUS,
    region: env.AWS_REGION,
  },
  filter: {
    prefixes: env.DOCAI_PREFIXES.map((prefix) => prefix.replace(/^\.?\//, '')),
    exclude: env.DOCAI_EXCLUDE,
  } satisfies FileFilter,
  events: { source: env.DOCAI_EVENT_SOURCE, queueUrl: env.DOCAI_SQS_QUEUE_URL },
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
  fields: {
    file: env.DOCAI_FIELDS,
    llm: env.DOCAI_LLM_URL && {
      url: withoutCredentials(env.DOCAI_LLM_URL),
      model: env.DOCAI_LLM_MODEL,
      apiKey: env.DOCAI_LLM_API_KEY,
    },
  },
  maxFileSize: env.DOCAI_MAX_FILE_SIZE,
  parser: {
    memoryBytes: env.DOCAI_PARSER_MEMORY,
    pageTimeoutSeconds: env.DOCAI_PAGE_TIMEOUT,
    pluginTimeoutSeconds: env.DOCAI_PLUGIN_TIMEOUT,
  },
  extraction: {
    maxPages: env.DOCAI_MAX_PAGES,
    maxUnpackedBytes: env.DOCAI_MAX_UNPACKED_SIZE,
    includeHidden: env.DOCAI_INCLUDE_HIDDEN,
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
  handOff: env.DOCAI_HANDOFF_URL && handOffAt(env.DOCAI_HANDOFF_URL, env.DOCAI_HANDOFF_SECRET),
  buckets: env.DOCAI_BUCKETS,
  web: {
    host: env.DOCAI_LISTEN_HOST,
    port: env.DOCAI_LISTEN_PORT,
    uploadPrefix: env.DOCAI_UPLOAD_PREFIX.replace(/\/*$/, '/').replace(/^\/+/, ''),
    tokens: { write: env.DOCAI_API_TOKEN, read: env.DOCAI_API_READ_TOKEN },
    isBehindProxy: env.DOCAI_AUTH_PROXY,
    userHeader: env.DOCAI_USER_HEADER,
  },
  controller: {
    namespace: env.DOCAI_NAMESPACE,
    workflowSelector: env.DOCAI_WORKFLOW_SELECTOR,
    healthPort: env.DOCAI_HEALTH_PORT,
    eventsToken: env.DOCAI_EVENTS_TOKEN,
  },
  fileWorkflows: {
    /** Without it the controller starts none. */
    template: env.DOCAI_FILE_TEMPLATE,
    atOnce: env.DOCAI_MAX_FILE_WORKFLOWS,
  },
  batches: {
    /** The WorkflowTemplate that runs one. Without it the controller cuts none. */
    template: env.DOCAI_BATCH_TEMPLATE,
    files: env.DOCAI_BATCH_FILES,
    scans: env.DOCAI_BATCH_SCANS,
    bytes: env.DOCAI_BATCH_SIZE,
    gatherSeconds: env.DOCAI_BATCH_GATHER,
    atOnce: env.DOCAI_MAX_BATCHES,
    onePod: { files: env.DOCAI_ONE_POD_FILES, steps: env.DOCAI_ONE_POD_STEPS ?? [] },
  },
}));

export type Settings = z.output<typeof settings>;

function modelsDirOf(env: z.output<typeof variables>): string {
  return resolve(env.DOCAI_MODELS_DIR ?? join(env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'docai'));
}

function withoutCredentials({ origin, pathname }: URL): string {
  return origin + pathname.replace(/\/$/, '');
}

/** Its path and its query may be secrets too, so only the origin of `url` may be shown. */
function handOffAt(
  { origin, pathname, search, username, password }: URL,
  keys: Buffer[] | undefined,
): { url: string; authorization?: string; keys: Buffer[] } {
  if (!keys)
    throw new UsageError(
      'DOCAI_HANDOFF_URL needs DOCAI_HANDOFF_SECRET to sign with. Make one with: echo "whsec_$(openssl rand -base64 32)"',
    );
  const credentials = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  return {
    url: origin + pathname + search,
    authorization: username || password ? `Basic ${credentials}` : undefined,
    keys,
  };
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
