import { randomUUID } from 'node:crypto';
import type { PipelineSettings } from '../../core/step-graph.ts';
import { handsOff } from '../../pipeline/plan.ts';
import { send, type Endpoint } from '../../steps/hand-off/request.ts';
import { failure, ok, warning, type Finding } from './finding.ts';

async function tryReceiver(endpoint: Endpoint, probe: boolean): Promise<Omit<Finding, 'check'>> {
  const { origin } = new URL(endpoint.url);
  const body = JSON.stringify({ type: 'docai.ping', timestamp: new Date(), data: {} });
  const { status, problem } = await send(endpoint, probe ? { id: `msg_${randomUUID()}`, body } : undefined);
  if (!status) return failure(problem!, 'Check DOCAI_HANDOFF_URL, and on a cluster networkPolicy.handOffEgress.');
  if (!probe) return ok(`${origin} answers. With --probe, a signed docai.ping is sent.`);
  if (!problem) return ok(`${origin} has taken a signed docai.ping.`);
  const fix = 'Check DOCAI_HANDOFF_URL, that the receiver has the same secret, and that it answers 2xx to any type.';
  // A receiver may refuse just this type of message.
  return (status === 400 || status === 422 ? warning : failure)(problem, fix);
}

export async function* checkHandOff(settings: PipelineSettings, probe: boolean): AsyncGenerator<Finding> {
  if (!handsOff(settings)) return;
  const found = settings.handOff
    ? await tryReceiver(settings.handOff, probe)
    : warning('The address is not known here, so it was not tried.', 'Run "helm test", whose pod has it.');
  yield { check: 'hand-off', ...found };
}
