import { createHmac, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { UsageError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import type { Env } from './context.ts';
import { Problem } from './problem.ts';

type Web = Settings['web'];

const LOOPBACK = /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i;
const COOKIE = 'docai';
const SESSION_SECONDS = 12 * 3600;
/** The cookie outlasts its seal, so that a person can be told that the sign-in has ended. */
const COOKIE_SECONDS = 7 * 86_400;

export const hasTokens = ({ tokens }: Web): boolean => Boolean(tokens.write ?? tokens.read);
const isSafe = ({ req }: Context): boolean => req.method === 'GET' || req.method === 'HEAD';

export function checkExposure(web: Web): void {
  if (web.userHeader && !web.isBehindProxy)
    throw new UsageError(
      'DOCAI_USER_HEADER needs DOCAI_AUTH_PROXY=true: without a proxy, anyone could send that header.',
    );
  if (LOOPBACK.test(web.host) || hasTokens(web) || web.isBehindProxy) return;
  throw new UsageError(
    `On ${web.host}, others can reach the documents. Set DOCAI_API_TOKEN, ` +
      'or DOCAI_AUTH_PROXY=true if only a proxy that authenticates can reach this server.',
  );
}

/** Keeps other web sites from using a visitor's browser to reach this server. */
export function sameSiteOnly(web: Web): MiddlewareHandler<Env> {
  const checksHost = LOOPBACK.test(web.host) && !web.isBehindProxy;
  return (context, next) => {
    const { host = '', origin, 'sec-fetch-site': site } = context.req.header();
    // A site can point its own name at 127.0.0.1.
    if (checksHost && !LOOPBACK.test(host.replace(/:\d+$/, '')))
      throw new Problem(403, 'This server answers only to localhost. Behind a proxy, set DOCAI_AUTH_PROXY.');
    // The browser's own word comes first, since a proxy may have changed Host.
    const isOwn = site ? site === 'same-origin' || site === 'none' : !origin || origin.split('://')[1] === host;
    const isLink = isSafe(context) && !origin && context.req.header('sec-fetch-dest') === 'document';
    if (!isOwn && !isLink) throw new Problem(403, 'Requests from other sites are not accepted.');
    return next();
  };
}

const sealOf = (token: string, purpose: string): Buffer => createHmac('sha256', token).update(purpose).digest();
const isSame = (a: Buffer, b: Buffer): boolean => a.length === b.length && timingSafeEqual(a, b);

function roleOf({ tokens }: Web, fits: (token: string) => boolean): 'write' | 'read' | undefined {
  return (['write', 'read'] as const).find((role) => tokens[role] !== undefined && fits(tokens[role]));
}

const roleOfToken = (web: Web, given: string) => roleOf(web, (token) => isSame(sealOf(token, ''), sealOf(given, '')));

/** The cookie holds its end and a seal, not the token. */
export function signIn(context: Context, web: Web, token: string): boolean {
  if (!roleOfToken(web, token)) return false;
  const end = String(Date.now() + SESSION_SECONDS * 1000);
  setCookie(context, COOKIE, `${end}.${sealOf(token, end).toString('base64url')}`, {
    httpOnly: true,
    sameSite: 'Lax',
    maxAge: COOKIE_SECONDS,
    secure: context.req.header('x-forwarded-proto') === 'https',
  });
  return true;
}

export const signOut = (context: Context): void => void deleteCookie(context, COOKIE);
export const hasCookie = (context: Context): boolean => getCookie(context, COOKIE) !== undefined;

export function authenticate(web: Web): MiddlewareHandler<Env> {
  function roleIn(context: Context): ReturnType<typeof roleOf> {
    const [, bearer] = /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '') ?? [];
    if (bearer) return roleOfToken(web, bearer);
    const [end = '', seal = ''] = getCookie(context, COOKIE)?.split('.') ?? [];
    if (!(Number(end) > Date.now())) return undefined;
    return roleOf(web, (token) => isSame(sealOf(token, end), Buffer.from(seal, 'base64url')));
  }
  return (context, next) => {
    const role = hasTokens(web) ? roleIn(context) : 'write';
    if (!role) throw new Problem(401, 'Send a token as "Authorization: Bearer <token>".');
    if (role === 'read' && !isSafe(context)) throw new Problem(403, 'This token may only read.');
    context.set('mayWrite', role === 'write');
    context.set('isSignedIn', hasTokens(web) && hasCookie(context));
    return next();
  };
}
