// Every environment variable, with its check, its default and its meaning. `npm run settings` makes docs/settings.md of them.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { EMBEDDING_MODEL_NAMES } from './search-index.ts';
import { parseSize } from './sizes.ts';

export interface VariableDocs {
  /** In Markdown, with links as from docs/. */
  meaning: string;
  /** The Helm values that set it. */
  helm?: string[];
  /** The default in words, where the schema does not hold it as a plain value. */
  byDefault?: string;
}

export const docs: z.core.$ZodRegistry<VariableDocs> = z.registry();

/** Names go into SQL between backticks, so this pattern is what keeps them harmless. */
export const sqlName: z.ZodType<string, string> = z
  .string()
  .regex(
    /^[A-Za-z_]\w{0,99}$/,
    'a table name is 1 to 100 letters, digits and underscores, and does not start with a digit',
  );

export const dashedName: z.ZodType<string, string> = z
  .string()
  .regex(/^[\w-]{1,100}$/, 'must be 1 to 100 letters, digits, underscores and hyphens');
const WHOLE = 'must be a whole number above 0';
const count = z.coerce.number(WHOLE).int(WHOLE).positive(WHOLE);
const WHOLE_OR_ZERO = 'must be a whole number, 0 or more';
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
/** Commas outside braces part the items, unless the whole is a JSON array, whose items may hold commas. */
const textList = z
  .string()
  .transform((text) =>
    /^\s*\[\s*["\]]/.test(text)
      ? text
      : JSON.stringify(
          text
            .trim()
            .split(/\s*,\s*(?![^{]*\})/)
            .filter(Boolean),
        ),
  )
  .pipe(json)
  .pipe(z.array(z.string('must be a list of texts').min(1, 'must have no empty item')))
  .refine((items) => !items.some((item) => /^s3:\/\//i.test(item)), 'takes paths in the bucket, without s3://bucket/');
const declaredPlugins = json.pipe(
  z.array(z.object({ name: z.string(), needs: z.array(z.string()), after: z.array(z.string()), path })),
);

const clickhouse = {
  CLICKHOUSE_URL: httpUrl.optional().register(docs, {
    meaning: "A server's HTTP interface. It may hold the user, the password and, as its path, the database",
    helm: ['clickhouse.url'],
    byDefault: 'embedded',
  }),
  CLICKHOUSE_USER: z
    .string()
    .optional()
    .register(docs, { meaning: 'The user to sign in as', helm: ['clickhouse.existingSecret'], byDefault: '`default`' }),
  CLICKHOUSE_PASSWORD: z
    .string()
    .optional()
    .register(docs, { meaning: "That user's password", helm: ['clickhouse.existingSecret'] }),
  CLICKHOUSE_DATABASE: dashedName.optional().register(docs, {
    meaning: 'The database, which is created if it is missing',
    helm: ['clickhouse.database'],
    byDefault: '`default`',
  }),
  DOCAI_CLICKHOUSE_CLUSTER: dashedName
    .optional()
    .register(docs, { meaning: 'Create replicated tables `ON CLUSTER` of this name', helm: ['clickhouse.cluster'] }),
  DOCAI_CLICKHOUSE_MIGRATE: flag
    .default(true)
    .register(docs, { meaning: 'With `false`, only `docai migrate` changes the schema', helm: ['clickhouse.migrate'] }),
  DOCAI_TABLE_NAME: sqlName
    .default('documents')
    .register(docs, { meaning: 'The main view, and the prefix of all others', helm: ['tableName'] }),
  DOCAI_DATA_DIR: z.string().default('.docai').register(docs, {
    meaning: 'Where embedded ClickHouse keeps its data. [One process holds it](batches.md#sharing-a-data-folder)',
  }),
};

const buckets = {
  S3_ENDPOINT: httpUrl
    .refine((url) => url.pathname === '/', 'must have no path')
    .optional()
    .register(docs, {
      meaning: 'A URL, such as `http://localhost:9000` or `https://s3.eu-west-1.amazonaws.com`',
      helm: ['s3.endpoint'],
    }),
  AWS_ACCESS_KEY_ID: z
    .string()
    .optional()
    .register(docs, {
      meaning:
        'An access key with [these rights](security.md#least-rights). Without one, [the standard chain](s3.md#credentials) is asked',
      helm: ['s3.existingSecret'],
    }),
  AWS_SECRET_ACCESS_KEY: z
    .string()
    .optional()
    .register(docs, { meaning: 'Its secret key', helm: ['s3.existingSecret'] }),
  AWS_SESSION_TOKEN: z.string().optional().register(docs, { meaning: 'For temporary credentials' }),
  S3_ANONYMOUS: flag
    .default(false)
    .register(docs, { meaning: 'With `true`, requests are not signed. For a public bucket' }),
  AWS_REGION: z
    .string()
    .optional()
    .register(docs, {
      meaning:
        'A region in the host of AWS goes before it. With neither, the store is asked, which needs `s3:GetBucketLocation`',
      helm: ['s3.region'],
    }),
  DOCAI_BUCKETS: z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .default([])
    .register(docs, {
      meaning: 'The buckets that `serve` writes to and `doctor` checks',
      helm: ['bucket', 'extraBuckets'],
    }),
  DOCAI_PREFIXES: textList.default([]).register(docs, {
    meaning: 'In buckets, [keep to these prefixes](sync.md#leaving-files-out). With commas between, or as a JSON array',
    helm: ['prefixes'],
  }),
  DOCAI_EXCLUDE: textList.default([]).register(docs, {
    meaning: 'Leave out the files that match one of these patterns, such as `*.tmp,drafts/`',
    helm: ['exclude'],
  }),
};

const steps = {
  DOCAI_ENABLED_STEPS: stepList.optional().register(docs, {
    meaning:
      'The steps that rows should have, or `none`. The others leave `metadata.steps`. In the chart, each step has its own `enable`',
    helm: ['textExtraction.enable'],
    byDefault: '`all`',
  }),
  DOCAI_STEPS: stepList
    .optional()
    .register(docs, { meaning: 'The steps to run now. The others stay as they are', byDefault: 'the enabled ones' }),
  DOCAI_PLUGINS: pathList
    .default([])
    .register(docs, { meaning: 'The modules of [your own steps](steps.md)', helm: ['plugins'] }),
  DOCAI_PLUGIN_TIMEOUT: count
    .default(300)
    .register(docs, { meaning: 'Seconds that a plugin may spend on one file', helm: ['stepDefaults.timeoutSeconds'] }),
  DOCAI_JOBS: count.default(availableParallelism).register(docs, {
    meaning: 'How many parser processes work at once',
    helm: ['batches.jobs'],
    byDefault: 'one per core',
  }),
  DOCAI_RETRIES: z.coerce.number(RETRIES).int(RETRIES).min(0, RETRIES).max(10, RETRIES).default(2).register(docs, {
    meaning: '[Further tries](sync.md#retries-and-dead-letters) after a fault that may pass, up to 10',
  }),
  DOCAI_LANE: z
    .enum(['local', 'batched'], 'must be local or batched')
    .default('local')
    .register(docs, { meaning: 'With `batched`, `sync`, `retry` and `backfill` queue their work for the controller' }),
  DOCAI_MAX_FILE_SIZE: size
    .prefault('200MiB')
    .register(docs, { meaning: 'A larger file is refused before it is downloaded', helm: ['maxFileSize'] }),
  DOCAI_MAX_PAGES: count
    .default(2000)
    .register(docs, { meaning: 'A file with more pages or slides is refused', helm: ['maxPages'] }),
  DOCAI_MAX_UNPACKED_SIZE: size.prefault('1GiB').register(docs, {
    meaning: 'What an archive, an Office file or an image may unpack to',
    helm: ['maxUnpackedSize'],
  }),
  DOCAI_PARSER_MEMORY: size.prefault('2GiB').register(docs, {
    meaning: 'A parser process is killed past it. In the chart, each step has its own `parserMemory`',
    helm: ['textExtraction.parserMemory'],
  }),
  DOCAI_INCLUDE_HIDDEN: flag.default(false).register(docs, {
    meaning: 'With `true`, [hidden text](hidden.md) is kept under a label, even from under a black box',
    helm: ['includeHidden'],
  }),
  DOCAI_PAGE_TIMEOUT: count
    .default(180)
    .register(docs, { meaning: 'Seconds that a parser may spend on one page', helm: ['pageTimeoutSeconds'] }),
  DOCAI_OCR_ENABLE: flag.default(true).register(docs, {
    meaning: 'With `false`, a scan is left unread and is degraded with `needs-ocr`',
    helm: ['ocr.enable'],
  }),
  DOCAI_OCR_LANGUAGES: words
    .pipe(z.array(z.string().regex(/^[a-z_]{3,20}$/, "takes Tesseract's codes, such as eng,ita")))
    .prefault('')
    .register(docs, {
      meaning: 'Limits the languages that scans may be in. Empty means all that are there: see [OCR](ocr.md#languages)',
      helm: ['ocr.languages'],
    }),
  DOCAI_LABELS: path.optional().register(docs, {
    meaning: 'A file of [your own labels](classification.md#your-own-labels)',
    helm: ['textClassification.labels'],
  }),
  DOCAI_LLM_URL: httpUrl.optional().register(docs, {
    meaning: 'An OpenAI-compatible server to [ask for fields](fields.md#a-language-model), up to `/v1`',
    helm: ['fieldExtraction.llm.url'],
  }),
  DOCAI_LLM_MODEL: z
    .string()
    .optional()
    .register(docs, {
      meaning: 'The model to ask there',
      helm: ['fieldExtraction.llm.model'],
    }),
  DOCAI_LLM_API_KEY: z
    .string()
    .optional()
    .register(docs, {
      meaning: "That server's key",
      helm: ['fieldExtraction.existingSecret'],
    }),
  DOCAI_FIELDS: path.optional().register(docs, {
    meaning: 'A file of [your own fields](fields.md#your-own-fields)',
    helm: ['fieldExtraction.fields'],
  }),
  DOCAI_TRUST_STORE: path.optional().register(docs, {
    meaning: 'Certificates that [digital signatures](signatures.md#trust) should lead to',
    helm: ['signatureDetection.trustStore'],
  }),
  DOCAI_SIGNATURE_MAX_PAGES: count.optional().register(docs, {
    meaning: 'How many pages or pictures of a file are searched for handwriting',
    helm: ['signatureDetection.maxPages'],
    byDefault: 'all',
  }),
  DOCAI_SIGNATURE_MODEL: path.optional().register(docs, {
    meaning: '[Another detector](signature-detector.md#your-own-model)',
    helm: ['signatureDetection.model'],
    byDefault: 'the shipped one',
  }),
  DOCAI_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error', 'silent'])
    .default('info')
    .register(docs, {
      meaning: '`debug`, `info`, `warn`, `error` or `silent`. Logs are JSON lines on standard error',
      helm: ['logLevel'],
    }),
};

const search = {
  DOCAI_EMBEDDING_MODEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(EMBEDDING_MODEL_NAMES, `must be ${EMBEDDING_MODEL_NAMES.join(' or ')}`))
    .default('english')
    .register(docs, { meaning: '`english` or `multilingual`', helm: ['indexing.model'] }),
  DOCAI_MAX_CHUNKS: count.default(20_000).register(docs, {
    meaning: 'A document that has more chunks is indexed up to there, and degraded',
    helm: ['indexing.maxChunks'],
  }),
  DOCAI_MODELS_DIR: z.string().optional().register(docs, {
    meaning: 'Holds the embedding models, and further OCR languages',
    byDefault: '`docai` in `XDG_CACHE_HOME`',
  }),
  XDG_CACHE_HOME: z
    .string()
    .optional()
    .register(docs, { meaning: "The user's folder of caches", byDefault: '`~/.cache`' }),
  DOCAI_MODELS_DOWNLOAD: flag
    .default(true)
    .register(docs, { meaning: 'Fetch a missing model when it is needed. The image sets it to `false`' }),
  HF_ENDPOINT: httpUrl
    .prefault('https://huggingface.co')
    .register(docs, { meaning: 'Hugging Face, or a mirror of it' }),
  HF_TOKEN: z
    .string()
    .trim()
    .regex(/^[!-~]*$/, 'must be one word of ASCII characters')
    .optional()
    .register(docs, { meaning: 'Sent to that address with each download' }),
  OPENSEARCH_URL: httpUrl
    .optional()
    .register(docs, { meaning: 'Keep [a copy of the index](search.md#opensearch) there', helm: ['opensearch.url'] }),
  OPENSEARCH_USER: z
    .string()
    .optional()
    .register(docs, { meaning: 'The user to sign in as', helm: ['opensearch.existingSecret'] }),
  OPENSEARCH_PASSWORD: z
    .string()
    .optional()
    .register(docs, { meaning: "That user's password", helm: ['opensearch.existingSecret'] }),
};

const SIGNING_SECRET =
  'must be whsec_ and 24 to 64 random bytes in base64, as from: echo "whsec_$(openssl rand -base64 32)"';
const signingKeys = z
  .string()
  .transform((text) => text.split(/[\s,]+/).flatMap((secret) => (secret ? [secret.replace(/^whsec_/, '')] : [])))
  .pipe(z.array(z.base64(SIGNING_SECRET)).min(1, SIGNING_SECRET))
  .transform((secrets) => secrets.map((secret) => Buffer.from(secret, 'base64')))
  .refine((keys) => keys.every(({ length }) => length >= 24 && length <= 64), SIGNING_SECRET);

const handOff = {
  DOCAI_HANDOFF_URL: httpUrl.optional().register(docs, {
    meaning:
      'Where to post [a message](hand-off.md) for each finished or deleted document. It may hold a user and a password',
    helm: ['handOff.url', 'handOff.urlKey'],
  }),
  DOCAI_HANDOFF_SECRET: signingKeys.optional().register(docs, {
    meaning: 'Signs the messages: `whsec_` and base64. Several are separated by commas',
    helm: ['handOff.existingSecret'],
  }),
};

const web = {
  DOCAI_LISTEN_HOST: z.string().default('127.0.0.1').register(docs, { meaning: 'The address to listen on' }),
  DOCAI_LISTEN_PORT: z.coerce
    .number(PORT)
    .int(PORT)
    .min(0, PORT)
    .max(65535, PORT)
    .default(8470)
    .register(docs, { meaning: 'The port to listen on. With 0, a free one is taken' }),
  DOCAI_API_TOKEN: token.optional().register(docs, {
    meaning: 'A token of at least 16 characters, which may read and write',
    helm: ['web.existingSecret'],
  }),
  DOCAI_API_READ_TOKEN: token
    .optional()
    .register(docs, { meaning: 'A second token, which may only read', helm: ['web.readTokenKey'] }),
  DOCAI_AUTH_PROXY: flag.default(false).register(docs, {
    meaning: 'Declares that only a proxy that authenticates can reach the server',
    helm: ['web.authProxy'],
  }),
  DOCAI_USER_HEADER: z
    .string()
    .regex(/^[\w-]+$/, 'must be the name of a header, such as X-Forwarded-User')
    .optional()
    .register(docs, {
      meaning: 'The header in which that proxy names the user. Corrections then record it',
      helm: ['web.userHeader'],
    }),
  DOCAI_UPLOAD_PREFIX: z
    .string()
    .default('uploads/')
    .register(docs, { meaning: 'Where uploads go in a bucket. `/` is its root', helm: ['web.uploadPrefix'] }),
};

const cluster = {
  DOCAI_NAMESPACE: z
    .string()
    .optional()
    .register(docs, { meaning: 'Where the Workflows are', byDefault: "the current context's" }),
  DOCAI_WORKFLOW_SELECTOR: z
    .string()
    .default('docai/release')
    .register(docs, { meaning: "A label selector for the release's Workflows" }),
  DOCAI_MONITORED_TASKS: stepList.optional().register(docs, {
    meaning: 'The steps whose attempts the controller writes to `metadata.steps`',
    helm: ['controller.monitoredTasks'],
    byDefault: '`all`',
  }),
  DOCAI_DECLARED_PLUGINS: declaredPlugins
    .default([])
    .register(docs, { meaning: 'The name, `needs`, `after` and path of each plugin, as JSON', helm: ['plugins'] }),
  DOCAI_HEALTH_PORT: count
    .max(65535)
    .default(8080)
    .register(docs, { meaning: 'Where the controller serves `/healthz`, `/readyz`, `/metrics` and `/events`' }),
  DOCAI_EVENTS_TOKEN: z
    .string()
    .trim()
    .optional()
    .register(docs, {
      meaning: 'What `POST /events` must show in `X-Docai-Token`. Without it there is no such route',
      helm: ['controller.existingSecret'],
    }),
  DOCAI_FILE_TEMPLATE: dashedName.optional().register(docs, {
    meaning: 'The WorkflowTemplate of one file. Without it all events go into batches',
    helm: ['dispatch'],
  }),
  DOCAI_MAX_FILE_WORKFLOWS: count
    .default(10)
    .register(docs, { meaning: 'How many files have such a Workflow at once', helm: ['workflows.maxConcurrent'] }),
  DOCAI_EVENT_SOURCE: z
    .enum(['listen', 'webhook', 'sqs', 'none'], 'must be listen, webhook, sqs or none')
    .default('listen')
    .register(docs, { meaning: 'Tells `doctor` which route of events to check', helm: ['events.source'] }),
  DOCAI_SQS_QUEUE_URL: httpUrl.optional().register(docs, {
    meaning: "The queue from which the controller reads [S3's events](s3.md#events-from-sqs)",
    helm: ['events.sqs.queueUrl'],
  }),
  DOCAI_BATCH_TEMPLATE: dashedName
    .optional()
    .register(docs, { meaning: 'The WorkflowTemplate of a batch. Without it no batch is cut' }),
  DOCAI_BATCH_FILES: count
    .max(5000, 'must be at most 5000')
    .default(500)
    .register(docs, { meaning: 'A batch is cut at this many files, at most 5,000', helm: ['batches.maxFiles'] }),
  DOCAI_BATCH_SCANS: count
    .max(5000, 'must be at most 5000')
    .default(20)
    .register(docs, { meaning: 'The same for files that need OCR', helm: ['batches.maxScans'] }),
  DOCAI_BATCH_SIZE: size
    .prefault('512MiB')
    .register(docs, { meaning: 'A batch is also cut at this size', helm: ['batches.maxSize'] }),
  DOCAI_BATCH_GATHER: count.default(3).register(docs, {
    meaning: 'Seconds that the first file of a batch waits for others',
    helm: ['batches.gatherSeconds'],
  }),
  DOCAI_ONE_POD_FILES: z.coerce
    .number(WHOLE_OR_ZERO)
    .int(WHOLE_OR_ZERO)
    .min(0, WHOLE_OR_ZERO)
    .default(100)
    .register(docs, {
      meaning: 'Up to this many files, the steps of a batch share a pod',
      helm: ['batches.onePodFiles'],
    }),
  DOCAI_ONE_POD_STEPS: stepList
    .optional()
    .register(docs, { meaning: 'The steps that may share that pod', byDefault: '`none`' }),
  DOCAI_MAX_BATCHES: count
    .default(4)
    .register(docs, { meaning: 'How many batches run at once', helm: ['batches.maxConcurrent'] }),
};

/** By the heading that they have in the reference. */
export const VARIABLE_GROUPS: Record<string, Record<string, z.ZodType>> = {
  ClickHouse: clickhouse,
  Buckets: buckets,
  'Steps and limits': steps,
  'Search and models': search,
  'Hand-off': handOff,
  'The web server': web,
  'Set by the chart': cluster,
};

export const variables = z.object({ ...clickhouse, ...buckets, ...steps, ...search, ...handOff, ...web, ...cluster });

export type Variable = keyof typeof variables.shape;
/** For a variable whose value came from a flag: that flag, so that a message names what the user typed. */
export type VariableLabels = Partial<Record<Variable, string>>;
export const VARIABLES = Object.keys(variables.shape) as Variable[];
