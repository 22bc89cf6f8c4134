import type { ModelInUse } from '../classifier/model-choice.ts';
import { mayBePacket, type Classification } from '../core/classification.ts';
import { contentOf } from '../core/extraction.ts';
import { unpackPages } from '../store/packed-pages.ts';
import { classResult } from '../store/results/class-result.ts';
import type { Step, StepContext, StepInput } from './step.ts';
import { PAGE_MODEL, TEXT } from './text/views.ts';

/** Raise it when packets are split in another way. */
const PACKETS_VERSION = 'parts-1';

async function modelOf({ store, settings, document }: StepContext): Promise<ModelInUse> {
  return (await import('../classifier/model-choice.ts')).modelFor({ store, settings, bucket: document.bucket });
}

async function classified(input: StepInput): Promise<Classification> {
  const [model, { fileType, pages }] = await Promise.all([modelOf(input), input.read(TEXT)]);
  if (!mayBePacket(fileType, pages))
    return (await import('../classifier/classify.ts')).classify(model, contentOf(pages));
  const { classifyPacket } = await import('../classifier/packets/parts.ts');
  const packed = await input.read(PAGE_MODEL);
  return classifyPacket(
    model,
    unpackPages({ ...packed, slices: packed.slices.filter(({ kind }) => kind === 'blocks') }),
  );
}

export const classification: Step<Classification> = {
  name: 'classification',
  needs: ['text-extraction'],
  reads: [TEXT, PAGE_MODEL],
  storage: classResult,
  correction: 'class',
  stateOutput: 'text-classification-state',
  chart: { values: 'textClassification', template: 'classify-text-template' },
  version: async (context) => `${(await modelOf(context)).version}+${PACKETS_VERSION}`,

  async run(input) {
    const result = await classified(input);
    const parts = (result.details.parts ?? []).map((part) => `${part.firstPage} ${part.class}`);
    return { result, issues: [], essence: [...result.classes, ...parts] };
  },
};
