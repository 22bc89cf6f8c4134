import { join } from 'node:path';
import { LOCAL_BUCKET, type Location } from '../core/document.ts';

/**
 * Where `convert` writes: the inputs' folders are mirrored from the deepest one that they share.
 * `a.pdf` gives `a.md`, or `a.pdf.md` when the short name would overwrite an input or another output.
 */
export function outputPaths(
  files: Location[],
  folder: string,
  formats: string[],
): (file: Location, format: string) => string {
  const shared = sharedDepth(files.map((file) => segmentsOf(file).slice(0, -1)));
  const taken = new Set(files.filter(({ bucket }) => bucket === LOCAL_BUCKET).map(({ path }) => path.toLowerCase()));
  const fullName = (file: Location): string => join(folder, ...segmentsOf(file).slice(shared));
  const shortName = (file: Location): string => fullName(file).replace(/(?<=[^/\\])\.[^./\\]*$/, '');

  const namesakes = new Map<string, number>();
  for (const name of files.map((file) => shortName(file).toLowerCase()))
    namesakes.set(name, (namesakes.get(name) ?? 0) + 1);

  const stems = new Map<Location, string>();
  for (const file of files) {
    const isFree = (stem: string): boolean => formats.every((format) => !taken.has(`${stem}.${format}`.toLowerCase()));
    let stem =
      namesakes.get(shortName(file).toLowerCase()) === 1 && isFree(shortName(file)) ? shortName(file) : fullName(file);
    for (let copy = 2; !isFree(stem); copy++) stem = `${fullName(file)}-${copy}`;
    for (const format of formats) taken.add(`${stem}.${format}`.toLowerCase());
    stems.set(file, stem);
  }
  return (file, format) => `${stems.get(file)}.${format}`;
}

/** An object key may hold "..", which must not lead out of the folder. */
function segmentsOf({ bucket, path }: Location): string[] {
  return [bucket, ...path.split(/[/\\]/).filter((segment) => !['', '.', '..'].includes(segment))];
}

function sharedDepth([first = [], ...others]: string[][]): number {
  const differing = first.findIndex((segment, depth) => others.some((other) => other[depth] !== segment));
  return differing === -1 ? first.length : differing;
}
