// The entry point of a parser process. Its arguments are its memory limit in bytes, and whether it is urgent.
import { constants, getPriority, setPriority } from 'node:os';
import { Worker } from 'node:worker_threads';
import { collectGarbage, collectSooner, hasLargeHeap } from '../core/garbage.ts';
import { packError, type FromParser, type Task, type ToParser } from './parser-messages.ts';
import { PARSER_TASKS } from './parser-tasks.ts';

const PROGRESS_INTERVAL_MS = 200;

const send = (message: FromParser): void => void process.send?.(message);

let lastProgress = 0;
function progress(): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  if (hasLargeHeap()) collectSooner();
  send({ kind: 'progress' });
}

const awaitedAnswers = new Map<number, (answer: unknown) => void>();
let questionsAsked = 0;

async function perform({ task, request }: Task): Promise<void> {
  let hasEnded = false;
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
    // Sending copies the result, so the memory that went into making it is given back first.
    if (hasLargeHeap()) collectGarbage();
    send({ kind: 'done', result, memory });
  } catch (error) {
    send({ kind: 'threw', error: packError(error), memory: process.memoryUsage() });
  } finally {
    hasEnded = true;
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
