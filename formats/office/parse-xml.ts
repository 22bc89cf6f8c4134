import { TextDecoder } from 'node:util';
import { SaxesParser } from 'saxes';
import { DEEPEST_NESTING, nestedTooDeep } from './limits.ts';
import { Namespaces } from './namespaces.ts';
import { attribute, child, children, holdsInk, type XmlElement } from './xml.ts';

/**
 * Sees each element once it is complete, with the elements around it, outermost first.
 * One that it returns true for is left out of the tree, so a part of any size can be read in pieces.
 */
export type Take = (element: XmlElement, ancestors: readonly XmlElement[]) => boolean;

/** Extensions whose own markup says more than the picture or apology that stands in for it in older programs. */
const UNDERSTOOD_EXTENSION = /^(?:wp[sgci]|wp14|w14|a14|p14|x14|c14|cx\d*|v|sle15|tsle)$/;

/** Programs that write Office files by hand make these slips, and none of them puts the text in doubt. */
const HARMLESS =
  /declaration must (?:be|appear) at the start|disallowed character\.$|duplicate attribute|outside of root|undefined entity|malformed character entity|"]]>" is disallowed|must contain a root/;

export interface XmlOptions {
  /** Takes the picture that is stored beside ink, for programs that cannot draw it, in place of the ink. */
  inkAsPicture?: boolean;
  /** Makes each stretch of text a child named `#text`, for a format that mixes text and elements. */
  isMixed?: boolean;
}

export async function parseXml(
  chunks: AsyncIterable<Buffer>,
  take?: Take,
  options: XmlOptions = {},
): Promise<XmlElement> {
  const top: XmlElement = { name: '', attributes: {}, children: [], text: '' };
  const open: XmlElement[] = [];
  let current = top;
  const place = (element: XmlElement): void => {
    if (!take?.(element, open)) current.children.push(element);
  };

  const namespaces = new Namespaces();
  const parser = new SaxesParser();
  parser.on('opentag', (tag) => {
    const { name, attributes } = namespaces.enter(tag.name, tag.attributes);
    current = { name, attributes, children: [], text: '' };
    if (open.push(current) > DEEPEST_NESTING) throw nestedTooDeep();
  });
  parser.on('closetag', () => {
    namespaces.leave();
    const element = open.pop()!;
    current = open[open.length - 1] ?? top;
    if (element.name === 'mc:AlternateContent') chooseAlternative(element, options).forEach(place);
    else place(element);
  });
  parser.on('text', (text) => {
    if (options.isMixed && current !== top) place({ name: '#text', attributes: {}, children: [], text });
    else if (current.children.length === 0) current.text += text;
  });
  parser.on('cdata', (text) => {
    current.text += text;
  });
  parser.on('doctype', () => {
    throw new Error('it declares a document type, which Office files may not');
  });
  parser.on('error', ({ message }) => {
    if (!HARMLESS.test(message)) throw new Error(message.replace(/^\d+:\d+: |\.$/g, ''));
  });

  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    parser.write(decoder.decode(chunk, { stream: true }));
  }
  parser.close();
  const [root] = top.children;
  if (!root) throw new Error('it holds no XML');
  return root;
}

export function decodePart(bytes: Buffer): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** A package allows UTF-8, and UTF-16 with its byte-order mark. */
function encodingOf([first]: Buffer): string {
  return first === 0xff ? 'utf-16le' : first === 0xfe ? 'utf-16be' : 'utf-8';
}

/** The alternatives hold the same content, so reading both would give a text box twice. */
function chooseAlternative(element: XmlElement, { inkAsPicture }: XmlOptions): XmlElement[] {
  const choices = children(element, 'mc:Choice');
  const understood = choices.find(
    (choice) =>
      !(inkAsPicture && holdsInk(choice)) &&
      (attribute(choice, 'Requires') ?? '').split(' ').every((prefix) => UNDERSTOOD_EXTENSION.test(prefix)),
  );
  const fallback = child(element, 'mc:Fallback');
  return (understood ?? (fallback?.children.length ? fallback : choices[0]))?.children ?? [];
}
