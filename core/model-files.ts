import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { constants, createReadStream } from 'node:fs';
import { copyFile, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Failure, messageOf } from './errors.ts';
import { packageFile } from './package-files.ts';
import { retrying } from './retrying.ts';
import type { Settings } from './settings.ts';

export interface ModelFile {
  /** The file's path in the hub's repository. It is saved under the last part of that path. */
  path: string;
  bytes: number;
  sha256: string;
  /** It comes with the package, and `path` is from the package's root. */
  isShipped?: true;
}

export interface ModelFiles {
  /** The name of the model's folder. */
  name: string;
  repository: string;
  commit: string;
  files: ModelFile[];
}

/** Progress is an event, because any command may be the first to need a model. */
export const downloads: EventEmitter<{ progress: [file: ModelFile, bytes: number] }> = new EventEmitter();

type PullSettings = Pick<Settings, 'models' | 'retries'>;

const SILENCE_LIMIT_MS = 30_000;

export const folderOf = (model: ModelFiles, { models }: Pick<Settings, 'models'>): string =>
  join(models.dir, model.name);

const sizeOf = (path: string): Promise<number> =>
  stat(path).then(
    ({ size }) => size,
    () => 0,
  );

async function isWhole(path: string, file: ModelFile, verify: boolean | undefined): Promise<boolean> {
  if ((await sizeOf(path)) !== file.bytes) return false;
  if (!verify) return true;
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex') === file.sha256;
}

export async function missingFiles(
  model: ModelFiles,
  settings: Pick<Settings, 'models'>,
  verify?: boolean,
): Promise<ModelFile[]> {
  const whole = await Promise.all(
    model.files.map((file) => isWhole(join(folderOf(model, settings), basename(file.path)), file, verify)),
  );
  return model.files.filter((_, index) => !whole[index]);
}

/** Fetches what is missing, or with `verify` also what is damaged. A file gets its name once it has the pinned hash. */
export async function pullModel(model: ModelFiles, settings: PullSettings, { verify = false } = {}): Promise<void> {
  const folder = folderOf(model, settings);
  for (const file of await missingFiles(model, settings, verify)) {
    const target = join(folder, basename(file.path));
    const url = `${settings.models.hub}/${model.repository}/resolve/${model.commit}/${file.path}`;
    const fetchOnce = async (): Promise<void> => {
      try {
        await mkdir(folder, { recursive: true });
        if (file.isShipped) await copyFile(packageFile(file.path), target);
        else await download(url, target, file, settings.models.hubToken);
      } catch (error) {
        // Another process may have finished the same part file.
        if (await isWhole(target, file, true)) return;
        const cause = messageOf((error as Error).cause ?? error);
        const message = `${basename(file.path)} of the model ${model.name} could not be fetched into ${folder}: ${cause}.`;
        throw new Failure('source-unavailable', message, { cause: error });
      }
    };
    await retrying(fetchOnce, settings);
  }
}

/** Goes on where an earlier try stopped. Racing processes write the same bytes to the same places. */
async function download(url: string, target: string, file: ModelFile, token: string | undefined): Promise<void> {
  const part = `${target}.part`;
  let position = await sizeOf(part);
  if (position < file.bytes) {
    // Node's own fetch ignores the proxy variables. Few runs download anything, so the others do not load this one.
    const { EnvHttpProxyAgent, fetch } = await import('undici');
    // Proxies commonly allow tunnels to port 443 alone, so a plain http: mirror is asked for without one.
    const dispatcher = new EnvHttpProxyAgent({ proxyTunnel: false });
    const stalled = new AbortController();
    const silence = setTimeout(
      () => stalled.abort(new Error(`no answer in ${SILENCE_LIMIT_MS / 1000} s`)),
      SILENCE_LIMIT_MS,
    );
    const handle = await open(part, constants.O_WRONLY | constants.O_CREAT);
    try {
      const headers = {
        ...(position > 0 && { range: `bytes=${position}-` }),
        ...(token && { authorization: `Bearer ${token}` }),
      };
      const response = await fetch(url, { headers, dispatcher, signal: stalled.signal });
      if (!response.ok) throw new Error(`${new URL(url).origin} answered ${response.status}`);
      if (response.status !== 206) position = 0;
      for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
        silence.refresh();
        await handle.write(chunk, 0, chunk.length, position);
        position += chunk.length;
        if (position > file.bytes) break;
        downloads.emit('progress', file, position);
      }
    } finally {
      clearTimeout(silence);
      await Promise.all([handle.close(), dispatcher.destroy()]);
    }
  }
  if (await isWhole(part, file, true)) return rename(part, target);
  await rm(part, { force: true });
  throw new Error('it does not have the pinned SHA-256');
}
