// Installs the dependencies and builds dist/ when they are missing or stale, so that `npm start` and
// `npm test` work on a fresh clone. It writes to standard error only: standard output is the command's.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');
const read = (file) => readFileSync(join(root, file), 'utf8');

function whenStale(stampFile, inputs, action, command) {
  const stamp = createHash('sha256').update(inputs).digest('hex');
  if (existsSync(join(root, stampFile)) && read(stampFile) === stamp) return;
  console.error(`${action}...`);
  const { status } = spawnSync(process.execPath, command, { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(join(root, stampFile), stamp);
}

function sourceListing() {
  const folders = JSON.parse(read('tsconfig.build.json').replace(/^\s*\/\/.*$/gm, '')).include;
  return folders
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .map((file) => `${file} ${statSync(join(root, file)).mtimeMs}`)
    .join('\n');
}

const npm = process.env.npm_execpath;
if (!npm) throw new Error('Run this through npm: npm run setup');
whenStale('node_modules/.docai-stamp', read('package-lock.json'), 'Installing dependencies', [
  npm,
  'install',
  '--no-save',
  '--include=dev',
  '--no-audit',
  '--no-fund',
]);
if (!process.argv.includes('--no-build')) {
  whenStale('dist/.stamp', sourceListing(), 'Building', [
    'node_modules/typescript/bin/tsc',
    '-p',
    'tsconfig.build.json',
  ]);
}
