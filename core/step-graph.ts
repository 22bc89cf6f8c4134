import { UsageError } from './errors.ts';
import type { Doubt } from './review.ts';
import type { Settings } from './settings.ts';
import type { StepName } from './step-state.ts';

/** What planning knows of a step. The code that runs it is in steps/. */
export interface StepDeclaration {
  name: StepName;
  /** The steps whose results it works on. It runs only when all of them have succeeded. */
  needs: readonly StepName[];
  /** Steps that it waits for but can do without: it also runs when they have refused the file, or are switched off. */
  after?: readonly StepName[];
  /** It comes `after` every other step, the user's included. */
  isLast?: true;
  /** For a step that has nothing to do without a setting, such as an address. It counts as switched off until then. */
  isConfigured?(settings: Settings): boolean;
  /** The kind of correction that overrides its result. Such a correction outdates the steps that wait for it. */
  correction?: Doubt;
  /** It may run OCR, so on a cluster its work on images waits with the scans and holds up no other files. */
  usesOcr?: true;
  /** The output of create-or-find-row that tells Argo whether the step is due, if that is not `<name>-state`. */
  stateOutput?: string;
  /** For a user's own step: the path of its module, and the version that the module declares. */
  plugin?: { path: string; version(): Promise<string> };
}

/** The settings of a process that works with steps. pipeline/load-steps.ts makes them. */
export interface PipelineSettings extends Settings {
  graph: StepGraph;
  /** The steps to run. The others keep what was asked of them before, unless they are disabled. */
  steps: StepName[];
  disabledSteps: StepName[];
  /** The steps whose attempts the controller copies from Argo to the rows. */
  monitoredSteps: StepName[];
}

/** The tasks of a Workflow that come before the steps, and make the row. */
export const SETUP_TASKS = ['extract-minio-data', 'check-database', 'create-or-find-row'] as const;

export function stateOutputOf({ name, stateOutput }: StepDeclaration): string {
  return stateOutput ?? `${name}-state`;
}

const predecessorsOf = ({ needs, after = [] }: StepDeclaration): StepName[] => [...needs, ...after];

/** The declared steps, and what follows from their needs. A row may name a step that this process does not know. */
export class StepGraph {
  /** In an order in which they can run, and otherwise in the order in which they were declared. */
  readonly steps: readonly StepDeclaration[];
  readonly names: readonly StepName[];

  /** Throws a `UsageError` for a need that is no step, and for steps that wait for each other. */
  constructor(declared: readonly StepDeclaration[]) {
    const others = declared.flatMap(({ name, isLast }) => (isLast ? [] : [name]));
    this.steps = inRunningOrder(declared.map((step) => (step.isLast ? { ...step, after: others } : step)));
    this.names = this.steps.map(({ name }) => name);
  }

  find(name: StepName): StepDeclaration | undefined {
    return this.steps.find((step) => step.name === name);
  }

  needsOf(name: StepName): readonly StepName[] {
    return this.find(name)?.needs ?? [];
  }

  /** The steps in its `needs` and its `after`. */
  predecessorsOf(name: StepName): StepName[] {
    const step = this.find(name);
    return step ? predecessorsOf(step) : [];
  }

  /** The steps that it waits for, directly or through others. */
  upstreamOf(name: StepName): StepName[] {
    return this.ordered(this.predecessorsOf(name).flatMap((other) => [other, ...this.upstreamOf(other)]));
  }

  /** The steps that wait for it, directly or through others. */
  downstreamOf(name: StepName): StepName[] {
    return this.names.filter((other) => this.upstreamOf(other).includes(name));
  }

  /** Those of these steps that the size limit stops. A step that only comes after others still gets to see the refusal. */
  stoppedBySize(names: readonly StepName[]): StepName[] {
    return names.filter((name) => this.needsOf(name).length > 0 || this.predecessorsOf(name).length === 0);
  }

  /** Those of these steps that are declared, in an order in which they can run. */
  ordered(names: readonly StepName[]): StepName[] {
    return this.names.filter((name) => names.includes(name));
  }

  /** For showing steps to people: the declared ones in their order, and then the others. */
  orderedWithUnknown(names: readonly StepName[]): StepName[] {
    return [...new Set([...this.ordered(names), ...names])];
  }
}

function inRunningOrder(declared: readonly StepDeclaration[]): StepDeclaration[] {
  const placed = new Set<StepDeclaration>();

  function place(step: StepDeclaration, awaitedBy: StepName[]): void {
    if (placed.has(step)) return;
    const chain = [...awaitedBy, step.name];
    if (awaitedBy.includes(step.name))
      throw new UsageError(
        `Steps wait for each other in a cycle: ${chain.slice(chain.indexOf(step.name)).join(' waits for ')}.`,
      );
    for (const name of predecessorsOf(step)) {
      const predecessor = declared.find((other) => other.name === name);
      if (!predecessor) {
        const known = declared.map((other) => other.name).join(', ');
        throw new UsageError(`The step ${step.name} waits for "${name}", which is no step. The steps are ${known}.`);
      }
      place(predecessor, chain);
    }
    placed.add(step);
  }

  for (const step of declared) place(step, []);
  return [...placed];
}
