// The entry point of a parser process. Its arguments are its memory limit in bytes, and whether it is urgent.
import { constants, getPriority, setPriority } from 'node:os';
import { serialize } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { collectGarbage, collectSooner, heapBytes } from '../core/garbage.ts';
import { packError, type FromParser, type Task, type ToParser } from './parser-messages.ts';
import { PARSER_TASKS } from './parser-tasks.ts';

const PROGRESS_INTERVAL_MS = 200;
const PIECE_BYTES = 2 ** 20;
const LARGE = { taskBytes: 192 * 2 ** 20, resultBytes: 8 * 2 ** 20 };

const send = (message: FromParser): void => void process.send?.(message);

let heapBeforeTask = 0;
let isTaskLarge = false;
let lastProgress = 0;
function progress(): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  if (!isTaskLarge && heapBytes() - heapBeforeTask > LARGE.taskBytes) collectSooner((isTaskLarge = true));
  send({ kind: 'progress' });
}

/** As one message, the main process would hold three copies of it while this process still holds its own. */
async function sendInPieces(whole: Buffer): Promise<void> {
  for (let start = 0; start < whole.length; start += PIECE_BYTES) {
    const piece: FromParser = {
      kind: 'piece',
      bytes: whole.subarray(start, start + PIECE_BYTES),
      start,
      total: whole.length,
    };
    await new Promise((resolve) => process.send?.(piece, resolve));
  }
}

const awaitedAnswers = new Map<number, (answer: unknown) => void>();
let questionsAsked = 0;

async function perform({ task, request }: Task): Promise<void> {
  let hasEnded = false;
  heapBeforeTask = heapBytes();
  const ask = (question: unknown): Promise<unknown> =>
    new Promise((resolve) => {
      // The parent would answer a late question about the next file, so such a question is never answered.
      if (hasEnded) return;
      awaitedAnswers.set(++questionsAsked, resolve);
      send({ kind: 'question', id: questionsAsked, question });
    });
  try {
    const result = await PARSER_TASKS[task](request as never, progress, ask);
    const memory = process.memoryUsage();
    if (isTaskLarge) collectGarbage();
    const whole = isTaskLarge ? serialize(result) : undefined;
    if (whole && whole.length > LARGE.resultBytes) await sendInPieces(whole);
    else send({ kind: 'done', result, memory });
  } catch (error) {
    send({ kind: 'threw', error: packError(error), memory: process.memoryUsage() });
  } finally {
    hasEnded = true;
    if (isTaskLarge) collectSooner((isTaskLarge = false));
    awaitedAnswers.clear();
  }
}

// The parent feeds the parsers and answers people's requests, so it should get the CPU before they do.
if (process.argv[3] !== 'true') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
new Worker(new URL('parser-watchdog.js', import.meta.url), { workerData: Number(process.argv[2]) }).unref();
process.on('message', (message: ToParser) => {
  if (message.kind === 'task') return void perform(message);
  awaitedAnswers.get(message.id)?.(message.answer);
  awaitedAnswers.delete(message.id);
});
process.on('disconnect', () => process.exit());
// Ctrl-C reaches the whole process group. The parent decides what happens then.
process.on('SIGINT', () => {});
