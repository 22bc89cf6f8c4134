import { expect, onTestFinished, test } from 'vitest';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { startServer } from '../support/server.ts';

const [WRITE, READ] = ['token-that-may-write', 'token-that-may-only-read'];

test('it does not start on another address without a token or a proxy', async () => {
  const { code, stderr } = await docai(['serve', '--host', '0.0.0.0'], { cwd: temporaryFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining('Set DOCAI_API_TOKEN')]);
});

test("it does not take a user's name from a header without a proxy", async () => {
  const { code, stderr } = await docai(['serve'], { cwd: temporaryFolder(), env: { DOCAI_USER_HEADER: 'X-User' } });
  expect([code, stderr]).toEqual([2, expect.stringContaining('needs DOCAI_AUTH_PROXY')]);
});

test('a token decides what a request may do, in a header or through signing in', async () => {
  const server = await startServer(temporaryFolder(), { DOCAI_API_TOKEN: WRITE, DOCAI_API_READ_TOKEN: READ });
  onTestFinished(() => void server.stop());
  const mayDo = async (headers: Record<string, string>) => [
    (await server.call('/api/documents', { headers })).status,
    (await server.call('/api/dead-letters/retry', { method: 'POST', headers })).status,
  ];
  const signIn = (token: string, next = '/review') =>
    server.call('/sign-in', { method: 'POST', body: new URLSearchParams({ token, next }), redirect: 'manual' });
  const cookieOf = async (token: string) => (await signIn(token)).headers.get('set-cookie')!.split(';')[0]!;

  expect(await mayDo({})).toEqual([401, 401]);
  expect(await mayDo({ authorization: 'Bearer wrong' })).toEqual([401, 401]);
  expect(await mayDo({ authorization: `Bearer ${READ}` })).toEqual([200, 403]);
  expect(await mayDo({ authorization: `Bearer ${WRITE}` })).toEqual([200, 202]);
  for (const path of ['/', '/metrics', '/api/openapi.json']) expect((await server.call(path)).status).toBe(401);

  expect((await signIn('wrong')).status).toBe(401);
  expect((await signIn(READ)).headers.get('location')).toBe('/review');
  expect((await signIn(READ, '//elsewhere.example')).headers.get('location')).toBe('/');
  expect(await mayDo({ cookie: await cookieOf(READ) })).toEqual([200, 403]);
  const cookie = await cookieOf(WRITE);
  expect(await mayDo({ cookie })).toEqual([200, 202]);
  expect(await mayDo({ cookie: cookie.replace('=', '=9') })).toEqual([401, 401]);
  expect(await server.stop()).toBe(0);
  expect(cookie + (await server.log)).not.toContain(WRITE);
});
