import { setTimeout as sleep } from 'node:timers/promises';
import { addressOf, type Location } from '../core/document.ts';
import { messageOf } from '../core/errors.ts';
import { leftOutBy } from '../core/file-filter.ts';
import type { Log } from '../core/log.ts';
import type { PipelineSettings } from '../core/step-graph.ts';
import { queueJobs } from '../pipeline/lanes/batched-lane.ts';
import { dailyRunId } from '../pipeline/lanes/lane.ts';
import { dueJobs, type Job } from '../pipeline/plan.ts';
import type { Source } from '../sources/source.ts';
import { createOrFindRows } from '../steps/create-or-find-row.ts';
import { closeEvents, noteEvents, openEvents, type EventNote } from '../store/events.ts';
import { writeHeartbeat } from '../store/heartbeats.ts';
import type { Store } from '../store/store.ts';
import type { FileWorkflows } from './file-workflows.ts';
import { RecentSet } from './recent-set.ts';

const GROUP_SIZE = 1000;
/** Of each bucket. Further events wait in the table alone. */
const MOST_IN_MEMORY = 10_000;
/** A group costs about the same for one event as for a hundred, so the next one is given time to gather. */
const PAUSE_MS = { afterGroup: 1500, idle: 100, afterFailure: 5000 };
/** Another controller may have answered events while it shut down. */
const RELOAD_EVERY_MS = 30_000;
const HEARTBEAT_EVERY_MS = 10_000;

interface Dependencies {
  settings: PipelineSettings;
  store: Store;
  source: Source;
  files: Pick<FileWorkflows, 'room' | 'start'>;
  log: Log;
}

interface Inbox {
  /** By id, oldest first. */
  notes: Map<string, EventNote>;
  failedAt: number;
  heartbeatAt: number;
}

/**
 * Takes events, and gives their files rows and then a Workflow each or a place in the queue. The Sensor sends the next
 * event only when the last is answered, so answering takes one insert, and all else is done later for many at once.
 */
export class Intake {
  readonly #dependencies: Dependencies;
  readonly #inboxes = new Map<string, Inbox>();
  /** These have their rows, and wait until it is clear whether they are a trickle. The jobs are by address. */
  readonly #held = { notes: new Map<string, EventNote>(), jobs: new Map<string, Job>(), grewAt: -Infinity };
  readonly #closed = new RecentSet();
  #overflowedAt = -Infinity;
  #reloadedAt = -Infinity;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
  }

  /** Once this resolves, the events outlive the process. */
  async accept(locations: Location[]): Promise<void> {
    const { store, settings } = this.#dependencies;
    const isLeftOut = leftOutBy(settings.filter);
    const taken = locations.filter((location) => !isLeftOut(location));
    if (taken.length > 0) this.#remember(await noteEvents(store, taken));
  }

  /** `prepare` makes sure that the tables are there. */
  async run(prepare: () => Promise<void>, signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      let pause = PAUSE_MS.afterFailure;
      try {
        await prepare();
        pause = (await this.tick()) > 0 ? PAUSE_MS.afterGroup : PAUSE_MS.idle;
      } catch (error) {
        this.#dependencies.log.warn({ cause: messageOf(error) }, 'events cannot be taken up; will try again');
      }
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }

  /** Gives the number of events whose files it has looked at. */
  async tick(): Promise<number> {
    const { store, log } = this.#dependencies;
    if (performance.now() - this.#reloadedAt > RELOAD_EVERY_MS) {
      this.#remember(await openEvents(store, MOST_IN_MEMORY));
      this.#reloadedAt = performance.now();
    }
    let count = 0;
    for (const [bucket, inbox] of this.#inboxes) {
      if (inbox.notes.size === 0 || performance.now() - inbox.failedAt < PAUSE_MS.afterFailure) continue;
      try {
        count += await this.#register(bucket, inbox);
      } catch (error) {
        // A bucket that cannot be read holds up no other.
        inbox.failedAt = performance.now();
        log.warn({ bucket, events: inbox.notes.size, cause: messageOf(error) }, 'events wait for their rows');
      }
    }
    await this.#release();
    return count;
  }

  #remember(notes: EventNote[]): void {
    for (const note of notes) {
      if (this.#held.notes.has(note.id) || this.#closed.has(note.id)) continue;
      const inbox = this.#inboxes.get(note.bucket) ?? { notes: new Map(), failedAt: -Infinity, heartbeatAt: -Infinity };
      this.#inboxes.set(note.bucket, inbox);
      if (inbox.notes.size < MOST_IN_MEMORY) inbox.notes.set(note.id, note);
    }
  }

  async #register(bucket: string, inbox: Inbox): Promise<number> {
    const { store, settings, log } = this.#dependencies;
    const notes = [...inbox.notes.values()].slice(0, GROUP_SIZE);
    const locations = new Map(notes.map(({ path }) => [addressOf({ bucket, path }), { bucket, path }]));
    const { documents, unreadable } = await createOrFindRows([...locations.values()], this.#dependencies);
    for (const { location, failure } of unreadable) {
      locations.delete(addressOf(location));
      const problem = { file: addressOf(location), cause: failure.message };
      log.warn(problem, 'a file cannot be looked at, and is left to the sweep');
    }

    const held = this.#held;
    const jobs = new Map(dueJobs(documents, settings).map((job) => [addressOf(job.document), job]));
    if ([...jobs.keys()].some((address) => !held.jobs.has(address))) held.grewAt = performance.now();
    for (const address of locations.keys()) held.jobs.delete(address);
    for (const [address, job] of jobs) held.jobs.set(address, job);
    for (const note of notes) {
      held.notes.set(note.id, note);
      inbox.notes.delete(note.id);
    }

    if (performance.now() - inbox.heartbeatAt > HEARTBEAT_EVERY_MS) {
      await writeHeartbeat(store, { kind: 'event', bucket, figures: {} });
      inbox.heartbeatAt = performance.now();
    }
    return notes.length;
  }

  /** Files get a Workflow each if all that came together find room. The first and the last files of a burst get none. */
  async #release(): Promise<void> {
    const { store, settings, files, log } = this.#dependencies;
    const { notes, jobs, grewAt } = this.#held;
    if (notes.size === 0) return;
    const gatherMs = settings.batches.gatherSeconds * 1000;
    const [first] = notes.values();
    const followsBurst = first!.receivedAt / 1000 - this.#overflowedAt < gatherMs;
    if (jobs.size > (followsBurst ? 0 : files.room)) {
      this.#overflowedAt = Date.now();
    } else if (jobs.size > 0) {
      if (performance.now() - grewAt < gatherMs) return;
      try {
        for (const [address, { document }] of jobs) {
          await files.start(document);
          jobs.delete(address);
        }
      } catch (error) {
        log.warn({ cause: messageOf(error) }, 'a Workflow could not be created, so its file is queued');
      }
    }
    await queueJobs(store, [...jobs.values()], dailyRunId('events'), 'fresh');
    jobs.clear();
    await closeEvents(store, [...notes.values()]);
    for (const id of notes.keys()) this.#closed.add(id);
    notes.clear();
  }
}
