import type { Degradation } from '../../core/issues.ts';
import type { ReadDocument } from '../reader.ts';
import type { FoundBlock } from '../../layout/found-blocks.ts';
import type { DecodedText } from './decode.ts';

/** A text format has no pages, so all of it is on one without a number. */
export function textDocument(
  source: DecodedText,
  blocks: FoundBlock[],
  { properties, issues = [] }: Partial<Pick<ReadDocument, 'properties' | 'issues'>> = {},
): ReadDocument {
  return {
    pages: [{ number: null, method: 'text', blocks }],
    properties: { ...properties, encoding: source.encoding },
    issues: source.issues.concat(issues),
  };
}

/** The text as it is written. For a file whose structure could not be read, `issues` say why. */
export function plainDocument(source: DecodedText, ...issues: Degradation[]): ReadDocument {
  return textDocument(source, [{ kind: 'verbatim', text: source.text }], { issues });
}

/** A fault in the syntax of a file. Its message names the place. */
export class Malformed extends Error {
  override name = 'Malformed';
}

/** One slip in its syntax must not cost a file its words. */
export function orAsWritten(source: DecodedText, format: string, read: () => ReadDocument): ReadDocument {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    return plainDocument(source, {
      code: 'malformed-content',
      message: `The file is not valid ${format} (${error.message}), so it was read as plain text. Correct it or export it again.`,
    });
  }
}

/** Data copied from a chat or a README comes with its code fence. Lines keep their numbers. */
export function withoutCodeFence(text: string): string {
  const opening = /^```\w*(?=\n)/.exec(text);
  if (!opening) return text;
  const inner = text.slice(opening[0].length).trimEnd();
  return inner.endsWith('\n```') ? inner.slice(0, -3) : text;
}
