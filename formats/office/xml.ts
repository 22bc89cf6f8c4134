/** Names carry the prefixes of namespaces.ts, whatever the file calls them. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** Only an element without children has text, since Office files do not mix the two. */
  text: string;
}

type MaybeElement = XmlElement | undefined;

export function attribute(element: MaybeElement, name: string): string | undefined {
  return element?.attributes[name];
}

export function numberAttribute(element: MaybeElement, name: string): number | undefined {
  const value = Number.parseFloat(attribute(element, name) ?? '');
  return Number.isFinite(value) ? value : undefined;
}

export function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true' || value === 'on';
}

/** Follows the first child of each name. */
export function child(element: MaybeElement, ...path: string[]): MaybeElement {
  for (const name of path) element = element?.children.find((each) => each.name === name);
  return element;
}

export function children(element: MaybeElement, name: string): XmlElement[] {
  return element?.children.filter((each) => each.name === name) ?? [];
}

/** In document order. A match is not searched further. */
export function descendants(element: MaybeElement, ...names: string[]): XmlElement[] {
  const found: XmlElement[] = [];
  const visit = (each: XmlElement): void => {
    if (names.includes(each.name)) found.push(each);
    else each.children.forEach(visit);
  };
  element?.children.forEach(visit);
  return found;
}

/** Takes the unwanted elements out, at any depth. */
export function prune(element: XmlElement, isUnwanted: (element: XmlElement) => boolean): void {
  if (element.children.length === 0) return;
  element.children = element.children.filter((each) => !isUnwanted(each));
  for (const each of element.children) prune(each, isUnwanted);
}

export function isInk({ name }: XmlElement): boolean {
  return name.endsWith(':contentPart');
}

export function holdsInk(element: XmlElement): boolean {
  return isInk(element) || element.children.some(holdsInk);
}
