// From the last release's chart, which comes from git's history, to this one. docs/development.md says how to use its image too.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../core/package-files.ts';
import { temporaryFolder } from '../support/folders.ts';
import { hasEnded, PATIENCE, Release, run, SWEEP_BY_HAND } from './support/release.ts';

const RELEASED = '9703b6d';
const FEW_PODS = { 'textClassification.enable': false, 'signatureDetection.enable': false, 'indexing.enable': false };

async function releasedCheckout() {
  const folder = temporaryFolder();
  const archive = join(folder, 'chart.tar');
  await run('git', ['-C', packageFile('.'), 'archive', '--output', archive, RELEASED, 'helm', 'charts-values']);
  await run('tar', ['-xf', archive, '-C', folder]);
  return folder;
}

test('an upgrade that replaces every pod, with Workflows under way and files arriving, loses none', async () => {
  const release = new Release('upgrade');
  onTestFinished(() => release.remove());
  release.checkout = await releasedCheckout();
  const tag = process.env.RELEASED_IMAGE_TAG ?? 'dev';
  await release.install({ ...FEW_PODS, ...SWEEP_BY_HAND, 'image.tag': tag, 'workflows.maxConcurrent': 2 });
  await release.waitForEvents(true);

  const keys: string[] = [];
  async function uploadOne() {
    keys.push(`${keys.length}.txt`);
    await release.put(keys.at(-1)!, `File number ${keys.length}.`);
  }
  const allComplete = () =>
    expect.poll(() => release.statuses(), PATIENCE).toEqual(Object.fromEntries(keys.map((key) => [key, 'complete'])));
  await uploadOne();
  const hasBegun = async () => JSON.stringify((await release.workflows('0.txt'))[0]?.status?.nodes ?? {});
  await expect.poll(hasBegun, PATIENCE).toContain('create-or-find-row(0)');

  release.checkout = packageFile('.');
  let isUpgraded = false;
  const upgrade = release
    .upgradeSensor({ 'image.tag': 'dev', 'events.resources.limits.memory': '300Mi', 'fieldExtraction.enable': false })
    .finally(() => (isUpgraded = true));
  // Each file that the old Sensor takes costs four pods, so the stream starts only when Helm has reached the Sensor.
  await expect.poll(() => release.kubectl('get', 'sensor/docai', '-o', 'json'), PATIENCE).toContain('/events');
  do await uploadOne();
  while (await sleep(1500).then(() => !isUpgraded));
  await upgrade;

  // The EventSource was replaced too, and what is uploaded meanwhile has no event.
  await release.waitForEvents();
  await release.sweep();
  await allComplete();
  await expect.poll(() => release.isIdle(), PATIENCE).toBe(true);
  const unsuccessful = (await release.workflows()).filter(
    (each) => hasEnded(each) && each.status?.phase !== 'Succeeded',
  );
  expect(unsuccessful.map(({ status }) => status?.message)).toEqual([]);

  const batches = (await release.batches()).length;
  await Promise.all([uploadOne(), uploadOne(), uploadOne()]);
  await allComplete();
  expect(await release.batches()).toHaveLength(batches + 1);
});
