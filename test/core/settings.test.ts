import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ISSUE_CODES } from '../../core/issues.ts';
import { packageFile } from '../../core/package-files.ts';
import { readSettings } from '../../core/settings.ts';

test.for([
  ['1048576', 1_048_576],
  ['200MiB', 209_715_200],
  ['200Mi', 209_715_200],
  ['1.5 gb', 1_500_000_000],
  ['1e+06', 1_000_000],
] as const)('the size %s is %i bytes', ([text, bytes]) => {
  expect(readSettings({ DOCAI_MAX_FILE_SIZE: text }).maxFileSize).toBe(bytes);
});

test('credentials and the database in CLICKHOUSE_URL are kept out of the address that is shown', () => {
  expect(readSettings({ CLICKHOUSE_URL: 'https://ann:p%40ss@db.test:8443/archive' }).clickhouse).toMatchObject({
    origin: 'https://db.test:8443',
    user: 'ann',
    password: 'p@ss',
    database: 'archive',
  });
});

test.for([
  ['DOCAI_TABLE_NAME', 'docs; DROP TABLE x', /DOCAI_TABLE_NAME: a table name is/],
  ['DOCAI_JOBS', 'many', /DOCAI_JOBS: must be a whole number/],
  ['DOCAI_MAX_FILE_SIZE', 'big', /must be a size such as/],
  ['DOCAI_DECLARED_PLUGINS', '[{', /DOCAI_DECLARED_PLUGINS: must be JSON/],
  ['CLICKHOUSE_URL', 'ann:secret@db.test', /^CLICKHOUSE_URL: must be a URL that starts with http:\/\/ or https:\/\/.$/],
  ['S3_ENDPOINT', 'localhost', /S3_ENDPOINT: must be a URL/],
] as const)('a wrong %s is named', ([variable, value, message]) => {
  expect(() => readSettings({ [variable]: value })).toThrow(message);
});

test('an empty variable counts as unset', () => {
  expect(readSettings({ DOCAI_TABLE_NAME: '', CLICKHOUSE_URL: '' }).tableName).toBe('documents');
});

test('docs/statuses.md leaves out no issue code', () => {
  const text = readFileSync(packageFile('docs/statuses.md'), 'utf8');
  expect(ISSUE_CODES.filter((code) => !text.includes(`\`${code}\``))).toEqual([]);
});
