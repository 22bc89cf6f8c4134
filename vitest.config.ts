import { defineConfig } from 'vitest/config';
import { NO_AWS } from './test/support/no-aws.ts';

// Every test and every process that it starts inherits these.
for (const name of Object.keys(process.env))
  if (/^AWS_(?:CONTAINER_|WEB_IDENTITY_|PROFILE$)/.test(name)) delete process.env[name];
Object.assign(process.env, NO_AWS);

const MINUTE = 60_000;

/** The folders of test/ that need more than Node.js, or long, with the minutes that one test may take. */
const APART = {
  chart: 1,
  server: 5,
  oldest: 5,
  browser: 5,
  services: 10,
  package: 10,
  cluster: 15,
  faults: 30,
  chaos: 45,
};

/** These run on the embedded engine, and again on each of the servers. */
const SERVERS = ['server', 'oldest'];
const ALSO_ON_SERVER = [
  'test/pipeline/known-files.test.ts',
  'test/store/{browse,prefix,reading,rows}.test.ts',
  'test/pipeline/batches.test.ts',
  'test/search/search.test.ts',
  'test/steps/hand-off.test.ts',
];

// chdb crashes in worker threads.
const within = (minutes: number) => ({ pool: 'forks', testTimeout: minutes * MINUTE, hookTimeout: minutes * MINUTE });

export default defineConfig({
  test: {
    globalSetup: 'test/support/pull-model.ts',
    maxWorkers: '100%',
    // A missing golden file fails its test. Only `npm run golden` writes one.
    update: 'none',
    projects: [
      {
        test: {
          ...within(3),
          name: 'local',
          include: ['test/**/*.test.ts'],
          exclude: Object.keys(APART).map((name) => `test/${name}/**`),
        },
      },
      ...Object.entries(APART).map(([name, minutes]) => ({
        test: {
          ...within(minutes),
          name,
          include: [`test/${name}/**/*.test.ts`, ...(SERVERS.includes(name) ? ALSO_ON_SERVER : [])],
          ...(SERVERS.includes(name) && { env: { TEST_STORE: name } }),
          // The webhook test restarts MinIO. Within a file, the cases run side by side.
          ...(name === 'cluster' && { fileParallelism: false, maxConcurrency: 20 }),
        },
      })),
      {
        test: {
          ...within(APART.browser),
          name: 'browser-services',
          include: ['test/browser/{uploads,lists,document}.test.ts'],
          env: { TEST_STORE: 'server' },
        },
      },
    ],
  },
});
