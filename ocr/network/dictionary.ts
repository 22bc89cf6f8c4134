import type { TrainedData } from './traineddata.ts';

/** The graph starts with a magic number, the size of its alphabet and the number of its edges. */
const HEAD = { alphabetAt: 2, size: 10 };
const EDGE_SIZE = 8;
const FLAG = { lastEdge: 1, endsWord: 4, all: 8 };

/**
 * Gives a test of whether the language's word list has a word, in just that case. The list is a graph whose nodes are
 * runs of edges. From its lowest bits up, an edge holds a character, three flags and the node that it leads to.
 */
export function dictionaryOf({ wordGraph, characters }: TrainedData): (word: string) => boolean {
  if (!wordGraph) return () => false;
  // A copy lets the rest of the file be freed.
  const graph = Buffer.from(wordGraph);
  const ids = new Map(characters.map(({ text }, id) => [text, id]));
  const alphabet = 2 ** Math.ceil(Math.log2(graph.readInt32LE(HEAD.alphabetAt) + 1));

  /** What the edge for a character holds above that character, if the node has such an edge. */
  function follow(node: number, id: number | undefined): number | undefined {
    for (let at = HEAD.size + node * EDGE_SIZE; at + EDGE_SIZE <= graph.length; at += EDGE_SIZE) {
      const edge = graph.readUIntLE(at, 6);
      const rest = Math.floor(edge / alphabet);
      if (edge % alphabet === id) return rest;
      if (rest & FLAG.lastEdge) break;
    }
    return undefined;
  }

  return (word) => {
    let edge: number | undefined;
    for (const character of word) {
      const node: number = Math.floor((edge ?? 0) / FLAG.all);
      // Only the first character starts from the root. Later, a way to the root means that no word goes on.
      if (edge !== undefined && node === 0) return false;
      edge = follow(node, ids.get(character));
      if (edge === undefined) return false;
    }
    return Boolean((edge ?? 0) & FLAG.endsWord);
  };
}
