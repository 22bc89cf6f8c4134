// The marks that plain text carries, because leaving them out would change what it says.

/** It stands where the page shows a black box. Its length says nothing about what is under the box. */
export const REDACTED = '███';

const STRUCK = /~~(?=\S)[^]*?~~/g;
/** Where one struck stretch ends and the next begins, with at most a space between them. */
const SEAM = /(?<=[^\s~])~~( ?)~~(?=[^\s~])/g;

/** Marks text as struck out, line by line. Spaces stay outside the marks, as Markdown demands. */
export function struck(text: string): string {
  return text.replace(/\S(?:.*\S)?/g, '~~$&~~');
}

/** Makes one stretch of neighbouring runs or words that are all struck out. */
export function joinStruck(text: string): string {
  return text.includes('~~') ? text.replace(SEAM, '$1') : text;
}

/** The text that still holds. */
export function withoutStruck(text: string): string {
  return text.includes('~~') ? text.replace(STRUCK, '') : text;
}
