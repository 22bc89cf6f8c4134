import type { PipelineSettings } from '../../core/step-graph.ts';
import { Store } from '../../store/store.ts';
import { checkStore } from '../doctor/database.ts';
import type { Finding } from '../doctor/finding.ts';
import { checkHandOff } from '../doctor/hand-off.ts';
import { checkInstallation } from '../doctor/installation.ts';
import { checkServices } from '../doctor/services.ts';
import { EXIT } from '../exit.ts';
import type { Run } from '../program.ts';
import { inStatusColour, printable } from '../terminal.ts';

const COLOURS = { ok: 'complete', warning: 'degraded', failure: 'failed' } as const;

export const run: Run<{ probe?: boolean; json?: boolean }, PipelineSettings> = async (
  _words,
  { probe = false, json },
  settings,
) => {
  let store: Promise<Store> | undefined;
  const open = () => (store ??= Store.open({ ...settings, retries: 0 }, 'guest'));
  async function* all(): AsyncGenerator<Finding> {
    yield* checkInstallation(settings);
    yield* checkStore(open, settings);
    yield* checkServices(settings);
    yield* checkHandOff(settings, probe);
    if (settings.controller.namespace)
      yield* (await import('../doctor/cluster.ts')).checkCluster(open, settings, probe);
  }

  const findings: Finding[] = [];
  for await (const finding of all()) {
    const { level, check, message, fix } = finding;
    findings.push(finding);
    if (json) continue;
    console.log(`${inStatusColour(COLOURS[level], level.padEnd(8))}${check}: ${printable(message)}`);
    if (fix) console.log(`        Fix: ${fix}`);
  }
  await (await store?.catch(() => undefined))?.close();
  if (json) console.log(JSON.stringify(findings));
  return findings.some(({ level }) => level === 'failure') ? EXIT.failed : EXIT.done;
};
