import { attribute, child, descendants, type XmlElement } from '../xml.ts';

/** The layout and the master of a slide. Its placeholders take their place and their bullets from them. */
export interface Template {
  layout?: XmlElement;
  master?: XmlElement;
}

/** A master has one placeholder of each of these. All other types follow its body. */
const MASTER_TYPES = new Set(['title', 'dt', 'ftr', 'hdr', 'sldNum']);

/** The first child of a shape, picture or frame holds its non-visual properties. */
function placeholderOf(shape: XmlElement): XmlElement | undefined {
  return child(shape.children[0], 'p:nvPr', 'p:ph');
}

/** Undefined for a shape that is no placeholder. */
export function placeholderType(shape: XmlElement): string | undefined {
  const placeholder = placeholderOf(shape);
  return placeholder && (attribute(placeholder, 'type') ?? 'obj').replace('ctrTitle', 'title');
}

/** The shapes that a placeholder inherits from, nearest first. */
export function inheritedShapes(shape: XmlElement, { layout, master }: Template): XmlElement[] {
  const type = placeholderType(shape);
  if (!type) return [];
  const indexOf = (each: XmlElement): string => attribute(placeholderOf(each), 'idx') ?? '0';
  const placeholders = descendants(layout, 'p:sp').filter(placeholderOf);
  const ofType = placeholders.filter((each) => placeholderType(each) === type);
  const hasIndex = (each: XmlElement): boolean => indexOf(each) === indexOf(shape);
  const inLayout =
    ofType.find(hasIndex) ?? (indexOf(shape) === '0' ? undefined : placeholders.find(hasIndex)) ?? ofType[0];
  const masterType = MASTER_TYPES.has(type) ? type : 'body';
  const inMaster = descendants(master, 'p:sp').find((each) => placeholderType(each) === masterType);
  return [inLayout, inMaster].filter((each) => each !== undefined);
}

/** The list styles that a shape's text inherits, nearest first. */
export function inheritedListStyles(shape: XmlElement, template: Template): (XmlElement | undefined)[] {
  const type = placeholderType(shape);
  if (!type || MASTER_TYPES.has(type) || type === 'subTitle') return [];
  const styles = inheritedShapes(shape, template).map((each) => child(each, 'p:txBody', 'a:lstStyle'));
  return [...styles, child(template.master, 'p:txStyles', 'p:bodyStyle')];
}
