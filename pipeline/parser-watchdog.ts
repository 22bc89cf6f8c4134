// A thread of the parser process. It still runs while a parser blocks the main thread, and it sees the
// native and WebAssembly memory that V8's heap limit does not.
import { workerData } from 'node:worker_threads';

const CHECK_INTERVAL_MS = 100;
const memoryLimit = workerData as number;
const parent = process.ppid;

setInterval(() => {
  if (process.memoryUsage.rss() > memoryLimit || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
}, CHECK_INTERVAL_MS);
