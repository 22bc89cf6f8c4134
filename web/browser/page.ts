import { replace, replaceKeepingWork } from './kept-work.ts';

const LOOK_AGAIN_MS = 2000;

export const find = <Found extends Element = HTMLElement>(selector: string): Found | null =>
  document.querySelector<Found>(selector);

export function tell(message: string): void {
  find('#notice')!.textContent = message;
}

/** What the API says went wrong. */
export interface Problem {
  detail: string;
  code?: string;
  id?: string;
}

export const UNREACHABLE = 'The server cannot be reached. Check the connection, and try again.';

const GONE_QUIET = 'The server does not answer, so this page may be out of date. It will try again.';

export async function problemIn(response: Response): Promise<Problem> {
  if (response.status === 401) {
    // Any page asks for the token, and comes back to its own address.
    location.reload();
    return { detail: 'Your sign-in has ended.' };
  }
  // A proxy answers in its own way.
  return (await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }))) as Problem;
}

export const localTime = (time: string | number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

let [shown, latest, timer] = ['', 0, 0];

/** Puts in what the server shows now. `unasked` means that no action of the person has led to it. */
export async function refresh({ unasked = false, looksLeft = 0 } = {}): Promise<void> {
  const turn = ++latest;
  const response = await fetch(location.href).catch(() => undefined);
  const text = await response?.text().catch(() => undefined);
  if (turn !== latest) return;
  if (!response || text === undefined || response.status >= 500) {
    tell(GONE_QUIET);
    return lookAgain(looksLeft + 1);
  }
  if (response.status === 401)
    return unasked ? tell('Your sign-in has ended. Reload the page to sign in again.') : location.reload();
  if (find('#notice')!.textContent === GONE_QUIET) tell('');
  const page = new DOMParser().parseFromString(text, 'text/html');
  const fresh = page.querySelector('main');
  const main = find('main')!;
  // Nothing is taken from under a person's hands.
  const isInUse = main.querySelector(':is(input, select, textarea):focus') || getSelection()?.isCollapsed === false;
  if (fresh && text !== shown && !(unasked && isInUse)) {
    [shown, document.title] = [text, page.title];
    (unasked ? replaceKeepingWork : replace)(main, fresh);
  }
  settle(looksLeft);
}

function lookAgain(looksLeft: number): void {
  clearTimeout(timer);
  timer = setTimeout(() => void refresh({ unasked: true, looksLeft: Math.max(0, looksLeft - 1) }), LOOK_AGAIN_MS);
}

/** For a page that has just been shown. It is looked at again while it is live, and `looksLeft` more times. */
export function settle(looksLeft = 0): void {
  for (const time of document.querySelectorAll('time')) time.textContent = localTime(time.dateTime);
  clearTimeout(timer);
  if (find('main[data-live]') || (looksLeft > 0 && !find('.question'))) lookAgain(looksLeft);
}
