import { getContext } from 'hono/context-storage';
import { html } from 'hono/html';
import type { Child, FC } from 'hono/jsx';
import type { Env } from '../context.ts';
import type { Problem } from '../problem.ts';

const SECTIONS = [
  ['/', 'Overview'],
  ['/documents', 'Documents'],
  ['/review', 'Review'],
  ['/uploads', 'Uploads'],
] as const;

interface LayoutProps {
  title: string;
  section?: (typeof SECTIONS)[number][0];
  mayWrite?: boolean;
  /** Work is under way, so the page should look again soon. */
  isLive?: boolean;
  /** For someone who can go nowhere yet. */
  isBare?: boolean;
  children: Child;
}

export const Layout: FC<LayoutProps> = ({ title, section, mayWrite, isLive, isBare, children }) => (
  <>
    {html`<!doctype html>`}
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · docai`}</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href="/assets/style.css" />
        <link rel="stylesheet" href="/assets/document.css" />
        {/* A button that is shown before its script has come would take a press and do nothing. */}
        <script type="module" src="/assets/main.js" blocking="render" />
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to content
        </a>
        <header class="top">
          <a class="brand" href="/">
            <img src="/assets/icon.svg" alt="" width="22" height="22" />
            docai
          </a>
          {!isBare && (
            <nav aria-label="Sections">
              {SECTIONS.filter(([href]) => mayWrite || href !== '/uploads').map(([href, name]) => (
                <a href={href} aria-current={href === section ? 'page' : undefined}>
                  {name}
                </a>
              ))}
            </nav>
          )}
          <div class="answers">
            {mayWrite && <UploadButton />}
            <SignOut />
          </div>
        </header>
        <main id="main" data-live={isLive ? '' : undefined}>
          {children}
        </main>
        <p id="notice" role="alert" />
        {mayWrite && (
          <aside id="tray" aria-label="Uploads" hidden>
            <header>
              <h2>Uploads</h2>
              <a href="/uploads">See all</a>
              <button type="button">Close</button>
            </header>
            <div class="tally" />
            <div class="offers" />
            <ul class="fates" tabindex={0} aria-label="Files" />
            <input type="file" multiple hidden />
          </aside>
        )}
      </body>
    </html>
  </>
);

const SignOut: FC = () =>
  getContext<Env>().var.isSignedIn ? (
    <form id="sign-out" method="post" action="/sign-out">
      <button>Sign out</button>
    </form>
  ) : null;

export const UploadButton: FC = () => (
  <button type="button" class="primary" data-upload="files">
    Upload files
  </button>
);

export const Empty: FC<{ title: string; children?: Child }> = ({ title, children }) => (
  <div class="card empty">
    <h2>{title}</h2>
    {children}
  </div>
);

export const ErrorPage: FC<{ problem: Problem }> = ({ problem }) => (
  <Layout title={problem.title} mayWrite={getContext<Env>().get('mayWrite')}>
    <h1>{problem.title}</h1>
    <div class="card empty">
      <p>{problem.message}</p>
      <a href="/documents">Go to the documents</a>
    </div>
  </Layout>
);
