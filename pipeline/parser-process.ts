import { fork, type ChildProcess } from 'node:child_process';
import { deserialize } from 'node:v8';
import { Failure } from '../core/errors.ts';
import { packageFile } from '../core/package-files.ts';
import type { Settings } from '../core/settings.ts';
import { formatSize } from '../core/sizes.ts';
import { pluginTimedOut } from '../steps/plugins/time-limit.ts';
import type { ParserOptions } from '../steps/step.ts';
import { unpackError, type FromParser, type Task, type ToParser } from './parser-messages.ts';

export type ParserLimits = Settings['parser'];

const STANDARD_ERROR = 2;
const KEPT_STDERR_CHARACTERS = 4000;
/** The heap gets only this share of the memory: V8 lets garbage pile up to its limit, and native memory comes on top. */
const HEAP_SHARE = 0.65;
const LARGEST_KEPT_HEAP = 256 * 2 ** 20;
/** A plugin's signal aborts at its time limit. It then has this long to clean up before it is killed. */
const PLUGIN_GRACE_SECONDS = 2;
/** A parser that is subverted by a file finds no credentials in its environment. */
const SECRET_VARIABLE = /^(AWS_|CLICKHOUSE_|OPENSEARCH_|S3_|HF_TOKEN$|DOCAI_LLM_|DOCAI_HANDOFF_|DOCAI_\w*TOKEN)/;

/** One child process, which does one task at a time. */
export class ParserProcess {
  /** The plugin that has this process to itself, if any. */
  readonly plugin: string | undefined;
  readonly #child: ChildProcess;
  readonly #limits: ParserLimits;
  readonly #closed: Promise<void>;
  #stderr = '';
  #usable = true;
  /** The memory that tasks keep on purpose for the next file, such as a loaded model. */
  #keptBytes = 0;

  constructor(limits: ParserLimits, isUrgent: boolean, plugin?: string) {
    this.plugin = plugin;
    this.#limits = limits;
    this.#child = fork(packageFile('dist/pipeline/parser-main.js'), [String(limits.memoryBytes), String(isUrgent)], {
      execArgv: [`--max-old-space-size=${Math.ceil((limits.memoryBytes * HEAP_SHARE) / 2 ** 20)}`],
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET_VARIABLE.test(name))),
      serialization: 'advanced',
      // What a plugin prints is for its author. It goes to standard error, since standard output holds a command's result.
      stdio: ['ignore', plugin ? STANDARD_ERROR : 'ignore', 'pipe', 'ipc'],
    });
    const remember = (text: string): string => (this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR_CHARACTERS));
    this.#child.stderr?.setEncoding('utf8').on('data', remember);
    if (plugin) this.#child.stderr?.on('data', (text: string) => process.stderr.write(text));
    this.#child.on('error', (error) => remember(`${error.message}\n`));
    this.#child.once('exit', () => (this.#usable = false));
    this.#closed = new Promise((resolve) => this.#child.once('close', () => resolve()));
  }

  get usable(): boolean {
    return this.#usable;
  }

  run(task: Task, { answer, keptBytes = 0 }: ParserOptions): Promise<unknown> {
    this.#stderr = '';
    this.#keptBytes = Math.max(this.#keptBytes, keptBytes);
    return new Promise((resolve, reject) => {
      let isSettled = false;
      const settle = (): void => {
        isSettled = true;
        clearTimeout(timeLimit);
        this.#child.off('message', onMessage).off('close', onClose);
      };
      const abandon = (cause: Error): void => {
        if (isSettled) return;
        settle();
        void this.stop().then(() => reject(cause));
      };
      const { pageTimeoutSeconds, pluginTimeoutSeconds } = this.#limits;
      const seconds = this.plugin ? pluginTimeoutSeconds + PLUGIN_GRACE_SECONDS : pageTimeoutSeconds;
      const timeLimit = setTimeout(() => abandon(this.#timedOut()), seconds * 1000);

      let pieces: Buffer | undefined;
      const onMessage = (message: FromParser): void => {
        // A parser's limit is for one page, and starts again with each sign of life. A plugin's is for the whole file.
        if (!this.plugin) timeLimit.refresh();
        if (message.kind === 'question') {
          const { id, question } = message;
          answer?.(question).then((given) => isSettled || this.#send({ kind: 'answer', id, answer: given }), abandon);
        } else if (message.kind === 'piece') {
          const whole = (pieces ??= Buffer.alloc(message.total));
          whole.set(message.bytes, message.start);
          if (message.start + message.bytes.length < message.total) return;
          settle();
          resolve(this.stop().then((): unknown => deserialize(whole)));
        } else if (message.kind === 'done' || message.kind === 'threw') {
          settle();
          if (this.#holdsTooMuch(message.memory)) void this.stop();
          if (message.kind === 'done') resolve(message.result);
          else reject(unpackError(message.error));
        }
      };
      const onClose = (code: number | null, signal: NodeJS.Signals | null): void => {
        settle();
        reject(this.#causeOfDeath(code, signal));
      };

      this.#child.on('message', onMessage).on('close', onClose);
      this.#send({ kind: 'task', ...task });
    });
  }

  stop(): Promise<void> {
    this.#usable = false;
    this.#child.kill('SIGKILL');
    return this.#closed;
  }

  #send(message: ToParser): void {
    this.#child.send(message);
  }

  /** What one file left behind must not count against the next, nor lie idle while its result is stored. */
  #holdsTooMuch({ rss, heapTotal }: NodeJS.MemoryUsage): boolean {
    return Math.max(rss - this.#limits.memoryBytes / 3, heapTotal - LARGEST_KEPT_HEAP) > this.#keptBytes;
  }

  #timedOut(): Failure {
    const { pageTimeoutSeconds, pluginTimeoutSeconds } = this.#limits;
    if (this.plugin) return pluginTimedOut(this.plugin, pluginTimeoutSeconds);
    const message = `The parser spent more than ${pageTimeoutSeconds} s on one page. Raise DOCAI_PAGE_TIMEOUT if the file is sound.`;
    return new Failure('timed-out', message, { retryable: false });
  }

  #causeOfDeath(code: number | null, signal: NodeJS.Signals | null): Failure {
    const subject = this.plugin ? `The plugin ${this.plugin}` : 'The parser';
    // Our watchdog and the kernel both kill for memory with SIGKILL.
    if (signal === 'SIGKILL' || this.#stderr.includes('out of memory')) {
      const limit = formatSize(this.#limits.memoryBytes);
      const message = `${subject} was killed for using too much memory. Its limit, DOCAI_PARSER_MEMORY, is ${limit}.`;
      return new Failure('out-of-memory', message, { retryable: false });
    }
    const lastError = this.#stderr.split('\n').findLast((line) => /error|panic/i.test(line));
    const cause = [signal ?? `exit code ${code}`, lastError?.trim().slice(0, 300)].filter(Boolean).join(': ');
    return new Failure(this.plugin ? 'plugin-failed' : 'parser-crashed', `${subject} crashed (${cause}).`);
  }
}
