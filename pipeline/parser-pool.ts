import PQueue from 'p-queue';
import type { Settings } from '../core/settings.ts';
import type { ParserOptions } from '../steps/step.ts';
import { ParserProcess, type ParserLimits } from './parser-process.ts';
import type { TaskName, TaskRequest, TaskResult } from './parser-tasks.ts';

export interface TaskOptions extends ParserOptions {
  /** The task runs this plugin's code. That gets processes of its own, so that what it leaves running harms no other step. */
  plugin?: string;
}

/** Runs up to `jobs` tasks at once, each in a parser process. Those are started when needed, and replaced when they die. */
export class ParserPool {
  readonly #limits: ParserLimits;
  readonly #isUrgent: boolean;
  readonly #queue: PQueue;
  #idle: ParserProcess[] = [];
  readonly #busy = new Set<ParserProcess>();
  readonly #signal: AbortSignal | undefined;

  /** When `signal` aborts, all tasks end at once with its reason. Unless it is urgent, its processes give way to others. */
  constructor(settings: Pick<Settings, 'jobs' | 'parser'>, signal?: AbortSignal, { isUrgent = false } = {}) {
    this.#isUrgent = isUrgent;
    this.#limits = settings.parser;
    this.#queue = new PQueue({ concurrency: settings.jobs });
    this.#signal = signal;
    signal?.addEventListener('abort', () => void this.close(), { once: true });
  }

  run<Name extends TaskName>(
    task: Name,
    request: TaskRequest<Name>,
    options: TaskOptions = {},
  ): Promise<TaskResult<Name>> {
    return this.#queue.add(async () => {
      this.#signal?.throwIfAborted();
      const parser = this.#take(options.plugin);
      try {
        return (await parser.run({ task, request }, options)) as TaskResult<Name>;
      } catch (error) {
        this.#signal?.throwIfAborted();
        throw error;
      } finally {
        this.#busy.delete(parser);
        this.#idle.push(parser);
      }
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#idle, ...this.#busy].map((parser) => parser.stop()));
  }

  #take(plugin: string | undefined): ParserProcess {
    const parser =
      this.#idle.findLast((idle) => idle.usable && idle.plugin === plugin) ??
      new ParserProcess(this.#limits, this.#isUrgent, plugin);
    this.#idle = this.#idle.filter((idle) => idle.usable && idle !== parser);
    this.#busy.add(parser);
    return parser;
  }
}
