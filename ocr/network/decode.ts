import type { TrainedData } from './traineddata.ts';

export interface Character {
  text: string;
  /** The step of the network's output at which it stands. */
  step: number;
  /** From 0 to 1. */
  confidence: number;
}

/** One way to read a word. It may hold a space. */
export interface Spelling {
  text: string;
  characters: Character[];
  probability: number;
}

/** The outputs of the network spell characters along the paths of this tree. Most take one output, Chinese ones several. */
interface CodeNode {
  text?: string;
  depth: number;
  next: Map<number, CodeNode>;
}

/** The network's output for one line. The probabilities of a step start at `first + step * stride`. */
export interface LineOutput {
  probabilities: Float32Array;
  codes: number;
  steps: number;
  first: number;
  stride: number;
}

/** A sequence of codes, as the sequence before it and its last code. */
interface Prefix {
  before: Prefix | undefined;
  code: number;
  /** Where the code is likeliest, and how likely it is there. */
  step: number;
  confidence: number;
  /** How far it has come in spelling a character. */
  node: CodeNode;
  longer: Prefix[];
  isInBeam: boolean;
  /** The probability of all paths to it that end in a blank, and of those that end in its code. */
  afterBlank: number;
  afterCode: number;
  /** What the paths from shorter prefixes add in the current step. */
  gain: number;
}

/** Less likely outputs and prefixes are not followed. */
const LEAST_PROBABILITY = 0.004;
const LEAST_SHARE_OF_BEST = 0.001;
const BEAM_WIDTH = 10;
/** The character set starts with the space, and two marks that Tesseract keeps for itself. */
const FIRST_CHARACTER = 3;

/** Gives a function that turns a line's probabilities into words, from left to right, each with its likeliest spellings. */
export function decoderOf({ characters, blank }: TrainedData): (output: LineOutput) => Spelling[][] {
  const root: CodeNode = { depth: 0, next: new Map() };
  for (const { text, codes } of [characters[0]!, ...characters.slice(FIRST_CHARACTER)]) {
    let node = root;
    for (const code of codes)
      node = node.next.get(code) ?? node.next.set(code, { depth: node.depth + 1, next: new Map() }).get(code)!;
    node.text ??= text;
  }
  const space = characters[0]!.codes[0]!;

  return (output) => {
    const words: Spelling[][] = [];
    let from = 0;
    for (let step = 0; step <= output.steps; step++) {
      if (step < output.steps && output.probabilities[output.first + step * output.stride + space]! < 0.5) continue;
      if (step > from) words.push(spellingsOf(searchBeam(output, from, step, root, blank)));
      from = step + 1;
    }
    return words.filter((spellings) => spellings[0]?.text);
  };
}

/** The likeliest sequences of codes in some steps. Each sums up all the ways in which its codes can be spread over them. */
function searchBeam(
  { probabilities, codes, first, stride }: LineOutput,
  from: number,
  to: number,
  root: CodeNode,
  blank: number,
): Prefix[] {
  let beam = [prefixOf(undefined, blank, root)];
  beam[0]!.afterBlank = 1;
  const lengthen = (
    prefix: Prefix,
    code: number,
    node: CodeNode,
    step: number,
    confidence: number,
    toBeat: number,
  ): void => {
    const gain = confidence * (code === prefix.code ? prefix.afterBlank : totalOf(prefix));
    let longer = prefix.longer.find((other) => other.node === node);
    if (!longer && gain < toBeat) return;
    if (!longer) prefix.longer.push((longer = prefixOf(prefix, code, node)));
    longer.gain = gain;
    if (gain > totalOf(longer)) {
      longer.step = step;
      longer.confidence = confidence;
    }
    if (!longer.isInBeam) beam.push(longer);
    longer.isInBeam = true;
  };
  for (let step = from; step < to; step++) {
    const at = first + step * stride;
    const open = beam.length;
    if (probabilities[at + blank]! < 1 - LEAST_PROBABILITY) {
      // In texture dozens of codes are likely, and most of the new prefixes would be dropped at once.
      let toBeat = open < BEAM_WIDTH ? 0 : Infinity;
      for (const prefix of beam)
        toBeat = Math.min(
          toBeat,
          totalOf(prefix) * probabilities[at + blank]! + prefix.afterCode * probabilities[at + prefix.code]!,
        );
      for (let code = 0; code < codes; code++) {
        const confidence = probabilities[at + code]!;
        if (confidence < LEAST_PROBABILITY || code === blank) continue;
        const start = root.next.get(code);
        for (let index = 0; index < open; index++) {
          const prefix = beam[index]!;
          // The codes of one Chinese character can be the beginning of another's, so both ways are followed.
          const within = prefix.node.next.size > 0 ? prefix.node.next.get(code) : undefined;
          if (within) lengthen(prefix, code, within, step, confidence, toBeat);
          if (start && prefix.node.text) lengthen(prefix, code, start, step, confidence, toBeat);
        }
      }
    }
    let best = 0;
    for (const prefix of beam) {
      prefix.afterBlank = totalOf(prefix) * probabilities[at + blank]!;
      prefix.afterCode = prefix.afterCode * probabilities[at + prefix.code]! + prefix.gain;
      prefix.gain = 0;
      best = Math.max(best, totalOf(prefix));
    }
    if (beam.length === open) continue;
    beam.sort((a, b) => totalOf(b) - totalOf(a));
    beam = beam.filter((prefix, place) => {
      prefix.isInBeam = place < BEAM_WIDTH && totalOf(prefix) >= LEAST_SHARE_OF_BEST * best;
      if (!prefix.isInBeam) prefix.afterBlank = prefix.afterCode = 0;
      return prefix.isInBeam;
    });
  }
  return beam.sort((a, b) => totalOf(b) - totalOf(a));
}

function spellingsOf(beam: readonly Prefix[]): Spelling[] {
  const spellings = new Map<string, Spelling>();
  for (const last of beam) {
    if (last.before && last.node.text === undefined) continue;
    const characters: Character[] = [];
    let endsCharacter = true;
    for (let prefix = last; prefix.before; prefix = prefix.before) {
      if (endsCharacter)
        characters.unshift({ text: prefix.node.text!, step: prefix.step, confidence: prefix.confidence });
      endsCharacter = prefix.node.depth === 1;
    }
    const text = characters
      .map((character) => character.text)
      .join('')
      .trim();
    const same = spellings.get(text);
    if (same) same.probability += totalOf(last);
    else spellings.set(text, { text, characters, probability: totalOf(last) });
  }
  return [...spellings.values()];
}

function prefixOf(before: Prefix | undefined, code: number, node: CodeNode): Prefix {
  return {
    before,
    code,
    step: 0,
    confidence: 0,
    node,
    longer: [],
    isInBeam: !before,
    afterBlank: 0,
    afterCode: 0,
    gain: 0,
  };
}

function totalOf({ afterBlank, afterCode }: Prefix): number {
  return afterBlank + afterCode;
}
