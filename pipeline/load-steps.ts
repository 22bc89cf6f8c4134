import { Failure, messageOf, UsageError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import {
  SETUP_TASKS,
  stateOutputOf,
  StepGraph,
  type PipelineSettings,
  type StepDeclaration,
} from '../core/step-graph.ts';
import { HAND_OFF, type StepName } from '../core/step-state.ts';
import type { VariableLabels } from '../core/variables.ts';
import { BUILT_IN_STEPS } from '../steps/index.ts';
import type { PluginDescription } from '../steps/plugins/plugin-module.ts';

/**
 * `all` and `none` stand for lists of steps in the settings, and `batch` and `together` are parameters of a batch's
 * Workflow, as each step is. Steps are also the keys of plain objects, which all have a `constructor`.
 */
const RESERVED_NAMES: readonly string[] = [...SETUP_TASKS, 'all', 'none', 'batch', 'together', 'constructor'];

/** Adds the built-in steps and the user's plugins to the settings. Throws a `UsageError` for a plugin that is unfit. */
export async function loadSteps(settings: Settings, labels: VariableLabels = {}): Promise<PipelineSettings> {
  const plugins = settings.plugins.declared.map((declared) => declaredPlugin(declared, settings));
  for (const path of settings.plugins.paths) {
    const { version, ...described } = await describePlugin(path, settings).catch((error: unknown) => {
      throw new UsageError(`DOCAI_PLUGINS: ${messageOf(error)}`);
    });
    plugins.push({ ...described, plugin: { path, version: () => Promise.resolve(version) } });
  }
  return withSteps(settings, plugins, labels);
}

/** Adds the built-in steps and these others, and checks the lists of steps in the settings against them. */
export function withSteps(
  settings: Settings,
  others: StepDeclaration[] = [],
  labels: VariableLabels = {},
): PipelineSettings {
  const graph = new StepGraph(others.reduce(withOneMore, BUILT_IN_STEPS));

  function listed(variable: keyof Settings['stepLists']): StepName[] | undefined {
    const names = settings.stepLists[variable];
    if (names?.some((name) => name !== 'all' && !graph.find(name)))
      throw new UsageError(`${labels[variable] ?? variable}: takes ${graph.names.join(', ')}, all or none.`);
    return names && graph.ordered(names.includes('all') ? graph.names : names);
  }
  const isConfigured = (name: StepName): boolean => graph.find(name)!.isConfigured?.(settings) ?? true;

  const enabled = (listed('DOCAI_ENABLED_STEPS') ?? graph.names).filter(isConfigured);
  const steps = listed('DOCAI_STEPS')?.filter(isConfigured) ?? enabled;
  return {
    ...settings,
    graph,
    steps,
    // A command that is run without the receiver's address must not cancel the messages that are owed.
    disabledSteps: graph.names.filter((name) => !enabled.includes(name) && !steps.includes(name) && name !== HAND_OFF),
    monitoredSteps: listed('DOCAI_MONITORED_TASKS') ?? [...graph.names],
  };
}

function withOneMore(steps: readonly StepDeclaration[], added: StepDeclaration): readonly StepDeclaration[] {
  const holder = steps.find((step) => step.name === added.name || stateOutputOf(step) === stateOutputOf(added));
  if (!holder && !RESERVED_NAMES.includes(added.name)) return [...steps, added];
  throw new UsageError(
    `The name "${added.name}" of the plugin ${added.plugin?.path} is taken by ${holder?.plugin?.path ?? 'docai itself'}.`,
  );
}

/**
 * The chart declares its plugins, since Helm must know their places in the DAG. So only a process that runs one has
 * to load its module, and a broken module fails its own step and no other pod.
 */
function declaredPlugin(
  { path, ...declared }: Settings['plugins']['declared'][number],
  settings: Settings,
): StepDeclaration {
  const placeOf = ({ name, needs, after }: Omit<PluginDescription, 'version'>): string =>
    `the name ${name}, needs [${needs.toSorted().join(', ')}] and after [${after.toSorted().join(', ')}]`;

  async function checkedVersion(): Promise<string> {
    const failure = (message: string): Failure => new Failure('plugin-failed', message, { retryable: false });
    const described = await describePlugin(path, settings).catch((error: unknown) => {
      throw failure(messageOf(error));
    });
    if (placeOf(described) === placeOf(declared)) return described.version;
    throw failure(`The Helm values give a plugin ${placeOf(declared)}, but its module has ${placeOf(described)}.`);
  }
  let version: Promise<string> | undefined;
  return { ...declared, plugin: { path, version: () => (version ??= checkedVersion()) } };
}

/** The module is loaded in a process of its own, which ends again, so that its code never runs beside the credentials. */
async function describePlugin(path: string, settings: Settings): Promise<PluginDescription> {
  const { ParserPool } = await import('./parser-pool.ts');
  const pool = new ParserPool(settings, undefined, { isUrgent: true });
  try {
    return await pool.run('describePlugin', path, { plugin: path });
  } finally {
    await pool.close();
  }
}
