// What is behind a Word file's text. A colour is `RRGGBB`, and is undefined wherever it is in doubt.
import type { OfficePackage } from '../package.ts';
import { attribute, child, descendants, type XmlElement } from '../xml.ts';
import { setting, type Styles } from './styles.ts';

export type Background = string | undefined;

const PAPER = 'FFFFFF';
const COLOUR = /^[\da-f]{6}$/i;
/** A shape or frame that floats, a page colour other than white, or UTF-16, in which these would be missed. */
const MAY_BE_BEHIND_TEXT =
  /[<:](?:anchor|framePr|background(?! w:color="ffffff"\s*\/>))[\s/>]|position:\s*absolute|\0/i;

/** Only laying the pages out would tell what a floating shape is behind, so one of them puts all pages in doubt. */
export async function pageBackground(office: OfficePackage, main: string, styles: Styles): Promise<Background> {
  const margins = [...(await office.related(main, 'header')), ...(await office.related(main, 'footer'))];
  for (const part of new Set([main, ...margins]))
    if (await office.mayMention(part, MAY_BE_BEHIND_TEXT)) return undefined;
  return styles.shadesByDefault ? undefined : PAPER;
}

/** What is behind the content of an element, given what is behind the element. */
export function backgroundIn(element: XmlElement, outer: Background, styles: Styles): Background {
  switch (element.name) {
    case 'w:txbxContent':
      return undefined;
    case 'w:tbl': {
      // The later rows of a long table come without its properties.
      const properties = child(element, 'w:tblPr');
      if (!properties || child(properties, 'w:tblpPr')) return undefined;
      const style = styles.lineage(setting(properties, 'w:tblStyle') ?? styles.defaultOf('table'));
      return unlessShaded([properties, ...style], outer);
    }
    case 'w:tr':
      return unlessShaded([child(element, 'w:tblPrEx')], outer);
    case 'w:tc':
      return shaded([child(element, 'w:tcPr')], outer);
    case 'w:p': {
      const style = styles.lineage(setting(element, 'w:pPr', 'w:pStyle') ?? styles.defaultOf('paragraph'));
      const layers = [element, ...style].map((each) => child(each, 'w:pPr'));
      return layers.some((layer) => child(layer, 'w:framePr')) ? undefined : shaded(layers, outer);
    }
    default:
      return outer;
  }
}

/** The colour after the shading of the first of these properties that has one. */
export function shaded(layers: readonly (XmlElement | undefined)[], outer: Background): Background {
  const shading = layers.map((layer) => child(layer, 'w:shd')).find(Boolean);
  if (!shading || isClear(shading)) return outer;
  const fill = attribute(shading, 'w:fill') ?? '';
  return (attribute(shading, 'w:val') ?? 'clear') === 'clear' && COLOUR.test(fill) ? fill.toUpperCase() : undefined;
}

/** Which cells a table's shading reaches depends on their place and on the table's options. */
function unlessShaded(holders: readonly (XmlElement | undefined)[], outer: Background): Background {
  return holders.every((holder) => descendants(holder, 'w:shd').every(isClear)) ? outer : undefined;
}

function isClear(shading: XmlElement): boolean {
  const [pattern = 'clear', fill = 'auto', theme] = ['w:val', 'w:fill', 'w:themeFill'].map((name) =>
    attribute(shading, name),
  );
  return /^(?:clear|nil)$/.test(pattern) && fill === 'auto' && !theme;
}
