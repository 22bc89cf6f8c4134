import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** A server of its own, from what scripts/language-model/install.sh has put in LLAMA_INSTALLATION. */
export async function startLlama({ apiKey, context }: { apiKey: string; context: number }) {
  const installed = process.env.LLAMA_INSTALLATION;
  if (!installed) throw new Error('Run scripts/language-model/install.sh <folder>, and set LLAMA_INSTALLATION to it.');
  const flags = { model: join(installed, 'model.gguf'), port: 0, 'api-key': apiKey, 'ctx-size': context };
  const server = spawn(
    join(installed, 'bin/llama-server'),
    Object.entries({ ...flags, parallel: 1, threads: 1 }).flatMap(([flag, value]) => [`--${flag}`, `${value}`]),
    { stdio: ['ignore', 'ignore', 'pipe'] },
  );
  const ended = once(server, 'exit');
  const said: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(server.stderr).on('line', (line) => {
      said.push(line);
      const [, address] = /server is listening on (\S+)/.exec(line) ?? [];
      if (address) resolve(`${address}/v1`);
    });
    ended.then(() => reject(new Error(`llama-server ended: ${said.join('\n')}`)), reject);
  });
  return {
    url,
    async stop() {
      server.kill('SIGKILL');
      await ended;
    },
  };
}
