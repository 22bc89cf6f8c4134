import { asOnePage, type Format } from '../format.ts';
import type { Reader } from '../reader.ts';
import { textTypeOf, type TextType } from './text-type.ts';

export const markdown = textFormat('MD', 2, async () => (await import('./markdown.ts')).readMarkdown);
export const asciiDoc = textFormat('ADOC', 2, async () => (await import('./asciidoc.ts')).readAsciiDoc);
export const csv = textFormat('CSV', 2, async () => (await import('./csv.ts')).readCsv);
export const json = textFormat('JSON', 2, async () => (await import('./json.ts')).readJson);
export const plainText = textFormat('TXT', 2, async () => (await import('./plain.ts')).readPlainText);
export const xml: Format<'XML'> = {
  ...textFormat('XML', 2, async () => (await import('./xml.ts')).readXml),
  cannotBeSigned: undefined,
};

function textFormat<Type extends TextType>(type: Type, version: number, load: () => Promise<Reader>): Format<Type> {
  return {
    type,
    version,
    sniff: async (file) => (await textTypeOf(file)) === type,
    read: asOnePage(load),
    cannotBeSigned: true,
  };
}
