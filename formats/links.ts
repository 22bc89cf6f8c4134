import type { Link } from '../layout/found-blocks.ts';
import { cleanText, oneLine } from './clean-text.ts';
import { REDACTED } from './marks.ts';

/** Other targets run a script, or name a place in the file or on its author's disk. */
const ADDRESS = /^(?:(?:https?|ftp):\/\/|mailto:|tel:)\S/i;
const SCHEME = /^[a-z]+:(?:\/\/)?(?:www\.)?|^www\./i;
/** This many characters before a link tell it from the same words earlier in its block. */
export const LINK_CONTEXT = 20;
/** A link whose text is not this near to the link before it was changed by the layout. Searching on would take quadratic time. */
const LONGEST_SEARCH = 100_000;

/** Writes each link as `[text](target)`, unless its text is its target. The links are in the order of the text. */
export function withLinks(markdown: string, links: readonly Link[] = []): string {
  const pieces: string[] = [];
  let done = 0;
  for (const link of links) {
    const [text, target] = [tidy(link.text), cleanText(link.target).trim()];
    // The target of a link on redacted words may spell them out.
    if (!text || text.includes(REDACTED) || !ADDRESS.test(target) || spellsOut(text, target)) continue;
    const ahead = markdown.slice(done, done + LONGEST_SEARCH);
    const inContext = tidy(`${link.after ?? ''}${link.text}`);
    const found = ahead.indexOf(inContext);
    const start = found < 0 ? ahead.indexOf(text) : found + inContext.length - text.length;
    if (start < 0) continue;
    pieces.push(ahead.slice(0, start), `[${text}](${target.replace(/[\s()<>|\\]/g, escaped)})`);
    done += start + text.length;
  }
  return pieces.join('') + markdown.slice(done);
}

function tidy(text: string): string {
  return oneLine(cleanText(text));
}

/** An address that is broken over lines is a link for each line, so a long piece of it counts as well. */
function spellsOut(text: string, target: string): boolean {
  const bare = (address: string) =>
    address
      .toLowerCase()
      .replace(SCHEME, '')
      .replace(/[/.,;)>]+$/, '');
  const [shown, address] = [bare(text.replace(/^[(<]| /g, '')), bare(target)];
  return shown.includes(address) || (/[./:]/.test(text.slice(0, -1)) && address.includes(shown));
}

function escaped(character: string): string {
  return Array.from(Buffer.from(character), (byte) => `%${byte.toString(16).padStart(2, '0').toUpperCase()}`).join('');
}
