import { checkBoxInFont } from '../../check-boxes.ts';
import { REDACTED, struck } from '../../marks.ts';
import { inFont } from '../characters.ts';
import type { OfficeReading } from '../reading.ts';
import { attribute, child, children, descendants, prune, type XmlElement } from '../xml.ts';
import { backgroundIn, type Background } from './backgrounds.ts';
import { lookOfRun, type RunLook } from './run-looks.ts';
import { isOn, setting, type Styles } from './styles.ts';

/** What is learnt about a document on the way. */
export interface Findings {
  trackedChanges: boolean;
  /** Those that the author asked for. */
  pageBreaks: number;
}

interface Surroundings {
  findings: Findings;
  styles: Styles;
  reading: OfficeReading;
  background: Background;
}

const TRACKED_CHANGE = /^w:(?:ins|del|moveFrom|moveTo|cellIns|cellDel|cellMerge|\w+Change)$/;

/**
 * Accepts the tracked changes in a piece of a document, takes out what is hidden, marks what is struck out, and gives
 * symbol fonts the characters that they show.
 */
export function makeAsDisplayed(root: XmlElement, { findings, styles, reading, background }: Surroundings): void {
  prune(root, (element) => {
    const { name } = element;
    if (name === 'w:r') showSymbols(element);
    else if (breaksPage(element)) findings.pageBreaks++;
    const isGone = isDeleted(element);
    findings.trackedChanges ||= isGone || TRACKED_CHANGE.test(name);
    // A reading aid above Japanese or Chinese text is not part of it.
    return isGone || name === 'w:rt';
  });
  const show = (element: XmlElement, outer: Background): boolean => {
    const behind = backgroundIn(element, outer, styles);
    if (element.name === 'w:p' && !showRuns(element, behind, styles, reading)) return false;
    if (element.children.length > 0) element.children = element.children.filter((each) => show(each, behind));
    return true;
  };
  show(root, background);
}

/** Says whether anything of the paragraph is left to show. */
function showRuns(paragraph: XmlElement, behind: Background, styles: Styles, reading: OfficeReading): boolean {
  const style = setting(paragraph, 'w:pPr', 'w:pStyle');
  const hidden = new Map<Exclude<RunLook, 'struck' | 'plain'>, string>();
  let [showsAny, wasCovered] = [false, false];
  for (const run of descendants(paragraph, 'w:r')) {
    const look = lookOfRun(child(run, 'w:rPr'), style, styles, behind);
    const texts = children(run, 'w:t');
    if (look === 'struck') for (const each of texts) each.text = struck(each.text);
    if (look === 'background-colour') {
      // Such text still takes up room, and a picture or a note in its run is still shown.
      hidden.set(look, (hidden.get(look) ?? '') + texts.map(({ text }) => text).join(''));
      for (const each of texts) each.text &&= ' ';
    }
    if (look === 'hidden-run' || look === 'covered') {
      hidden.set(
        look,
        (hidden.get(look) ?? '') +
          descendants(run, 'w:t')
            .map(({ text }) => text)
            .join(''),
      );
      // The marks of a field stay, since the field may start in a hidden run and end in one that is shown.
      run.children = children(run, 'w:fldChar');
      if (look === 'covered' && texts[0] && !wasCovered) run.children.push({ ...texts[0], text: REDACTED });
    }
    showsAny ||= look !== 'hidden-run';
    if (texts.length > 0) wasCovered = look === 'covered';
  }
  for (const [kind, text] of hidden) reading.hide(kind, text);
  return showsAny || lookOfRun(child(paragraph, 'w:pPr', 'w:rPr'), style, styles) !== 'hidden-run';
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
  for (const symbol of children(run, 'w:sym')) {
    const character = String.fromCharCode(Number.parseInt(attribute(symbol, 'w:char') ?? '', 16));
    const box = checkBoxInFont(character, attribute(symbol, 'w:font') ?? '');
    if (box) Object.assign(symbol, { name: 'w:t', text: box });
  }
}
