import { inFont } from '../characters.ts';
import { attribute, child, children, prune, type XmlElement } from '../xml.ts';
import { isOn, setting } from './styles.ts';

/** What is learnt about a document on the way. */
export interface Findings {
  trackedChanges: boolean;
  /** Those that the author asked for. */
  pageBreaks: number;
}

const TRACKED_CHANGE = /^w:(?:ins|del|moveFrom|moveTo|cellIns|cellDel|cellMerge|\w+Change)$/;

/** Accepts the tracked changes in a piece of a document, and gives symbol fonts the characters that they show. */
export function makeAsDisplayed(root: XmlElement, findings: Findings): void {
  prune(root, (element) => {
    const { name } = element;
    if (name === 'w:r') showSymbols(element);
    else if (breaksPage(element)) findings.pageBreaks++;
    const isGone = isDeleted(element);
    findings.trackedChanges ||= isGone || TRACKED_CHANGE.test(name);
    // A reading aid above Japanese or Chinese text is not part of it.
    return isGone || name === 'w:rt';
  });
}

function isDeleted(element: XmlElement): boolean {
  switch (element.name) {
    // An empty one marks the end of a paragraph as deleted, and is left for mammoth.
    case 'w:del':
    case 'w:moveFrom':
      return element.children.length > 0;
    case 'w:tr':
      return child(element, 'w:trPr', 'w:del') !== undefined;
    case 'w:tc':
      return child(element, 'w:tcPr', 'w:cellDel') !== undefined;
    default:
      return false;
  }
}

function breaksPage(element: XmlElement): boolean {
  if (element.name === 'w:br') return attribute(element, 'w:type') === 'page';
  if (element.name !== 'w:pPr') return false;
  const section = child(element, 'w:sectPr');
  return isOn(element, 'w:pageBreakBefore') || (section !== undefined && setting(section, 'w:type') !== 'continuous');
}

function showSymbols(run: XmlElement): void {
  const font = attribute(child(run, 'w:rPr', 'w:rFonts'), 'w:ascii');
  if (font) for (const text of children(run, 'w:t')) text.text = inFont(text.text, font);
}
