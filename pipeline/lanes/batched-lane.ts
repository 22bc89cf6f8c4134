import { enqueue, type QueueLine, type Request } from '../../store/queue.ts';
import type { Store } from '../../store/store.ts';
import type { Job } from '../plan.ts';
import { newRunId, reopen, type Lane } from './lane.ts';

/** An image goes straight to the scans. A PDF shows that it is a scan only when it is read, and its batch then moves it there. */
const IMAGE = /\.(?:jpe?g|png|tiff?|bmp)$/i;

export const scanLineOf = (line: QueueLine): QueueLine => (line.startsWith('fresh') ? 'fresh-scans' : 'backlog-scans');

export const quickLineOf = (line: QueueLine): QueueLine => (line.startsWith('fresh') ? 'fresh' : 'backlog');

export function requestFor({ document, order, usesOcr }: Job, run: string, line: QueueLine): Request {
  const { id, bucket, path, hash, size } = document;
  const needsOcr = usesOcr && IMAGE.test(path);
  return { id, bucket, path, hash, size, run, order, line: needsOcr ? scanLineOf(line) : line, setbacks: 0 };
}

export async function queueJobs(store: Store, jobs: Job[], run: string, line: QueueLine): Promise<void> {
  await reopen(store, jobs);
  await enqueue(
    store,
    jobs.map((job) => requestFor(job, run, line)),
  );
}

/** The jobs go into the queue in ClickHouse, from which the controller cuts batches. */
export function batchedLane(command: string, store: Store): Lane {
  const run = newRunId(command);
  return {
    run,
    async take(groups) {
      for await (const jobs of groups) await queueJobs(store, jobs, run, 'backlog');
    },
  };
}
