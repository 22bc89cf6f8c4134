// Sends the chosen files, and follows them through the steps.
import { onChosen, openDialog, type Chosen } from './chosen-files.ts';
import { find, problemIn, refresh, tell, UNREACHABLE } from './page.ts';
import { drops, forget, isHeldElsewhere, load, newDrop, own, save } from './upload-record.ts';
import type { Drop, Fate, Upload } from './upload-record.ts';
import { drawUploads, dropsInTray, type Choice, type UploadActions } from './upload-view.ts';

const AT_ONCE = 3;
const LOOK_AGAIN_MS = 700;
const DRAW_AFTER_MS = 100;
/** So many ids fit into an address that every proxy takes. */
const ASKED_AT_ONCE = 100;

interface Progress {
  id: string;
  status: Fate;
  version_state: 'current' | 'overwritten' | 'deleted';
  reason: string;
  steps: Record<string, string>;
}

const files = new WeakMap<Upload, File>();
const queue: { upload: Upload; choice?: Choice }[] = [];
/** Their steps have ended, but they may have been overwritten, deleted or run again since. */
const toCheck = new Set<Upload>();
let senders = 0;
let isDrawDue = false;

function changed(): void {
  if (isDrawDue) return;
  isDrawDue = true;
  setTimeout(() => {
    isDrawDue = false;
    for (const drop of own) save(drop);
    drawUploads(actions);
  }, DRAW_AFTER_MS);
}

function settle(upload: Upload, fate: Fate, more: Partial<Upload> = {}): void {
  Object.assign(upload, { fate, note: undefined }, more);
  changed();
}

const isStored = ({ id, fate }: Upload): boolean => id !== undefined && fate !== 'duplicate';
const check = (uploads: Upload[]): void => uploads.filter(isStored).forEach((upload) => toCheck.add(upload));
const allUploads = (): Upload[] => drops().flatMap(({ uploads }) => uploads);

async function send(upload: Upload, choice: Choice | undefined): Promise<void> {
  const { name } = upload;
  settle(upload, 'uploading');
  const query = new URLSearchParams({ name, ...(choice && { [choice]: 'true' }) }).toString();
  const request = { method: 'POST', body: files.get(upload), headers: { 'content-type': 'application/octet-stream' } };
  const response = await fetch(`/api/documents?${query}`, request).catch(() => undefined);
  if (!response) {
    tell(UNREACHABLE);
    return settle(upload, 'unsent');
  }
  if (response.ok) {
    const { id, file_path: path } = (await response.json()) as { id: string; file_path: string };
    if (choice === 'overwrite') check(allUploads().filter((other) => (other.storedAs ?? other.name) === name));
    const storedAs = name.replace(/[^/]*$/, () => path.split('/').at(-1)!);
    return settle(upload, 'pending', { id, ...(storedAs !== name && { storedAs }) });
  }
  const { id, detail: note, code } = await problemIn(response);
  if (code === 'name-taken') return settle(upload, code, { note: 'Another file has this name.' });
  if (code === 'duplicate') return settle(upload, code, { id, note });
  settle(upload, response.status === 401 || response.status >= 500 ? 'unsent' : 'rejected', { note });
}

async function keepSending(): Promise<void> {
  senders++;
  for (let next; (next = queue.shift());) {
    const { upload, choice } = next;
    await send(upload, choice).catch(() => settle(upload, 'unsent'));
  }
  senders--;
}

function enqueue(uploads: Upload[], choice?: Choice): void {
  for (const upload of uploads) {
    settle(upload, 'waiting');
    queue.push({ upload, choice });
  }
  for (let free = AT_ONCE - senders; free > 0; free--) void keepSending();
}

