import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { packageFile } from '../core/package-files.ts';
import { parseModel, type Model } from './model.ts';
import type { Example } from './example.ts';

export const SHIPPED_MODEL_PATH: string = packageFile('models/classifier.json');
export const BACKGROUND_PATH: string = packageFile('models/classifier-background.json');

let shipped: Model | undefined;

/** The model that comes with the package, read on first use. */
export async function loadShippedModel(): Promise<Model> {
  return (shipped ??= parseModel(await readFile(SHIPPED_MODEL_PATH, 'utf8')));
}

/** A sample of what the shipped model learned from. */
export async function loadBackground(): Promise<Example[]> {
  const examples = z.array(z.object({ label: z.string(), text: z.string() }));
  return examples.parse(JSON.parse(await readFile(BACKGROUND_PATH, 'utf8')));
}
