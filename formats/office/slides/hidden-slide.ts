import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { paragraph } from '../blocks.ts';
import type { Reading } from '../reading.ts';

/** A slide that the show skips is still its author's data, so it stays, and is marked and counted. */
export function asHiddenSlide(blocks: FoundBlock[], reading: Reading): FoundBlock[] {
  reading.noteHidden([{ kind: 'slide', count: 1 }]);
  return [paragraph('[Hidden slide]'), ...blocks];
}
