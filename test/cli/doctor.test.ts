import { expect, test } from 'vitest';
import { unreplicatedTables } from '../../store/server-facts.ts';
import { docai } from '../support/docai.ts';
import { temporaryFolder } from '../support/folders.ts';
import { useEmbeddedStores } from '../support/store.ts';

const newStore = useEmbeddedStores();

async function doctor(env: Record<string, string> = {}) {
  const { code, stdout } = await docai(['doctor', '--json'], { cwd: temporaryFolder(), env });
  const findings: { check: string; level: string; fix?: string }[] = JSON.parse(stdout);
  return {
    code,
    fixes: Object.fromEntries(
      findings.flatMap(({ check, level, fix }) => (level === 'ok' ? [] : [[check, `${level}: ${fix}`]])),
    ),
  };
}

test('a new laptop passes, and a mistyped variable is named', async () => {
  expect(await doctor({ DOCAI_JBOS: '2' })).toEqual({
    code: 0,
    fixes: {
      settings: expect.stringMatching(/^warning.*spelling/),
      schema: expect.stringMatching(/^warning.*docai migrate/),
    },
  });
});

test('each failure names its fix, and none hides the next', async () => {
  const nowhere = 'http://127.0.0.1:1';
  const env = {
    CLICKHOUSE_URL: nowhere,
    S3_ENDPOINT: nowhere,
    S3_ANONYMOUS: 'true',
    DOCAI_BUCKETS: 'inbox',
    OPENSEARCH_URL: nowhere,
    DOCAI_OCR_LANGUAGES: 'tur',
  };
  expect(
    await doctor({
      ...env,
      NODE_TLS_REJECT_UNAUTHORIZED: '0',
      DOCAI_MODELS_DIR: temporaryFolder(),
      DOCAI_MODELS_DOWNLOAD: 'false',
    }),
  ).toEqual({
    code: 1,
    fixes: {
      settings: expect.stringMatching(/^failure.*NODE_EXTRA_CA_CERTS/),
      ocr: expect.stringMatching(/^failure.*DOCAI_OCR_LANGUAGES/),
      models: expect.stringMatching(/^failure.*models pull/),
      clickhouse: expect.stringMatching(/^failure.*CLICKHOUSE_URL/),
      'bucket inbox': expect.stringMatching(/^failure.*S3_ENDPOINT/),
      opensearch: expect.stringMatching(/^failure.*OPENSEARCH_URL/),
    },
  });
});

test('tables that are not replicated are found on a server that has a replica macro', async () => {
  const { store } = await newStore();
  expect(await unreplicatedTables(store)).toEqual([]);
  // The embedded engine cannot be a replica.
  const select = store.connection.select.bind(store.connection);
  store.connection.select = (query, parameters) => select(query.replace("getMacro('replica')", "'r1'"), parameters);
  expect(await unreplicatedTables(store)).toContain(`${store.names.prefix}_store`);
});
