// The ways in which a typed signature is written.

/** "/s/" and its variants, and the words that stand for it in Indian, Commonwealth and German copies. */
const CERTAIN = String.raw`\/{1,2} ?[sS] ?\/{1,2}|\\[sS]\\|\/[sS]igned\/|\/sig\/|\(?[sS][dD]\/-\)?|\([sS]gd\.?\)`;
/** These also occur by chance, so they need a full name after them. OCR often reads a slash as a letter. */
const LIKELY = String.raw`[sS]\/|\/[sS][Il1|]?|[Il1|J][sS]\/|\/5\/|[Il]s[Il](?= )|gez\.`;

export const CERTAIN_MARK = new RegExp(`^(?:${CERTAIN})$`);
/** A mark that starts a word, or follows a label or a line directly. An address such as `example.com/s/Ab` has none. */
export const MARK = new RegExp(String.raw`(?<=^|[\s:_(]|\bBy)(?:${CERTAIN}|(?:${LIKELY})(?= ?\p{Lu}))`, 'u');
/** The patent offices' form: the name itself between slashes. */
export const NAME_IN_SLASHES = /(?<=^|[\s:_])\/ ?(\p{Lu}[\p{L}.'’-]*(?:,? [\p{L}.'’-]+){1,4}) ?\/(?=$|[\s_])/u;

/** A quick look that spares most texts the search. It errs towards yes, and also works on text inside JSON. */
export function mayHoldMark(text: string): boolean {
  return /\/ ?[sS5] ?[/Il1|\s]|[sS][dD]?\/|\\[sS]\\|\/sig|\([sS]gd|[Il]s[Il] |gez\.|\/ ?\p{Lu}[\p{L}.'’, -]{3,60}\//u.test(
    text,
  );
}
