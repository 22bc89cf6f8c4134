import { EMBEDDING_MODEL_NAMES } from '../../core/search-index.ts';
import { PLUGIN_NAME } from '../../steps/plugins/plugin-module.ts';
import type { ChartStep } from './steps.ts';
import type { Value } from './values.ts';

const names = { type: 'array', items: { type: ['string', 'integer'] } };
const stepNames = { type: 'array', items: { type: 'string', pattern: PLUGIN_NAME.source }, uniqueItems: true };
const paths = {
  type: 'array',
  items: { type: ['string', 'integer'], minLength: 1, not: { type: 'string', pattern: '^s3://' } },
};
const annotations = { type: 'object', additionalProperties: { type: 'string' } };
const nameOrNumber = { type: ['string', 'number'] };

/** By path, or by its last part. Any other value has the type of its default. */
const OWN_RULES: Record<string, object> = {
  ...Object.fromEntries(
    ['tag', 'bucket', 'maxSize', 'maxFileSize', 'maxUnpackedSize', 'parserMemory', 'retryBackoff'].map((name) => [
      name,
      nameOrNumber,
    ]),
  ),
  'image.digest': { type: 'string', pattern: '^(sha256:[0-9a-f]{64})?$' },
  'image.pullPolicy': { enum: ['Always', 'IfNotPresent', 'Never'] },
  'image.pullSecrets': names,
  extraBuckets: names,
  prefixes: paths,
  exclude: paths,
  logLevel: { enum: ['debug', 'info', 'warn', 'error', 'silent'] },
  dispatch: { enum: ['auto', 'batched', 'per-file'] },
  'batches.maxFiles': { type: 'integer', minimum: 1, maximum: 5000 },
  'batches.onePodFiles': { type: 'integer', minimum: 0 },
  'batches.maxScans': { type: 'integer', minimum: 1, maximum: 5000 },
  'events.source': { enum: ['listen', 'webhook', 'sqs', 'none'] },
  'events.sqs.queueUrl': { type: 'string', pattern: '^(https?://[^/@]+/.+)?$' },
  'serviceAccounts.annotations': annotations,
  'serviceAccounts.annotationsOf': {
    type: 'object',
    propertyNames: { enum: ['steps', 'sweep', 'controller', 'doctor', 'web'] },
    additionalProperties: annotations,
  },
  'eventBus.replicas': { enum: [1, 3, 5] },
  'workflows.retries': { type: 'integer', minimum: 0 },
  'workflows.keepSucceededSeconds': { type: 'integer', minimum: 0 },
  'workflows.keepFailedSeconds': { type: 'integer', minimum: 0 },
  'workflows.podGC': { enum: ['OnPodCompletion', 'OnPodSuccess', 'OnWorkflowCompletion', 'OnWorkflowSuccess', ''] },
  'signatureDetection.maxPages': { type: 'integer', minimum: 0 },
  'indexing.model': { enum: EMBEDDING_MODEL_NAMES },
  'controller.monitoredTasks': stepNames,
  resources: { type: 'object', properties: { requests: {}, limits: {}, claims: {} }, additionalProperties: false },
};

/** When all of the first hold, the second must be given. */
const NEEDS: [Record<string, unknown>, string][] = [
  [{ 'events.source': 'webhook' }, 'events.webhook.existingSecret'],
  [{ 'events.source': 'sqs' }, 'events.sqs.queueUrl'],
  [{ 'eventBus.create': false }, 'eventBus.existingName'],
  [{ 'textClassification.replaceShippedLabels': true }, 'textClassification.labels'],
  [{ 'web.enable': true, 'web.authProxy': false }, 'web.existingSecret'],
  [{ 'web.ingress.enable': true }, 'web.enable'],
  [{ 'web.ingress.enable': true }, 'web.ingress.host'],
  [{ 'networkPolicy.enable': true, 'web.ingress.enable': true }, 'networkPolicy.webFrom'],
  [{ 'networkPolicy.enable': true, 'events.source': 'webhook' }, 'networkPolicy.webhookFrom'],
  [{ 'networkPolicy.enable': true, 'monitoring.serviceMonitor': true }, 'networkPolicy.metricsFrom'],
  [{ 'monitoring.alerts': true }, 'monitoring.serviceMonitor'],
];

const lastPart = (path: string): string => path.split('.').at(-1)!;
const at = (path: string, rule: object): object =>
  path.split('.').reduceRight((inner, name) => ({ properties: { [name]: inner } }), rule);

function ruleOf({ path, standard, children }: Value): object {
  if (children) return groupOf(children);
  if (typeof standard === 'number') return OWN_RULES[path] ?? { type: 'integer', minimum: 1 };
  return OWN_RULES[path] ?? OWN_RULES[lastPart(path)] ?? { type: Array.isArray(standard) ? 'array' : typeof standard };
}

function groupOf(values: Value[]) {
  const properties = Object.fromEntries(values.map((value) => [lastPart(value.path), ruleOf(value)]));
  return { type: 'object', additionalProperties: false, properties };
}

/** Plugins, and built-in steps that have no section in values.yaml, take the values of `stepDefaults`. */
function stepRules(values: Value[], steps: ChartStep[]): Record<string, object> {
  const step = groupOf(values.find(({ path }) => path === 'stepDefaults')!.children!);
  // The path goes through Argo and Kubernetes, which would evaluate a brace or a dollar sign.
  const path = { type: 'string', pattern: '^(/[^{}$]+)?$' };
  const properties = { ...step.properties, source: { type: 'string' }, path, needs: stepNames, after: stepNames };
  return {
    ...Object.fromEntries(steps.filter(({ takesDefaults }) => takesDefaults).map(({ key }) => [key, step])),
    plugins: {
      type: 'object',
      propertyNames: { pattern: PLUGIN_NAME.source },
      additionalProperties: { ...step, properties },
    },
  };
}

export function valuesSchema(values: Value[], steps: ChartStep[]): object {
  const contradictions = NEEDS.map(([given, needed]) => {
    const conditions = Object.entries(given);
    // Helm prints a pattern that does not match, so the pattern explains itself. Any character satisfies it.
    const pattern = `.|${conditions.map((condition) => condition.join('=')).join(' with ')} needs ${needed}`;
    return {
      if: { allOf: conditions.map(([path, value]) => at(path, { const: value })) },
      then: at(needed, { pattern, minItems: 1, if: { type: 'boolean' }, then: { const: true } }),
    };
  });
  const { properties, ...root } = groupOf(values);
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    ...root,
    // Helm passes it to every subchart.
    properties: { ...properties, ...stepRules(values, steps), global: { type: 'object' } },
    allOf: contradictions,
  };
}
