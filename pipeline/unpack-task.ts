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
  /** The paths of the members that are kept, but not searched for further files. */
  unopened: string[];
}

/** What the main process is told: files to keep, or the member that is being opened and would be to blame for a death. */
export type UnpackNews = { files: [path: string, bytes: Buffer][] } | { opening: string };

export async function unpackInParser(
  { bytes, fileName, limits, unopened }: UnpackRequest,
  { progress, ask }: ParserContext,
): Promise<Tree> {
  const tell = (news: UnpackNews): Promise<unknown> => ask(news);
  const files: [string, Buffer][] = [];
  let waiting = 0;
  async function handOver(): Promise<void> {
    waiting = 0;
    if (files.length > 0) await tell({ files: files.splice(0) });
  }
  const tree = await unpackTree(bytes, fileName, limits, {
    async keep(path, content) {
      progress();
      files.push([path, content]);
      if ((waiting += content.length) >= HAND_OVER_BYTES) await handOver();
    },
    mayOpen: async (path) => !unopened.includes(path) && tell({ opening: path }).then(() => true),
  });
  await handOver();
  return tree;
}
