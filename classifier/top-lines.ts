const TOP = { characters: 2000, lines: 20 };
const LONGEST_LINE = 90;
const HEADING_MARK = /^#{1,6} /;
/** A scan or a plain text has only capitals to set a heading off. */
const IN_CAPITALS = /^(?=.*\p{Lu}{4})\P{Ll}+$/u;
/** The rest of a sentence, or a table's row, is no title. */
const NO_TITLE = /^[\p{Ll}|]/u;

/** The lines near the top of a text, in Markdown or plain, that may say what it is. */
export function topLinesOf(text: string): { headings: string[]; shortLines: string[] } {
  const lines = text
    .trimStart()
    .slice(0, TOP.characters)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .slice(0, TOP.lines)
    .filter((line) => line.length <= LONGEST_LINE && !NO_TITLE.test(line));
  const isHeading = (line: string): boolean => HEADING_MARK.test(line) || IN_CAPITALS.test(line);
  return { headings: lines.filter(isHeading), shortLines: lines.filter((line) => !isHeading(line)) };
}
