import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderOf, pullModel } from '../../core/model-files.ts';
import { readSettings } from '../../core/settings.ts';
import { chosenModel } from '../../search/models.ts';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';

const WEIGHTS = Buffer.from('0123456789'.repeat(1000));
const sha256 = createHash('sha256').update(WEIGHTS).digest('hex');
const MODEL = {
  name: 'tiny',
  repository: 'a/b',
  commit: 'c',
  files: [{ path: 'onnx/w.bin', bytes: WEIGHTS.length, sha256 }],
};

async function hub(answer: RequestListener, env: Record<string, string> = {}) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const dir = temporaryFolder();
  const HF_ENDPOINT = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    folder: join(dir, 'tiny'),
    settings: readSettings({ HF_ENDPOINT, DOCAI_MODELS_DIR: dir, DOCAI_RETRIES: '0', ...env }),
  };
}

test('a download that is cut off goes on from where it stopped', async () => {
  const ranges: unknown[] = [];
  const { folder, settings } = await hub(({ headers: { range } }, response) => {
    ranges.push(range);
    if (range) response.writeHead(206).end(WEIGHTS.subarray(4000));
    else response.write(WEIGHTS.subarray(0, 4000), () => setTimeout(() => response.destroy(), 200));
  });
  await expect(pullModel(MODEL, settings)).rejects.toThrow('w.bin of the model tiny could not be fetched');
  expect(readdirSync(folder)).toEqual(['w.bin.part']);
  await pullModel(MODEL, settings);
  expect(ranges).toEqual([undefined, 'bytes=4000-']);
  expect(readFileSync(join(folder, 'w.bin'))).toEqual(WEIGHTS);
});

test('other bytes than the pinned ones are not kept', async () => {
  const { folder, settings } = await hub((_, response) => response.end(Buffer.alloc(WEIGHTS.length)));
  await expect(pullModel(MODEL, settings)).rejects.toThrow('pinned SHA-256');
  expect(readdirSync(folder)).toEqual([]);
});

test('racing downloads both end well, and a damaged file is fetched again', async () => {
  const { folder, settings } = await hub((_, response) => response.end(WEIGHTS));
  await Promise.all([pullModel(MODEL, settings), pullModel(MODEL, settings)]);
  writeFileSync(join(folder, 'w.bin'), Buffer.alloc(WEIGHTS.length));
  await pullModel(MODEL, settings, { verify: true });
  expect(readFileSync(join(folder, 'w.bin'))).toEqual(WEIGHTS);
});

test('a download goes through HTTP_PROXY, unless NO_PROXY names the hub', async () => {
  const asked: string[] = [];
  const answerAs = (name: string) =>
    hub(({ url }, response) => {
      asked.push(`${name} ${url}`);
      response.end(WEIGHTS);
    });
  const [proxy, mirror] = [await answerAs('proxy'), await answerAs('mirror')];
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('http_proxy', undefined).stubEnv('no_proxy', undefined).stubEnv('NO_PROXY', '');
  vi.stubEnv('HTTP_PROXY', proxy.settings.models.hub);
  await pullModel(MODEL, mirror.settings);
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await pullModel({ ...MODEL, name: 'second' }, mirror.settings);
  const path = '/a/b/resolve/c/onnx/w.bin';
  expect(asked).toEqual([`proxy ${mirror.settings.models.hub}${path}`, `mirror ${path}`]);
});

test('HF_TOKEN goes to the hub, and not to the host that it redirects to', async () => {
  const tokens: unknown[] = [];
  const storage = await hub(({ headers }, response) => {
    tokens.push(headers.authorization);
    response.end(WEIGHTS);
  });
  const { settings } = await hub(
    ({ headers }, response) => {
      tokens.push(headers.authorization);
      response.writeHead(302, { location: storage.settings.models.hub }).end();
    },
    { HF_TOKEN: 'hf_secret\n' },
  );
  await pullModel(MODEL, settings);
  expect(tokens).toEqual(['Bearer hf_secret', undefined]);
});

test('a command that is the first to need the model shows how it is fetched', async () => {
  const usual = readSettings(process.env);
  const { models } = (
    await hub(({ url }, response) =>
      response.end(readFileSync(join(folderOf(chosenModel(usual), usual), basename(url!)))),
    )
  ).settings;
  const env = { HF_ENDPOINT: models.hub, DOCAI_MODELS_DIR: models.dir };
  const { stdout, stderr } = await docai(['ingest', 'a.txt'], {
    cwd: temporaryFolder({ 'a.txt': 'Some words.' }),
    env,
  });
  expect(stderr).toContain('Fetching onnx/model_quantized.onnx: 100% of 21.9 MiB');
  expect(stdout).toContain('1 complete');
});
