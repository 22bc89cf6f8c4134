import { walkXml } from '../../formats/text/xml-walk.ts';

export interface Element {
  /** Without its prefix, which each writer chooses freely. */
  name: string;
  attributes: Record<string, string>;
  text: string;
  children: Element[];
}

/** Gives a nameless element that holds the root. */
export function treeOf(xml: string): Element {
  const open: Element[] = [{ name: '', attributes: {}, text: '', children: [] }];
  walkXml(xml, {
    open(name, attributes) {
      const element = { name: name.slice(name.indexOf(':') + 1), attributes, text: '', children: [] };
      open.at(-1)!.children.push(element);
      open.push(element);
    },
    text: (text) => void (open.at(-1)!.text += text),
    close: () => void open.pop(),
  });
  return open[0]!;
}

/** A step of the path may list several names, with "|" between them. */
export function elementsAt(from: Element, path: string): Element[] {
  return path
    .split('/')
    .reduce(
      (found, step) => found.flatMap(({ children }) => children.filter(({ name }) => step.split('|').includes(name))),
      [from],
    );
}
