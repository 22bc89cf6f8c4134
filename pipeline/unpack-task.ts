// The half of unpacking that runs in a parser process. unpacked-roots.ts is the other.
import type { Tree, TreeLimits } from '../core/tree.ts';
import { unpackTree } from '../formats/members/tree.ts';
import type { ParserContext } from '../steps/step.ts';

/** Small files cross to the main process together. */
const HAND_OVER_BYTES = 4 * 2 ** 20;

export interface UnpackRequest {
  bytes: Buffer;
  fileName: string;
  limits: TreeLimits;
}

export type UnpackedFiles = [path: string, bytes: Buffer][];

export async function unpackInParser(
  { bytes, fileName, limits }: UnpackRequest,
  { progress, ask }: ParserContext,
): Promise<Tree> {
  const files: UnpackedFiles = [];
  let waiting = 0;
  const tree = await unpackTree(bytes, fileName, limits, async (path, content) => {
    progress();
    files.push([path, content]);
    if ((waiting += content.length) < HAND_OVER_BYTES) return;
    waiting = 0;
    await ask(files.splice(0));
  });
  if (files.length > 0) await ask(files);
  return tree;
}
