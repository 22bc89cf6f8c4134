import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { temporaryFolder } from '../support/folders.ts';

/** Text that does not compress. */
const noise = (seed: number) =>
  Array.from({ length: 4000 }, (_, line) => createHash('sha256').update(`${seed} ${line}`).digest('hex')).join(' ');

// In a mount namespace of its own, so that the small disk needs no root and goes away with the test.
const SCRIPT = `
  mkdir disk && mount -t tmpfs -o size=6m tmpfs disk
  docai() { "$NODE" "$DOCAI" "$@" --data-dir disk/data; }
  docai ingest in/first.txt >/dev/null 2>&1
  docai ingest in 2>&1 | grep '^docai:'; echo "exit \${PIPESTATUS[0]}"
  head -c 9m /dev/zero >disk/filler 2>/dev/null
  docai ingest in 2>&1 | grep '^docai:'; echo "exit \${PIPESTATUS[0]}"
  mount -o remount,size=200m disk
  docai sql "SELECT content FROM documents WHERE file_path LIKE '%first.txt'"
  docai sql "SELECT count() FROM documents WHERE status = 'failed'"
  docai ingest in >/dev/null 2>&1
  docai sql 'SELECT status, count() FROM documents GROUP BY status'`;

test('a full disk is named and fails no file, and the data opens once there is room', () => {
  const large = Array.from({ length: 40 }, (_, seed) => [`in/${seed}.txt`, noise(seed)]);
  const cwd = temporaryFolder({ 'in/first.txt': 'Stored before.', ...Object.fromEntries(large) });
  const env = {
    PATH: process.env.PATH,
    NODE: process.execPath,
    DOCAI: packageFile('dist/cli/main.js'),
    // Embedding this much noise would take ten minutes.
    DOCAI_ENABLED_STEPS: 'text-extraction,classification',
  };
  const output = execFileSync('unshare', ['--map-root-user', '--mount', 'bash', '--norc', '-c', SCRIPT], {
    cwd,
    env,
    encoding: 'utf8',
  });
  const full = expect.stringMatching(/^docai: Embedded ClickHouse .*disk is full/);
  expect(output.trim().split('\n')).toEqual([full, 'exit 1', full, 'exit 1', 'Stored before.', '0', 'complete\t41']);
});
