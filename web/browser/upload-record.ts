// What became of each dropped file. The browser keeps it, since a file that was turned away leaves nothing on the server.
import { tell } from './page.ts';

/** What each is called in a summary. Those that want a person's attention come first. */
export const FATES = {
  'name-taken': 'to decide',
  rejected: 'rejected',
  refused: 'refused',
  failed: 'failed',
  duplicate: 'already there',
  'left-out': 'left out',
  unsent: 'not sent',
  degraded: 'degraded',
  uploading: 'uploading',
  pending: 'pending',
  waiting: 'waiting',
  overwritten: 'overwritten',
  deleted: 'deleted',
  complete: 'complete',
};
export type Fate = keyof typeof FATES;

export interface Upload {
  name: string;
  /** Its size and time, which tell it from a changed file of that name. */
  mark: string;
  fate: Fate;
  note?: string;
  /** Of its document, or of the one that has its bytes. */
  id?: string;
  /** The name that it was given because its own was taken. */
  storedAs?: string;
}

/** The files that were dropped or chosen together. */
export interface Drop {
  startedAt: number;
  uploads: Upload[];
  /** Until then a tab is sending it, and others only read. */
  heldUntil: number;
  /** The tray does not offer to go on with it. */
  isDismissed?: boolean;
}

/** A change of the stored form takes a new prefix. */
const PREFIX = 'uploads-1:';
const DROPS_KEPT = 50;
/** A tab that has crashed holds a drop no longer than this. */
const HOLD_MS = 120_000;

/** By their start. */
const known = new Map<number, Drop>();
/** Those that this page has sent files of. */
export const own = new Set<Drop>();

export const isUnderWay = ({ fate }: Upload): boolean => fate === 'waiting' || fate === 'uploading';
export const isHeldElsewhere = (drop: Drop): boolean => !own.has(drop) && drop.heldUntil > Date.now();

/** The latest first. */
export const drops = (): Drop[] => [...known.values()].sort((a, b) => b.startedAt - a.startedAt);

export function load(): void {
  known.clear();
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(PREFIX))) {
    const drop = JSON.parse(localStorage.getItem(key)!) as Drop;
    if (!isHeldElsewhere(drop)) for (const upload of drop.uploads.filter(isUnderWay)) upload.fate = 'unsent';
    known.set(drop.startedAt, drop);
  }
  for (const drop of own) known.set(drop.startedAt, drop);
}

export function newDrop(): Drop {
  const drop = { startedAt: Date.now(), uploads: [], heldUntil: 0 };
  known.set(drop.startedAt, drop);
  drops().slice(DROPS_KEPT).forEach(forget);
  return drop;
}

export function save(drop: Drop, { isLeaving = false } = {}): void {
  if (isHeldElsewhere(drop) || !known.has(drop.startedAt)) return;
  drop.heldUntil = !isLeaving && drop.uploads.some(isUnderWay) ? Date.now() + HOLD_MS : 0;
  try {
    localStorage.setItem(PREFIX + drop.startedAt, JSON.stringify(drop));
  } catch {
    const oldest = drops().findLast((each) => each !== drop && !own.has(each));
    if (!oldest) return tell('The browser has no room for the list of these files. Read it before you leave the page.');
    forget(oldest);
    save(drop, { isLeaving });
  }
}

export function forget(drop: Drop): void {
  known.delete(drop.startedAt);
  own.delete(drop);
  localStorage.removeItem(PREFIX + drop.startedAt);
}
