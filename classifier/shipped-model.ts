import { readFile } from 'node:fs/promises';
import { packageFile } from '../core/package-files.ts';
import { parseModel, type Model } from './model.ts';

export const SHIPPED_MODEL_PATH: string = packageFile('models/classifier.json');

let shipped: Model | undefined;

/** The model that comes with the package, read on first use. */
export async function loadShippedModel(): Promise<Model> {
  return (shipped ??= parseModel(await readFile(SHIPPED_MODEL_PATH, 'utf8')));
}
