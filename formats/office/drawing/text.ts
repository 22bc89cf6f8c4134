import type { Cell } from '../../../core/extraction.ts';
import type { FoundBlock } from '../../../layout/found-blocks.ts';
import { struck } from '../../marks.ts';
import { countHeaderRows, looksLikeLabel, paragraph, plainText } from '../blocks.ts';
import { inFont, superscript } from '../characters.ts';
import { formatCount } from '../counters.ts';
import { equationText } from '../equation.ts';
import { isCoveredCell } from '../merges.ts';
import { attribute, child, children, numberAttribute, prune, type XmlElement } from '../xml.ts';

const BULLET_KINDS = new Set(['a:buNone', 'a:buChar', 'a:buBlip', 'a:buAutoNum']);
const DEEPEST_LEVEL = 8;
const COUNT_STYLES = Object.entries({
  alphaLc: 'lowerLetter',
  alphaUc: 'upperLetter',
  romanLc: 'lowerRoman',
  romanUc: 'upperRoman',
  circleNum: 'decimalEnclosedCircle',
  ea1: 'chineseCounting',
});

/** The paragraphs of a DrawingML text body. `listStyles` are those that it inherits, nearest first. */
export function textBlocks(
  body: XmlElement | undefined,
  listStyles: readonly (XmlElement | undefined)[] = [],
): FoundBlock[] {
  const styles = [child(body, 'a:lstStyle'), ...listStyles];
  const counts: ({ scheme: string; start: number; count: number } | undefined)[] = [];
  return children(body, 'a:p').flatMap((element): FoundBlock[] => {
    const text = inlineText(element);
    if (!text.trim()) return [];
    const own = child(element, 'a:pPr');
    const depth = Math.min(Math.max(numberAttribute(own, 'lvl') ?? 0, 0), DEEPEST_LEVEL);
    const bullet = [own, ...styles.map((style) => child(style, `a:lvl${depth + 1}pPr`))]
      .flatMap((properties) => properties?.children ?? [])
      .find((each) => BULLET_KINDS.has(each.name));
    const previous = counts[depth];
    counts.splice(depth);
    if (!bullet || bullet.name === 'a:buNone') return [paragraph(text)];
    if (bullet.name !== 'a:buAutoNum') return [{ kind: 'list-item', depth, text }];

    const scheme = attribute(bullet, 'type') ?? 'arabicPeriod';
    const start = numberAttribute(bullet, 'startAt') ?? 1;
    const count = previous?.scheme === scheme && previous.start === start ? previous.count + 1 : start;
    counts[depth] = { scheme, start, count };
    return [{ kind: 'list-item', depth, marker: marker(count, scheme), text }];
  });
}

/** A scheme is named for its digits and its punctuation, such as `romanLcParenBoth`. */
function marker(count: number, scheme: string): string {
  const text = formatCount(count, COUNT_STYLES.find(([start]) => scheme.startsWith(start))?.[1] ?? 'decimal');
  if (scheme.endsWith('ParenBoth')) return `(${text})`;
  return text + (scheme.endsWith('ParenR') ? ')' : scheme.endsWith('Period') ? '.' : '');
}

function inlineText(element: XmlElement): string {
  if (element.name === 'a:br') return '\n';
  if (element.name === 'm:oMath' || element.name === 'm:oMathPara') return equationText(element);
  const run = child(element, 'a:t');
  if (!run) return element.children.map(inlineText).join('');
  const properties = child(element, 'a:rPr');
  const fontOf = (script: string): string | undefined => attribute(child(properties, script), 'typeface');
  // Written back, so that the search for missed text looks for what is shown.
  run.text = inFont(inFont(run.text, fontOf('a:sym'), true), fontOf('a:latin'));
  const text = (numberAttribute(properties, 'baseline') ?? 0) > 0 ? superscript(run.text) : run.text;
  return /^(?:sng|dbl)Strike$/.test(attribute(properties, 'strike') ?? '') ? struck(text) : text;
}

/** Every place of the grid has a cell, and those that a merge covers say so. */
export function tableBlock(table: XmlElement): FoundBlock {
  const span = (cell: XmlElement, name: string): number => Math.max(1, Math.trunc(numberAttribute(cell, name) ?? 1));
  const cells = children(table, 'a:tr').flatMap((tableRow, row) =>
    children(tableRow, 'a:tc').flatMap((cell, col): Cell[] => {
      if (isCoveredCell(cell)) return [];
      const text = plainText(textBlocks(child(cell, 'a:txBody')));
      return [{ row, col, rowSpan: span(cell, 'rowSpan'), colSpan: span(cell, 'gridSpan'), text }];
    }),
  );
  return { kind: 'table', table: { cells, headerRows: countHeaderRows(cells, looksLikeLabel) } };
}

/** Takes out the fields whose stored text is only a stand-in, such as `‹#›` or `[VALUE]`. */
export function dropFields(root: XmlElement, types: RegExp): void {
  prune(root, (element) => element.name === 'a:fld' && types.test(attribute(element, 'type') ?? ''));
}
