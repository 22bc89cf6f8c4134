import type { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { FC } from 'hono/jsx';
import { z } from 'zod';
import type { Settings } from '../../core/settings.ts';
import { hasTokens, signIn, signOut } from '../access.ts';
import type { Env } from '../context.ts';
import { Layout } from './layout.tsx';

// Only a path of this site: browsers read //host and /\host as another one.
const ownPath = z
  .string()
  .regex(/^\/(?![/\\])[!-~]*$/)
  .catch('/');
const form = z.object({ token: z.string().trim(), next: ownPath });

export const SignInPage: FC<{ next?: string; hasFailed?: boolean; hasEnded?: boolean }> = ({
  next,
  hasFailed,
  hasEnded,
}) => (
  <Layout title="Sign in" isBare>
    <form class="card sign-in" method="post" action="/sign-in">
      <h1>Sign in</h1>
      {hasEnded && <p class="note">Your sign-in has ended. Sign in again to go on where you were.</p>}
      <label>
        Access token
        <input type="password" name="token" autocomplete="current-password" required autofocus />
      </label>
      <p class={hasFailed ? 'error' : 'quiet'}>
        {hasFailed ? 'That token is not right.' : 'Whoever runs this server has it.'}
      </p>
      <input type="hidden" name="next" value={next} />
      <button class="primary">Sign in</button>
    </form>
  </Layout>
);

export function addSignIn(app: Hono<Env>, { web }: Settings): void {
  app.get('/sign-in', (c) => {
    const next = ownPath.parse(c.req.query('next'));
    return hasTokens(web) ? c.html(<SignInPage next={next} />) : c.redirect(next);
  });
  app.post('/sign-out', (c) => {
    signOut(c);
    return c.redirect('/sign-in', 303);
  });
  app.post('/sign-in', bodyLimit({ maxSize: 16 * 1024 }), async (c) => {
    const { token, next } = form.parse(await c.req.parseBody());
    return signIn(c, web, token) ? c.redirect(next, 303) : c.html(<SignInPage next={next} hasFailed />, 401);
  });
}
