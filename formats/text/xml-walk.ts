import { SaxesParser } from 'saxes';
import { Malformed } from './document.ts';
import { XmlEntities } from './xml-entities.ts';

export interface XmlVisitor {
  open(name: string, attributes: Record<string, string>): void;
  text(text: string): void;
  close(): void;
}

/** Faults that real exports have and that leave the meaning plain: a blank first line, logs, control characters. */
const HARMLESS = /declaration must (?:be|appear) at the start|only one root|disallowed character\.$/;

/** Throws `Malformed` for text that is not XML. Returns the references to entities that it could not expand. */
export function walkXml(text: string, visitor: XmlVisitor): string[] {
  const parser = new SaxesParser();
  const entities = new XmlEntities(text.length);
  parser.ENTITIES = new Proxy({}, { get: (_, name: string) => entities.textOf(name) });
  parser.on('doctype', (doctype) => entities.declare(doctype));
  parser.on('opentag', ({ name, attributes }) => visitor.open(name, attributes));
  parser.on('text', (content) => visitor.text(content));
  parser.on('cdata', (content) => visitor.text(content));
  parser.on('closetag', () => visitor.close());
  parser.on('error', ({ message }) => {
    if (!HARMLESS.test(message)) throw new Malformed(message.replace(/^(\d+):\d+/, 'line $1').replace(/\.$/, ''));
  });
  parser.write(text).close();
  return [...entities.unread];
}
