import type { Phrase } from '../line-builder.ts';
import { hasGaps, type GappedLine } from './text-lines.ts';
import { isValue } from './wording.ts';

/** OCR only estimates sizes. */
const TITLE_SCALE = { exact: 1.15, estimated: 1.4 };
const SECTION_NUMBER = /^[A-Z]{0,2}\.?\d[\d.]*$/;

/** A heading, which ends a table: one text, perhaps after its number, in larger type than any cell of the row. */
export function isTitleBeside(line: GappedLine, row: GappedLine): boolean {
  const [first, second, third] = line.phrases as [Phrase, Phrase?, Phrase?];
  if (second && (third || !SECTION_NUMBER.test(first.text) || isValue(second.text))) return false;
  const scale = first.words[0]!.confidence === undefined ? TITLE_SCALE.exact : TITLE_SCALE.estimated;
  return row.phrases.every(({ words }) => line.em > scale * words[0]!.fontSize);
}

/** The lines that are titles beside the nearest rows above and below them. */
export function titlesAmong(lines: readonly GappedLine[]): Set<GappedLine> {
  const passing = (inOrder: readonly GappedLine[]) => {
    let row: GappedLine | undefined;
    return inOrder.filter((line) => {
      const passes = row ? isTitleBeside(line, row) : !hasGaps(line);
      if (!passes && hasGaps(line)) row = line;
      return passes;
    });
  };
  const fromAbove = new Set(passing(lines));
  return new Set(passing(lines.toReversed()).filter((line) => fromAbove.has(line)));
}
