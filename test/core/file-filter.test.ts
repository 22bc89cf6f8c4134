import { expect, test } from 'vitest';
import { leftOutBy, stemsToList } from '../../core/file-filter.ts';
import { readSettings } from '../../core/settings.ts';
import { locationForUpload } from '../../web/places.ts';

test.for([
  ['*.tmp', ['a.tmp', 'deep/B.TMP', '.tmp', 'line\nbreak.tmp'], ['a.tmp.pdf', 'atmp']],
  ['drafts', ['drafts', 'drafts/a.pdf', 'hr/drafts/b/c.pdf'], ['drafts-old/a.pdf', 'my drafts/a.pdf']],
  ['drafts/', ['drafts/a.pdf', 'hr/drafts/a.pdf'], ['drafts']],
  ['/drafts', ['drafts/a.pdf'], ['hr/drafts/a.pdf']],
  ['./hr/*.pdf', ['hr/a.pdf'], ['hr/old/a.pdf', 'x/hr/a.pdf']],
  ['hr/**/pay-?.pdf', ['hr/pay-1.pdf', 'hr/a/b/pay-😀.pdf'], ['hr/pay-12.pdf']],
  ['**/old/**', ['old/a', 'a/old/b/c'], ['bold/a']],
  ['[draft] Scan (1)+*', ['[draft] Scan (1)+.pdf'], ['d Scan 1.pdf']],
  ['*.{tmp,bak}, *.log', ['a.tmp', 'a.bak', 'a.log'], ['a.pdf']],
  ['["Smith, Ann/"]', ['Smith, Ann/a.pdf'], ['Ann/a.pdf']],
  ['résumés/', ['résumés/a.pdf'.normalize('NFD')], ['resumes/a.pdf']],
] as const)('the pattern %s', ([DOCAI_EXCLUDE, leftOut, taken]) => {
  const isLeftOut = leftOutBy(readSettings({ DOCAI_EXCLUDE }).filter);
  expect([...leftOut, ...taken].filter((path) => isLeftOut({ bucket: 'inbox', path }))).toEqual(leftOut);
});

test('on a disk, patterns begin at the folder that was named, and prefixes do not count', () => {
  const isLeftOut = leftOutBy({ prefixes: ['in/'], exclude: ['tmp', '/old'] }, '/tmp/files');
  const paths = ['a.pdf', 'tmp/a.pdf', 'old/a.pdf', 'x/old/a.pdf'];
  expect(paths.filter((path) => isLeftOut({ bucket: '_local', path: `/tmp/files/${path}` }))).toEqual([
    'tmp/a.pdf',
    'old/a.pdf',
  ]);
});

test('only the prefixes are listed, and none twice', () => {
  const { filter } = readSettings({ DOCAI_PREFIXES: '/in/, in/deep/,hr,2024-*,in/' });
  expect(['', 'in', 'in/deep/a.pdf', 'out/'].map((asked) => stemsToList(filter, asked))).toEqual([
    ['in/', 'hr', '2024-'],
    ['in/'],
    ['in/deep/a.pdf'],
    [],
  ]);
  const paths = ['in/a', 'hr/a', '2024-01/a', 'hr-old/a', 'IN/a'];
  expect(paths.filter((path) => leftOutBy(filter)({ bucket: 'inbox', path }))).toEqual(['hr-old/a', 'IN/a']);
  expect(() => readSettings({ DOCAI_PREFIXES: 's3://inbox/in/' })).toThrow(/DOCAI_PREFIXES: .*without s3:/);
});

test('an upload that would be left out is turned away', () => {
  const upload = (name: string, env: Record<string, string>) => () =>
    locationForUpload(name, undefined, readSettings(env));
  expect(upload('a.tmp', { DOCAI_EXCLUDE: '*.tmp' })).toThrow('leaves out a.tmp');
  expect(upload('a.pdf', { DOCAI_BUCKETS: 'inbox', DOCAI_PREFIXES: 'in/' })).toThrow('leaves out uploads/a.pdf');
  expect(upload('a.pdf', { DOCAI_BUCKETS: 'inbox', DOCAI_PREFIXES: 'uploads' })().path).toBe('uploads/a.pdf');
});
