import { sectionDepthOf } from './markers.ts';

const DEEPEST_LEVEL = 6;
/** Sizes this close are one style. */
const SAME_SIZE = 0.94;

export interface SizedHeading {
  text: string;
  size: number;
  level: number;
}

/** Sets the levels of a page's or a document's headings: by size and, within a size, by section number. */
export function rankHeadings(headings: SizedHeading[]): void {
  const styles: SizedHeading[][] = [];
  for (const heading of headings.toSorted((a, b) => b.size - a.size)) {
    const style = styles.at(-1);
    if (style && heading.size >= SAME_SIZE * style[0]!.size) style.push(heading);
    else styles.push([heading]);
  }
  let level = 1;
  for (const style of styles) {
    const depths = [...new Set(style.map(({ text }) => sectionDepthOf(text)))].filter(Boolean).sort((a, b) => a - b);
    for (const heading of style) {
      heading.level = Math.min(level + Math.max(depths.indexOf(sectionDepthOf(heading.text)), 0), DEEPEST_LEVEL);
    }
    level += Math.max(depths.length, 1);
  }
}