/** Files that an earlier drop has left unsent go on with that drop, and those that it has dealt with are passed over. */
function add(chosen: Chosen[]): void {
  if (chosen.length === 0) return;
  const names = new Set(chosen.map(({ name }) => name));
  const isResumed = (drop: Drop) =>
    !isHeldElsewhere(drop) && drop.uploads.some(({ name, fate }) => fate === 'unsent' && names.has(name));
  const drop = drops().find(isResumed) ?? newDrop();
  const earlier = new Map(drop.uploads.map((upload) => [upload.name, upload]));
  const toSend = chosen.flatMap(({ name, file, note }) => {
    const mark = file ? `${file.size} ${file.lastModified}` : '';
    let upload = earlier.get(name);
    earlier.delete(name);
    if (upload?.fate !== 'unsent' && upload?.fate !== 'name-taken') {
      if (upload?.mark === mark) return [];
      drop.uploads.push((upload = { name, mark, fate: 'left-out', note }));
    }
    if (!file) return [];
    upload.mark = mark;
    files.set(upload, file);
    return [upload];
  });
  drop.isDismissed = false;
  own.add(drop);
  enqueue(toSend);
  save(drop);
  changed();
}

const actions: UploadActions = {
  hasFile: (upload) => files.has(upload),
  decide: enqueue,
  goOn(unsent) {
    const [missing] = unsent.filter((upload) => !files.has(upload));
    tell('');
    if (missing) openDialog(missing.name.includes('/') ? 'folder' : 'files');
    else enqueue(unsent);
  },
  forget: (drop) => (forget(drop), changed()),
  opened: ({ uploads }) => (check(uploads), changed()),
};

function fateOf({ status, version_state: state, reason, steps }: Progress): Pick<Upload, 'fate' | 'note'> {
  if (state !== 'current') return { fate: state, note: undefined };
  const states = Object.values(steps);
  const done = `${states.filter((each) => each === 'Succeeded').length} of ${states.length} steps done.`;
  return { fate: status, note: status === 'pending' ? done : reason };
}

/** Gives those of which there is news. */
async function look(uploads: Upload[]): Promise<Upload[]> {
  const response = await fetch(`/api/progress?ids=${uploads.map(({ id }) => id).join()}`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  const found = new Map(((await response.json()) as Progress[]).map((progress) => [progress.id, progress]));
  return uploads.filter((upload) => {
    const before = JSON.stringify(upload);
    const progress = found.get(upload.id!);
    toCheck.delete(upload);
    // One that is not known has been purged.
    Object.assign(upload, progress ? fateOf(progress) : { fate: 'deleted', note: undefined });
    return JSON.stringify(upload) !== before;
  });
}

async function lookAtAll(): Promise<void> {
  const shown = find('#uploads') ? drops() : drops().filter((drop) => own.has(drop) || dropsInTray().includes(drop));
  const open = shown
    .flatMap(({ uploads }) => uploads)
    .filter((upload) => upload.fate === 'pending' || toCheck.has(upload));
  const news = new Set<Upload>();
  for (let at = 0; at < open.length; at += ASKED_AT_ONCE)
    for (const upload of await look(open.slice(at, at + ASKED_AT_ONCE))) news.add(upload);
  if (news.size === 0) return;
  for (const drop of shown) if (drop.uploads.some((upload) => news.has(upload))) save(drop);
  changed();
  // A reviewer's next key must answer for the document that they have been reading.
  if (!find('.question, #uploads')) await refresh({ unasked: true });
}

async function keepWatching(): Promise<void> {
  for (;;) {
    const started = performance.now();
    await lookAtAll().catch(() => {});
    // Thousands of pending files must not keep the server from its work.
    await new Promise((resolve) => setTimeout(resolve, LOOK_AGAIN_MS + 4 * (performance.now() - started)));
  }
}

export function acceptUploads(): void {
  load();
  onChosen(add);
  find('#tray header button')!.addEventListener('click', () => {
    for (const drop of dropsInTray()) save(Object.assign(drop, { isDismissed: true }));
    drawUploads(actions);
  });
  addEventListener('storage', () => (load(), drawUploads(actions)));
  addEventListener('beforeunload', (event) => senders > 0 && event.preventDefault());
  addEventListener('pagehide', () => own.forEach((drop) => save(drop, { isLeaving: true })));
  // The names of files are not left for the next person at this browser.
  find('#sign-out')?.addEventListener('submit', () => drops().forEach(forget));
  drawUploads(actions);
  void keepWatching();
}
