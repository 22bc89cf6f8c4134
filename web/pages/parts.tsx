import type { Child, FC } from 'hono/jsx';

export const number = (count: number): string => count.toLocaleString('en');
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
export const words = (name: string): string => name.replace(/[_-]/g, ' ');
export const fileNameOf = (path: string): string => path.split('/').at(-1) || path;

const LANGUAGES = new Intl.DisplayNames('en', { type: 'language' });
export const languageName = (code: string): string => (code ? (LANGUAGES.of(code) ?? code) : 'Not known');

/** Empty values are left out. */
export function href(path: string, query: Record<string, string | number | null | undefined>): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

/** A form sends its empty fields too. */
export const filled = (query: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(query).filter(([, value]) => value.trim() !== ''));

/** A status, a verdict or a step's state, in its colour. */
export const Badge: FC<{ value: string }> = ({ value }) => (
  <span class={`badge ${value.toLowerCase()}`}>{words(value.toLowerCase())}</span>
);

/** The browser puts it into the reader's time zone. */
export const Time: FC<{ iso: string }> = ({ iso }) => (
  <time datetime={iso}>{`${iso.slice(0, 16).replace('T', ' ')} UTC`}</time>
);

interface ActionProps {
  url: string;
  method?: 'DELETE';
  body?: object;
  /** A key that presses it. */
  shortcut?: string;
  /** A question to confirm first. */
  ask?: string;
  /** Where to go afterwards. */
  next?: string;
  kind?: 'primary' | 'danger';
  /** What has been typed into its form is saved first. */
  submits?: boolean;
  children: Child;
}

/** A button that calls the API, and then shows the page anew. */
export const Action: FC<ActionProps> = ({ url, method, body, shortcut, ask, next, kind, submits, children }) => (
  <button
    type={submits ? 'submit' : 'button'}
    class={kind}
    aria-keyshortcuts={shortcut}
    data-url={url}
    data-method={method}
    data-body={body && JSON.stringify(body)}
    data-ask={ask}
    data-next={next}
  >
    {shortcut && <kbd aria-hidden="true">{shortcut}</kbd>}
    {children}
  </button>
);
