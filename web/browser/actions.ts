// Buttons and forms that call the API, and the keys that press them.
import { find, problemIn, refresh, tell, UNREACHABLE, type Problem } from './page.ts';

/** Counts can lag behind a change. */
const LOOKS_AFTER_CHANGE = 10;
/** A press that comes sooner after a new question is the second half of a double press, and not an answer to it. */
const TIME_TO_READ_MS = 500;

/** Gives what went wrong, if anything did. */
export async function send(url: string, body?: object, method = 'POST'): Promise<Problem | undefined> {
  const content = body && { body: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
  const response = await fetch(url, { method, ...content }).catch(() => undefined);
  if (!response) return { detail: UNREACHABLE };
  return response.ok ? undefined : problemIn(response);
}

/** Whatever is asked for meanwhile is dropped, since it was meant for the page as it was. */
export async function alone(work: () => Promise<void>): Promise<void> {
  if (document.body.ariaBusy) return;
  document.body.ariaBusy = 'true';
  try {
    await work();
  } finally {
    document.body.ariaBusy = null;
  }
}

const bodyOf = (element: HTMLElement | null) =>
  element?.dataset.body ? (JSON.parse(element.dataset.body) as object) : undefined;

function nextAfter(trigger: HTMLElement): string | undefined {
  const next = trigger.closest<HTMLElement>('[data-next]')?.dataset.next;
  return next === '/documents' ? (sessionStorage.getItem('list') ?? next) : next;
}

export async function act(trigger: HTMLElement, body = bodyOf(trigger)): Promise<void> {
  const { url = '', method, ask } = trigger.dataset;
  if (ask && !confirm(ask)) return;
  const next = nextAfter(trigger);
  const problem = await send(url, body, method);
  const remedy = problem?.code && trigger.querySelector<HTMLElement>(`[data-on="${problem.code}"]`);
  tell(problem && !remedy ? problem.detail : '');
  if (remedy) remedy.hidden = false;
  if (problem) return;
  if (next) history.replaceState(null, '', next);
  await refresh({ looksLeft: LOOKS_AFTER_CHANGE });
  if (next && find('.question')) await new Promise((resolve) => setTimeout(resolve, TIME_TO_READ_MS));
}

function pressKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const scrollsSideways =
    event.key.startsWith('Arrow') && target.matches('[role=region]') && target.scrollWidth > target.clientWidth;
  if (target.matches('input, select') || scrollsSideways) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = find(`[aria-keyshortcuts="${CSS.escape(event.key)}" i]`);
  if (!control) return;
  event.preventDefault();
  if (control instanceof HTMLInputElement) {
    control.focus();
    control.select();
  } else if (!document.body.ariaBusy) control.click();
}

export function followActions(): void {
  addEventListener('click', ({ target }) => {
    const button = (target as Element).closest<HTMLElement>('button[type=button][data-url]');
    if (button) void alone(() => act(button));
    else if (target === find('#notice')) tell('');
  });
  addEventListener('submit', (event) => {
    const form = event.target as HTMLFormElement;
    if (!form.dataset.url) return;
    event.preventDefault();
    void alone(() => act(form, { ...Object.fromEntries(new FormData(form)), ...bodyOf(event.submitter) }));
  });
  // A remedy is for the text that was sent.
  addEventListener('input', ({ target }) => {
    for (const remedy of (target as HTMLInputElement).form?.querySelectorAll<HTMLElement>('[data-on]') ?? [])
      remedy.hidden = true;
  });
  addEventListener('keydown', pressKey);
}
