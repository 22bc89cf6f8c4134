import { expect, test } from 'vitest';
import { readSettings } from '../../core/settings.ts';
import { Embedder } from '../../search/embedder.ts';
import { modelOnDisk } from '../../search/models.ts';

test('the graph that merges repeated tokens gives vectors that can be compared with those of the published one', async () => {
  const model = await modelOnDisk(readSettings({ XDG_CACHE_HOME: process.env.XDG_CACHE_HOME }));
  const texts = [
    'rent',
    'The tenant pays the rent to the landlord, and the landlord repairs the roof, the walls and the stairs.',
    '| Year | Rent |\n| 2024 | $1,200.00 |\n| 2025 | $1,250.00 |\n| 2026 | $1,300.00 |',
  ];
  const merged = await (await Embedder.of(model)).embed([...texts, texts[0]!]);
  // A folder's model is loaded once, so this one is given another spelling of it.
  const published = await Embedder.of({ ...model, quickerGraph: undefined, folder: `${model.folder}/` });
  for (const [at, vector] of (await published.embed(texts)).entries())
    expect(vector.reduce((sum, value, place) => sum + value * merged[at]![place]!, 0)).toBeGreaterThan(0.97);
  expect(merged.at(-1)).toEqual(merged[0]);
});
