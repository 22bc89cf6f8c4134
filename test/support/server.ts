import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import pRetry from 'p-retry';
import { startDocai } from './docai.ts';

/** The built `docai serve`, on a free port. */
export async function startServer(cwd: string, env: Record<string, string> = {}, command?: string[]) {
  const child = startDocai(['serve', '--port', env.DOCAI_LISTEN_PORT ?? '0'], { cwd, env, command });
  const [log, ended] = [text(child.stderr), once(child, 'exit')];
  const [line] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    ended.then(async () => Promise.reject(new Error(await log))),
  ]);
  const url = String(line).split(' ').at(-1)!;
  const call = (path: string, init?: RequestInit) => fetch(`${url}${path}`, init);
  const json = async (path: string, init?: RequestInit) => JSON.parse(await (await call(path, init)).text());
  const send = (name: string, body: string | Uint8Array, query = '') =>
    call(`/api/documents?name=${encodeURIComponent(name)}${query}`, { method: 'POST', body: Buffer.from(body) });

  function settled(id: string) {
    const look = async () => {
      const document = await json(`/api/documents/${id}`);
      if (document.status === 'pending') throw new Error(`${document.file_path} is still pending.`);
      return document;
    };
    return pRetry(look, { retries: 600, factor: 1, minTimeout: 250 });
  }
  return {
    url,
    log,
    call,
    json,
    send,
    settled,
    /** Gives the document once its steps have ended. */
    add: async (...given: Parameters<typeof send>) => settled(JSON.parse(await (await send(...given)).text()).id),
    post: (path: string, body: object) =>
      call(path, { method: 'POST', body: JSON.stringify(body), headers: { 'content-type': 'application/json' } }),
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return (await ended)[0];
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
