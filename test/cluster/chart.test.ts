import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { EVERY_OPTION, objectsIn, render } from '../chart/render.ts';
import { temporaryFolder } from '../support/folders.ts';
import { run } from './support/release.ts';

test.for(readdirSync(packageFile('charts-values')))(
  '%s renders the same each time, and the cluster accepts it',
  async (values) => {
    for (const options of [[], EVERY_OPTION]) {
      const manifests = await render(values, ...options);
      expect(await render(values, ...options)).toBe(manifests);
      // A dry run refuses the pod of helm test, since it makes no ServiceAccount. operator.test.ts runs that pod.
      const file = join(temporaryFolder({ 'all.yaml': await render(values, ...options, '--skip-tests') }), 'all.yaml');
      expect(await run('kubectl', ['create', '--dry-run=server', '--validate=strict', '-f', file])).toContain(
        'workflowtemplate.argoproj.io/docai-extract-text-template created',
      );
    }
  },
);

test("the alerts fire when they should, and the dashboard's queries are valid", async () => {
  const objects = objectsIn(await render('dev.yaml', '--namespace', 'prod', ...EVERY_OPTION));
  const { panels } = JSON.parse(objects.find(({ data }) => data?.['docai.json']).data['docai.json']);
  const queries = panels.map(({ targets }: { targets: { expr: string }[] }, at: number) => ({
    record: `panel${at}`,
    expr: targets[0]!.expr,
  }));
  const folder = temporaryFolder({
    'rules.yaml': JSON.stringify(objects.find(({ kind }) => kind === 'PrometheusRule').spec),
    'panels.yaml': JSON.stringify({ groups: [{ name: 'panels', rules: queries }] }),
    'tests.yaml': readFileSync(packageFile('test/cluster/alerts.yaml')),
  });
  const promtool = (...words: string[]) => run(process.env.PROMTOOL ?? 'promtool', words);
  expect(await promtool('test', 'rules', join(folder, 'tests.yaml'))).toContain('SUCCESS');
  expect(await promtool('check', 'rules', join(folder, 'panels.yaml'))).toContain('8 rules found');
});
