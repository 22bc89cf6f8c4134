// ESLint holds the order between folders. This holds that the files inside them do not import each other in a circle.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../core/package-files.ts';

/** Imports of types and those that load late count too, since they tangle a reader just as much. */
const IMPORT = /(?:from |import\()'(\.[^']+)'/g;

function firstCycle(imports: Map<string, string[]>) {
  const cleared = new Set<string>();
  const visit = (file: string, path: string[]): string[] | undefined => {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    cleared.add(file);
    return (imports.get(file) ?? []).map((next) => visit(next, [...path, file])).find(Boolean);
  };
  return [...imports.keys()].map((file) => visit(file, [])).find(Boolean);
}

test('a cycle is named', () => {
  expect(firstCycle(new Map(Object.entries({ a: ['b'], b: ['c'], c: ['b'] })))).toEqual(['b', 'c', 'b']);
});

test.each(['core', 'layout', 'formats', 'classifier', 'fields', 'search', 'signatures'])(
  '%s has no import cycle',
  (folder) => {
    const files = readdirSync(packageFile(folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => name.endsWith('.ts'))
      .map((name) => join(folder, name));
    const importsOf = (file: string) =>
      [...readFileSync(packageFile(file), 'utf8').matchAll(IMPORT)].map(([, path]) => join(dirname(file), path!));
    const imports = new Map(files.map((file) => [file, importsOf(file)]));
    expect([...imports.values()].flat().filter((file) => imports.has(file))).not.toEqual([]);
    expect(firstCycle(imports)).toBeUndefined();
  },
);
