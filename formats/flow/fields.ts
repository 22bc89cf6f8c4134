// Word's fields, which its binary format and RTF write alike.

/** The address in the instruction of a HYPERLINK field. One that leads to a bookmark has none. */
export function addressOf(instruction: string): string | undefined {
  const [, quoted, bare] = /^\s*HYPERLINK\s+(?:"([^"]+)"|([^\s\\]\S*))/i.exec(instruction) ?? [];
  return quoted ?? bare;
}

/** Such a field in a header stores the number of whichever page was drawn last. */
export function isPageNumber(instruction: string): boolean {
  return /^\s*(?:PAGE|NUMPAGES|SECTIONPAGES)\b/i.test(instruction);
}
